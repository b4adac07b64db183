package replay

import (
	"errors"
	"fmt"
	"slices"

	"infection/game"
	"infection/game/rules"
)

// ErrCorrupt is wrapped by every error for a segment that cannot be decoded.
var ErrCorrupt = errors.New("the replay cannot be read")

// Reader plays one finished replay. It is not safe for concurrent use.
type Reader struct {
	fetchSegment func(game.Ticks) (Segment, error)
	knownRules   []*rules.Rules
	previous     *game.Snapshot // the latest result of ReadSnapshot

	segment *segmentDecoder // the loaded segment; nil before the first read and after a decoding error
	// fetchSegment is known to return the current segment for the ticks from minTick to maxTick.
	minTick, maxTick game.Ticks
}

// NewReader returns a Reader that loads segments on demand. fetchSegment must return the last segment that starts at or
// before the given tick, or else the first segment. If the replay's rules are among knownRules, they are shared instead
// of parsed again.
func NewReader(fetchSegment func(game.Ticks) (Segment, error), knownRules ...*rules.Rules) *Reader {
	return &Reader{fetchSegment: fetchSegment, knownRules: slices.Clone(knownRules)}
}

// ReadSnapshot returns the last snapshot at or before tick, or else the first snapshot. Reading forward decodes only
// the frames in between. The rules, the map info and each chunk keep their address from call to call while they are
// unchanged.
func (r *Reader) ReadSnapshot(tick game.Ticks) (*game.Snapshot, error) {
	tick = max(tick, 0)
	if r.segment == nil || tick < r.minTick || tick > r.maxTick {
		if err := r.loadSegment(tick); err != nil {
			return nil, err
		}
	}
	snapshot, err := r.segment.decodeSnapshot(tick, r.previous)
	if err != nil {
		r.segment = nil
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	r.previous = snapshot
	return snapshot, nil
}

// loadSegment fetches the segment for tick, and makes it the current one unless it already is.
func (r *Reader) loadSegment(tick game.Ticks) error {
	fetched, err := r.fetchSegment(tick)
	if err != nil {
		return err
	}
	if r.segment == nil || fetched.FirstTick != r.segment.firstTick {
		r.segment, err = newSegmentDecoder(fetched, r.knownRules)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrCorrupt, err)
		}
		if segmentRules := r.segment.remapper.Rules; !slices.Contains(r.knownRules, segmentRules) {
			r.knownRules = append(r.knownRules, segmentRules)
		}
	}
	r.minTick = min(tick, fetched.FirstTick)
	r.maxTick = max(tick, fetched.LastTick)
	return nil
}
