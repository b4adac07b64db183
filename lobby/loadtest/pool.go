package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"infection/lobby/room"
)

// These errors appear in the Report, as reasons why a session ended during setup (Rejections) or after it (Drops).
var (
	errNoSeat = errors.New(
		"no seat is held for its key: give the --seed and the number of players of simulate")
	errReturnedToHomeScreen = errors.New("sent back to the home screen")
	errSetupTimeout         = errors.New("did not get to its place in time")
	errHostFailed           = errors.New("the client that was to open the room failed")
)

// ClientPool is the connected clients of one Command. A client is in setup until it starts the Activity, and active
// from then on.
type ClientPool struct {
	*Command
	progress      io.Writer
	clients       []*client
	disconnectAll context.CancelFunc
	goroutines    sync.WaitGroup

	// the identity that queries the room and replay lists; all clients also use it for ActivityWatch
	observer        identity
	watchCommands   []string      // the SSH command for each room or replay to watch
	replayDuration  time.Duration // the shortest replay's duration, clamped to between 1 s and 1 min
	baselineMetrics Metrics       // the server's metrics before the first client connects; nil without MetricsAddress

	pendingSetups     sync.WaitGroup
	setupDuration     time.Duration
	activeCount       atomic.Int64
	firstFrameLatency histogram
	histograms        atomic.Pointer[measurementHistograms]

	mu         sync.Mutex
	rejections map[string]int // the number of sessions that ended during setup, by reason
	drops      map[string]int // the number of sessions that ended after setup, by reason
}

// measurementHistograms holds the durations that the clients record during one measurement.
type measurementHistograms struct {
	frameGap, moveLatency, cursorLatency, menuLatency, chatLatency histogram
}

// ConnectClients starts the clients, and waits until each is active or has failed. The caller closes the pool.
func (c *Command) ConnectClients(ctx context.Context, progress io.Writer) (*ClientPool, error) {
	poolCtx, disconnectAll := context.WithCancel(context.WithoutCancel(ctx))
	pool := &ClientPool{
		Command: c, progress: progress, disconnectAll: disconnectAll,
		rejections: map[string]int{}, drops: map[string]int{},
	}
	pool.histograms.Store(new(measurementHistograms))
	// cancelling ctx disconnects the clients only until this function returns
	defer context.AfterFunc(ctx, disconnectAll)()
	err := pool.startClientsAndAwaitSetup(poolCtx)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		pool.Close()
		return nil, err
	}
	return pool, nil
}

// Close disconnects every client, and waits for their goroutines.
func (p *ClientPool) Close() {
	p.disconnectAll()
	p.goroutines.Wait()
}

// startClientsAndAwaitSetup creates and starts the clients, which run until ctx ends, and waits for their setup. It
// fails if none is active afterwards.
func (p *ClientPool) startClientsAndAwaitSetup(ctx context.Context) (err error) {
	seed := p.Seed
	if seed == 0 && p.Resume {
		seed = 1
	} else if seed == 0 {
		seed = rand.Uint64()
	}
	p.observer = deriveIdentity(seed, -1)
	if p.AdminKeyFile != "" {
		p.observer, err = loadAdminIdentity(p.AdminKeyFile)
		if err != nil {
			return err
		}
	}
	err = p.loadWatchCommands(ctx)
	if err != nil {
		return err
	}
	p.createClients(seed)
	p.baselineMetrics, err = p.scrapeServerMetrics(ctx)
	if err != nil {
		return err
	}

	startedAt := time.Now()
	dialLimiter := rate.NewLimiter(rate.Inf, 1)
	setupTimeout := 2 * serverTimeout
	if p.ConnectionRate > 0 {
		dialLimiter.SetLimit(rate.Limit(p.ConnectionRate))
		setupTimeout += time.Duration(float64(p.ClientCount) / p.ConnectionRate * float64(time.Second))
	}
	p.pendingSetups.Add(len(p.clients))
	for i := range p.clients {
		p.goroutines.Go(func() { p.runClient(ctx, i, dialLimiter, setupTimeout) })
	}
	setupCtx, endSetup := context.WithCancel(ctx)
	go func() {
		p.pendingSetups.Wait()
		endSetup()
	}()
	p.printProgressUntilDone(setupCtx, "connecting")
	p.setupDuration = time.Since(startedAt)
	if p.activeCount.Load() == 0 {
		failures, drops := p.copyFailureCounts()
		for reason, count := range drops {
			failures[reason] += count
		}
		return fmt.Errorf("all clients failed: %s", formatReasonCounts(failures))
	}
	return nil
}

