package e2e

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSnapshotPackageVersionsIncreaseWithCommitTime(t *testing.T) {
	if _, err := exec.LookPath("dpkg"); err != nil {
		t.Skip("dpkg is not installed")
	}
	config := readTextFile(t, moduleRoot+".goreleaser.yaml")
	source := regexp.MustCompile(`version_template: "(.*)"`).FindStringSubmatch(config)[1]
	functions := template.FuncMap{"incpatch": func(string) string { return "0.0.1" }}
	versionTemplate := template.Must(template.New("").Funcs(functions).Parse(source))
	previous := "0.0.0~SNAPSHOT-483dc57" // the package version of release 483dc57
	for i, commit := range []string{"fffffff", "0000000", "a1a1a1a", "1234567"} {
		var version strings.Builder
		values := map[string]any{"Version": "0.0.0", "CommitTimestamp": 1_800_000_000 + i, "ShortCommit": commit}
		require.NoError(t, versionTemplate.Execute(&version, values))
		current := strings.Replace(version.String(), "-", "~", 1) // the nFPM packager separates a prerelease with "~"
		result := runProgram(t, "dpkg", "--compare-versions", previous, "lt", current)
		assert.Zero(t, result.ExitStatus, "dpkg does not order %s before %s", previous, current)
		previous = current
	}
}

// Docker's port proxy would hide the clients' addresses from the server.
func TestDocumentedDockerCommandUsesHostNetwork(t *testing.T) {
	command := regexp.MustCompile(`(?s)docker run .*?[^\\]\n`).FindString(readTextFile(t, moduleRoot+"docs/hosting.md"))
	assert.Contains(t, command, "--network host")
	assert.NotContains(t, command, " -p ")
}

func TestDocsUseOneMetricsPort(t *testing.T) {
	docs := readTextFile(t, moduleRoot+"docs/hosting.md") + readTextFile(t, moduleRoot+"docs/cluster.md")
	matches := regexp.MustCompile(`(?:--metrics [\d.]+:|check port )(\d+)`).FindAllStringSubmatch(docs, -1)
	assert.GreaterOrEqual(t, len(matches), 3)
	for _, match := range matches {
		assert.Equal(t, "9222", match[1], match[0])
	}
}
