package replay

import (
	"encoding/binary"
	"sync"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/replay/internal/columnar"
	"infection/world"
)

// segmentEncoder encodes the frames of one segment.
type segmentEncoder struct {
	firstTick  game.Ticks
	sections   []lazySection // the header, then the finished batches
	tickDeltas []byte        // the frameBatch.TickDeltas of the unfinished batch

	encoder   columnar.Encoder
	snapshots *columnar.ListEncoder[game.Snapshot]
	blocks    *columnar.ListEncoder[changedBlock]
}

// lazySection returns a segmentHeader or a frameBatch as compressed CBOR. It compresses on the first call, and then
// retains only the result. It is safe for concurrent use.
type lazySection func() ([]byte, error)

func newLazySection(content any) lazySection {
	return sync.OnceValues(func() ([]byte, error) {
		encoded, err := codec.Encode(content)
		return codec.Compress(encoded), err
	})
}

// newSegmentEncoder starts a segment with a header for first, which must also be passed to encodeFrame.
func newSegmentEncoder(first *game.Snapshot) *segmentEncoder {
	snapshotLayout, blockLayout := getLayouts()
	header := &segmentHeader{
		NameTable:      codec.NewNameTable(first.Rules, game.FlagNames()),
		MapInfo:        first.MapInfo,
		InitialMap:     &world.MutableMap{Map: *first.Map},
		SnapshotSchema: snapshotLayout.BuildSchema(),
		BlockSchema:    blockLayout.BuildSchema(),
	}
	e := &segmentEncoder{firstTick: first.Tick, sections: []lazySection{newLazySection(header)}}
	e.snapshots = columnar.NewListEncoder(&e.encoder, snapshotLayout)
	e.blocks = columnar.NewListEncoder(&e.encoder, blockLayout)
	return e
}

func (e *segmentEncoder) encodeFrame(tickDelta game.Ticks, s *game.Snapshot, blocks []changedBlock) {
	e.tickDeltas = binary.AppendUvarint(e.tickDeltas, uint64(tickDelta))
	e.snapshots.EncodeRow(s)
	e.blocks.EncodeRows(blocks)
}

func (e *segmentEncoder) hasPendingFrames() bool { return len(e.tickDeltas) > 0 }

// finishBatch appends the frames since the previous call to e.sections.
func (e *segmentEncoder) finishBatch() {
	batch := &frameBatch{TickDeltas: e.tickDeltas, Streams: e.encoder.TakeStreams()}
	e.sections = append(e.sections, newLazySection(batch))
	e.tickDeltas = nil
}

// findChangedBlocks returns the blocks of current that differ from previous, a frozen map of the same size.
func findChangedBlocks(previous, current *world.Map) (changed []changedBlock) {
	if previous == current {
		return nil
	}
	chunksPerRow := current.SizeInChunks().X
	previousChunks := previous.Chunks()
	for chunkIndex, chunk := range current.Chunks() {
		previousChunk := previousChunks[chunkIndex]
		if chunk == previousChunk {
			continue
		}
		chunkPos := world.Pos{X: chunkIndex % chunksPerRow, Y: chunkIndex / chunksPerRow}
		for blockIndex, block := range chunk {
			if block != previousChunk[blockIndex] {
				changed = append(changed, changedBlock{world.PosFromChunk(chunkPos, blockIndex), block})
			}
		}
	}
	return changed
}
