package replay

import (
	"slices"

	"infection/game"
	"infection/game/rules"
)

// minSegmentDuration is the length after which a flush closes a segment. Longer segments amortise their initial 10 kB
// better, but take longer to seek in and to store again at each flush.
const minSegmentDuration = 40 * rules.Second

// Recorder records one match, on the goroutine that runs it. The zero value is ready to use. A match that is restored
// from a checkpoint uses a new Recorder, whose segments continue those stored with that checkpoint.
type Recorder struct {
	previous *game.Snapshot
	segment  *segmentEncoder // the encoder of the current segment; nil between segments
}

// AddSnapshot records s, unless its tick is not later than that of the previous snapshot.
func (r *Recorder) AddSnapshot(s *game.Snapshot) {
	if r.previous != nil && s.Tick <= r.previous.Tick {
		return
	}
	if r.segment == nil {
		r.segment = newSegmentEncoder(s)
		r.segment.encodeFrame(s.Tick, s, nil)
	} else {
		r.segment.encodeFrame(s.Tick-r.previous.Tick, s, findChangedBlocks(r.previous.Map, s.Map))
	}
	r.previous = s
}

// Flush returns the current segment as recorded so far, or nil if no snapshot was added since the previous call. Call
// it every few seconds and at the end of the match.
//
// A segment grows over several calls, until it reaches minSegmentDuration. Each result contains all of it, and replaces
// the stored segment with the same first tick.
func (r *Recorder) Flush() *PartialSegment {
	segment := r.segment
	if segment == nil || !segment.hasPendingFrames() {
		return nil
	}
	segment.finishBatch()
	if r.previous.Tick+1-segment.firstTick >= minSegmentDuration {
		r.segment = nil
	}
	return &PartialSegment{
		firstTick: segment.firstTick,
		lastTick:  r.previous.Tick,
		sections:  slices.Clip(segment.sections),
	}
}

// PartialSegment is a segment up to one flush, not yet compressed. Recording further snapshots does not affect it.
type PartialSegment struct {
	firstTick, lastTick game.Ticks
	sections            []lazySection
}

// FirstTick returns the tick of the segment's first frame.
func (p *PartialSegment) FirstTick() game.Ticks { return p.firstTick }

// Compress returns the stored form of p. It compresses only the sections that no earlier result for the same segment
// has compressed. Any goroutine may call it.
func (p *PartialSegment) Compress() (Segment, error) {
	compressed := make([][]byte, len(p.sections))
	for i, compressSection := range p.sections {
		var err error
		compressed[i], err = compressSection()
		if err != nil {
			return Segment{}, err
		}
	}
	return Segment{p.firstTick, p.lastTick, getSegmentFormat().BuildContainer(compressed...)}, nil
}
