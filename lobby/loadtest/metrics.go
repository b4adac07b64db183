package loadtest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

const cpuSecondsMetric = "process_cpu_seconds_total"

// Metrics holds the values of one scrape, keyed by name and labels in the Prometheus text format.
type Metrics map[string]float64

// ScrapeMetrics fetches the metrics from a server's --metrics address, and closes the connection.
func ScrapeMetrics(ctx context.Context, address string) (Metrics, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	httpClient := http.Client{Timeout: serverTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot read the server's metrics: %w", err)
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if families["infection_connections"] == nil {
		return nil, fmt.Errorf("%s is not the --metrics address of a server", address)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the server's metrics: %w", err)
	}
	samples, err := expfmt.ExtractSamples(new(expfmt.DecodeOptions), slices.Collect(maps.Values(families))...)
	metrics := Metrics{}
	for _, sample := range samples {
		metrics[sample.Metric.String()] = float64(sample.Value)
	}
	return metrics, err
}

// scrapeServerMetrics returns the metrics at MetricsAddress, or nil if that is empty.
func (c *Command) scrapeServerMetrics(ctx context.Context) (Metrics, error) {
	if c.MetricsAddress == "" {
		return nil, nil
	}
	return ScrapeMetrics(ctx, c.MetricsAddress)
}

// subtract returns the change of each metric from earlier to m.
func (m Metrics) subtract(earlier Metrics) Metrics {
	delta := Metrics{}
	for key, value := range m {
		delta[key] = value - earlier[key]
	}
	return delta
}

// summariseHistogram returns the percentiles of the histogram called name, whose unit is seconds. Its bucket bounds
// double, so a percentile may be up to twice the true value. The +Inf bucket counts as twice the last finite bound.
func (m Metrics) summariseHistogram(name string) DurationStats {
	buckets := []cumulativeBucket{{}}
	for key, count := range m {
		var seconds float64
		if _, err := fmt.Sscanf(key, name+`_bucket{le="%g"}`, &seconds); err == nil && !math.IsInf(seconds, 0) {
			buckets = append(buckets, cumulativeBucket{1000 * seconds, int64(count)})
		}
	}
	slices.SortFunc(buckets, func(a, b cumulativeBucket) int { return cmp.Compare(a.upperBoundMs, b.upperBoundMs) })
	overflowBucket := cumulativeBucket{2 * buckets[len(buckets)-1].upperBoundMs, int64(m[name+"_count"])}
	return summariseBuckets(append(buckets, overflowBucket))
}

// CountByCause returns the positive values of the counter called name, keyed by its "cause" label.
func (m Metrics) CountByCause(name string) map[string]int {
	counts := map[string]int{}
	for key, count := range m {
		if label, ok := strings.CutPrefix(key, name+`{cause="`); ok && count > 0 {
			counts[strings.TrimSuffix(label, `"}`)] = int(count)
		}
	}
	return counts
}

// readProcessCPUSeconds returns the CPU time of this process, or 0 if the operating system does not report it.
func readProcessCPUSeconds() float64 {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	families, _ := registry.Gather()
	for _, family := range families {
		if family.GetName() == cpuSecondsMetric {
			return family.GetMetric()[0].GetCounter().GetValue()
		}
	}
	return 0
}
