package command

import (
	"bufio"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/tui"
)

const (
	maxListedReplays = 50
	// maxConcurrentExports is small, because an export renders every frame of a match with no rate limit.
	maxConcurrentExports = 4
)

var errExportLimit = fmt.Errorf(
	"the limit is one export at a time for an address, and %d in all; try again soon", maxConcurrentExports)

type replayCommand struct {
	ID   string `name:"id" arg:"" help:"An ID from the command replays."`
	Cast bool   `name:"cast" help:"Print the match as an asciicast, for asciinema to play."`
}

func (c *replayCommand) run(cc *commandContext) error {
	switch {
	case !c.Cast:
		return cc.runScreens(tui.Request{Type: tui.RequestReplay, Target: c.ID})
	case cc.Terminal != nil:
		return usageError{errors.New("--cast prints a file: leave out -t, and add > match.cast")}
	}
	addrGroup := keys.ComputeAddrGroup(cc.Identity.Addr)
	if !cc.exportLimiter.tryAcquireSlot(addrGroup) {
		return errExportLimit
	}
	defer cc.exportLimiter.releaseSlot(addrGroup)
	out := bufio.NewWriter(cc.Out)
	if err := cc.screens.ExportAsciicast(cc.ctx, out, cc.client, c.ID); err != nil {
		return err
	}
	return out.Flush()
}

// exportLimiter allows one asciicast export per address group, and maxConcurrentExports in total. It is safe for
// concurrent use.
type exportLimiter struct {
	mu           sync.Mutex
	activeGroups []netip.Prefix
}

// tryAcquireSlot reserves an export slot for addrGroup, and reports whether one was available. If so, the caller must
// call releaseSlot when the export ends.
func (l *exportLimiter) tryAcquireSlot(addrGroup netip.Prefix) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.activeGroups) >= maxConcurrentExports || slices.Contains(l.activeGroups, addrGroup) {
		return false
	}
	l.activeGroups = append(l.activeGroups, addrGroup)
	return true
}

func (l *exportLimiter) releaseSlot(addrGroup netip.Prefix) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.activeGroups = slices.DeleteFunc(l.activeGroups, func(other netip.Prefix) bool { return other == addrGroup })
}

type replaysCommand struct{ formatFlags }

// replayListing is one replay in the output of the replays command.
type replayListing struct {
	ID      string         `json:"id"`
	Mode    progress.Mode  `json:"mode"`
	Public  bool           `json:"public"`
	Ended   time.Time      `json:"ended"`
	Seconds int            `json:"seconds"`
	Players []replayPlayer `json:"players"`
}

type replayPlayer struct {
	Name    string           `json:"name"`
	Side    string           `json:"side"`
	Bot     bool             `json:"bot"`
	Outcome progress.Outcome `json:"outcome"`

	StandInSeconds int `json:"stand_in_seconds"`
}

func newReplayListing(replay store.Replay) replayListing {
	listing := replayListing{
		ID: replay.ID, Mode: replay.Mode, Public: replay.Public,
		Ended: replay.EndedAt.UTC(), Seconds: int(replay.Duration.Seconds()),
	}
	for _, p := range replay.Players {
		listing.Players = append(listing.Players, replayPlayer{
			Name: p.Name, Side: p.Side, Bot: p.Bot, Outcome: p.Outcome, StandInSeconds: int(p.StandInDuration.Seconds()),
		})
	}
	return listing
}

func buildReplayRow(listing replayListing) []any {
	var names []string
	for _, p := range listing.Players {
		names = append(names, p.Name)
	}
	duration := time.Duration(listing.Seconds) * time.Second
	return []any{listing.ID, listing.Mode, listing.Ended, duration, strings.Join(names, ", ")}
}

func (c *replaysCommand) run(cc *commandContext) error {
	replays, err := cc.client.Replays().ListReplays(cc.ctx, maxListedReplays)
	if err != nil {
		return err
	}
	var listings []replayListing
	for _, replay := range replays {
		listings = append(listings, newReplayListing(replay))
	}
	const heading = "ID MODE ENDED LENGTH PLAYERS"
	err = printList(cc, c.formatFlags, listings, "There is no replay for you to watch.", heading, buildReplayRow)
	if err != nil || c.JSON || len(listings) == 0 {
		return err
	}
	usedBytes, maxBytes, err := cc.client.Replays().ReadStorageUsage(cc.ctx)
	if err != nil || maxBytes == 0 {
		return err
	}
	return cc.printLine("Replays take %s of %s; when that is full, the oldest are removed.",
		humanize.IBytes(uint64(usedBytes)), humanize.IBytes(uint64(maxBytes)))
}