// loadWatchCommands fills watchCommands from the server's rooms for ActivityWatch, or its replays for ActivityReplay.
func (p *ClientPool) loadWatchCommands(ctx context.Context) error {
	switch p.Activity {
	case ActivityWatch:
		listings, err := fetchList[room.Listing](ctx, p, "rooms")
		for _, listing := range listings {
			if isMatchRunning(listing) {
				p.watchCommands = append(p.watchCommands, "watch "+listing.Code)
			}
		}
		if len(p.watchCommands) == 0 {
			return cmp.Or(err, errors.New("--do watch requires a running match; start a load with --do fight first"))
		}
	case ActivityReplay:
		replays, err := fetchList[struct {
			ID      string
			Seconds int
		}](ctx, p, "replays")
		p.replayDuration = time.Minute
		for _, replay := range replays {
			p.watchCommands = append(p.watchCommands, "replay "+replay.ID)
			p.replayDuration = min(p.replayDuration, time.Duration(max(replay.Seconds, 1))*time.Second)
		}
		if len(p.watchCommands) == 0 {
			return cmp.Or(err, errors.New("--do replay requires a stored replay; run a load until a match ends first"))
		}
	}
	return nil
}

// createClients fills p.clients, and assigns their identities, source addresses and room groups.
func (p *ClientPool) createClients(seed uint64) {
	var group *roomGroup
	groupCount := 0
	sourceAddress := p.SourceNetwork.Addr()
	for i := range p.ClientCount {
		c := &client{
			pool:          p,
			identity:      p.observer,
			sourceAddress: sourceAddress,
			isSampled:     i*p.SamplePercent%100 < p.SamplePercent,
			rng:           rand.New(rand.NewPCG(seed, uint64(i))),
		}
		if p.Activity != ActivityWatch {
			c.identity = deriveIdentity(seed, i)
		}
		sourceAddress = sourceAddress.Next()
		if !p.SourceNetwork.Contains(sourceAddress) {
			sourceAddress = p.SourceNetwork.Addr()
		}
		if p.Activity.isGameplay() || p.Activity == ActivityChat {
			if group == nil || int(group.pendingCount.Load()) == group.capacity {
				group = p.newRoomGroup(groupCount, seed)
				groupCount++
			}
			needsHost := !p.Resume && !group.mode.Info().AllowsDropIn
			group.addMember(c, needsHost)
		}
		p.clients = append(p.clients, c)
	}
}

// runClient runs the session of p.clients[index], and counts its end as a rejection or a drop. It does not reconnect.
func (p *ClientPool) runClient(ctx context.Context, index int, dialLimiter *rate.Limiter, setupTimeout time.Duration) {
	c := p.clients[index]
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.setupTimer = time.AfterFunc(setupTimeout, func() { cancel(errSetupTimeout) })
	defer c.setupTimer.Stop()

	var command string
	var err error
	if c.group != nil {
		command, err = c.group.waitForSSHCommand(ctx, c)
	} else if p.watchCommands != nil {
		command = p.watchCommands[index%len(p.watchCommands)]
	}
	if err == nil {
		err = dialLimiter.Wait(ctx)
	}
	if err == nil {
		err = c.runSession(ctx, command)
	}
	c.decrementGroupPendingOnce()
	if c.group != nil && c.group.host == c {
		c.group.publishJoinCommand("", errHostFailed)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	reason := formatFailureReason(cmp.Or(context.Cause(ctx), err))
	if c.isActive {
		p.drops[reason]++
		p.activeCount.Add(-1)
	} else {
		p.rejections[reason]++
		p.pendingSetups.Done()
	}
}

func (p *ClientPool) copyFailureCounts() (rejections, drops map[string]int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.rejections), maps.Clone(p.drops)
}

// ListFrameCounts returns the number of frames that each client has received so far.
func (p *ClientPool) ListFrameCounts() []int64 {
	frameCounts := make([]int64, len(p.clients))
	for i, c := range p.clients {
		frameCounts[i] = c.frameCount.Load()
	}
	return frameCounts
}
