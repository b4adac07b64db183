package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/replay/internal/columnar"
	"infection/game/rules"
	"infection/world"
)

// segmentDecoder holds one decompressed segment and decodes its frames in order.
type segmentDecoder struct {
	firstTick, lastTick game.Ticks
	header              segmentHeader
	batches             []frameBatch
	remapper            *codec.IDRemapper
	cursor              *frameCursor // nil before the first seek
}

// frameCursor is the decoding state at one frame of a segment. It only moves forward.
type frameCursor struct {
	tick           game.Ticks
	blockMap       *world.MutableMap
	tickDeltas     []byte // the undecoded remainder of the current batch
	nextBatchIndex int

	decoder   *columnar.Decoder
	snapshots *columnar.ListDecoder[game.Snapshot]
	blocks    *columnar.ListDecoder[changedBlock]
}

func newSegmentDecoder(segment Segment, knownRules []*rules.Rules) (*segmentDecoder, error) {
	payload, err := getSegmentFormat().ReadContainer(segment.Data)
	if err != nil {
		return nil, err
	}
	d := &segmentDecoder{firstTick: segment.FirstTick, lastTick: segment.LastTick}
	if err := d.parsePayload(payload); err != nil {
		return nil, err
	}
	d.remapper, err = d.header.NameTable.NewRemapper(game.FlagNames(), knownRules)
	if err != nil {
		return nil, err
	}
	return d, nil
}

// parsePayload decodes the CBOR values in payload into d.header and d.batches, skipping empty batches. It returns an
// error if the map, the map info or all frames are missing.
func (d *segmentDecoder) parsePayload(payload []byte) error {
	payload, err := codec.Decode(payload, &d.header)
	if err != nil {
		return err
	}
	for len(payload) > 0 {
		var batch frameBatch
		payload, err = codec.Decode(payload, &batch)
		if err != nil {
			return err
		}
		if len(batch.TickDeltas) > 0 {
			d.batches = append(d.batches, batch)
		}
	}
	if d.header.InitialMap == nil || d.header.MapInfo == nil {
		return errors.New("segment header has no map or no map info")
	}
	if len(d.batches) == 0 {
		return errors.New("segment has no frames")
	}
	return nil
}

// decodeSnapshot returns the last snapshot at or before tick, or else the first. The result shares its map info and
// chunks with previous, which may be nil, wherever they are equal.
func (d *segmentDecoder) decodeSnapshot(tick game.Ticks, previous *game.Snapshot) (*game.Snapshot, error) {
	if err := d.seekToTick(tick); err != nil {
		return nil, err
	}
	cursor := d.cursor
	if count := cursor.snapshots.Len(); count != 1 {
		return nil, fmt.Errorf("frame at tick %d has %d snapshots, expected 1", cursor.tick, count)
	}
	s := &cursor.snapshots.BuildRows()[0]
	if s.Map != nil { // An earlier call returned this snapshot, so other goroutines may be reading it.
		return s, nil
	}
	if previous != nil && previous.MapInfo != d.header.MapInfo && reflect.DeepEqual(previous.MapInfo, d.header.MapInfo) {
		d.header.MapInfo = previous.MapInfo
	}
	if previous != nil && previous.Map.SizeInChunks() == cursor.blockMap.SizeInChunks() {
		cursor.blockMap.ShareEqualChunks(previous.Map)
	}
	s.Rules = d.remapper.Rules
	s.MapInfo = d.header.MapInfo
	s.Map = cursor.blockMap.Freeze()
	return s, errors.Join(cursor.decoder.Err(), d.remapper.Err)
}

// seekToTick moves the cursor to the last frame at or before tick, or else to the first frame.
func (d *segmentDecoder) seekToTick(tick game.Ticks) error {
	if d.cursor == nil || tick < d.cursor.tick && d.cursor.tick > d.firstTick {
		d.cursor = d.newCursor()
		if _, err := d.decodeNextFrame(math.MaxInt32); err != nil {
			return err
		}
	}
	for {
		if isDecoded, err := d.decodeNextFrame(tick); !isDecoded {
			return err
		}
	}
}

// newCursor returns a cursor before the first frame.
func (d *segmentDecoder) newCursor() *frameCursor {
	snapshotLayout, blockLayout := getLayouts()
	cursor := &frameCursor{blockMap: d.header.InitialMap.ToMutable()}
	cursor.decoder = columnar.NewDecoder(columnar.Remappers{
		reflect.TypeFor[rules.EntityDefID](): d.remapper.RemapEntityDefID,
		reflect.TypeFor[world.BlockKind]():   d.remapper.RemapBlockKind,
		reflect.TypeFor[game.Flags]():        d.remapper.RemapFlags,
	})
	cursor.snapshots = columnar.NewListDecoder(cursor.decoder, snapshotLayout, d.header.SnapshotSchema)
	cursor.blocks = columnar.NewListDecoder(cursor.decoder, blockLayout, d.header.BlockSchema)
	return cursor
}

// decodeNextFrame advances the cursor by one frame, if there is one at or before maxTick.
func (d *segmentDecoder) decodeNextFrame(maxTick game.Ticks) (isDecoded bool, err error) {
	cursor := d.cursor
	if len(cursor.tickDeltas) == 0 {
		if cursor.nextBatchIndex == len(d.batches) {
			// Each batch has a checksum, but no checksum reveals that trailing batches are missing.
			if cursor.tick < d.lastTick {
				return false, fmt.Errorf("segment ends at tick %d, expected %d", cursor.tick, d.lastTick)
			}
			return false, nil
		}
		batch := d.batches[cursor.nextBatchIndex]
		cursor.nextBatchIndex++
		cursor.tickDeltas = batch.TickDeltas
		cursor.decoder.LoadStreams(batch.Streams)
		if err := cursor.decoder.Err(); err != nil {
			return false, err
		}
	}
	return cursor.decodeFrame(maxTick)
}

// decodeFrame decodes the next frame of the current batch, unless its tick is after maxTick.
func (c *frameCursor) decodeFrame(maxTick game.Ticks) (isDecoded bool, err error) {
	tickDelta, size := binary.Uvarint(c.tickDeltas)
	if size <= 0 {
		return false, fmt.Errorf("truncated or invalid tick delta after tick %d", c.tick)
	}
	if maxTick < c.tick || tickDelta > uint64(maxTick-c.tick) {
		return false, nil
	}
	c.tick += game.Ticks(tickDelta)
	c.tickDeltas = c.tickDeltas[size:]
	c.snapshots.DecodeFrame()
	c.blocks.DecodeFrame()
	if err := c.decoder.Err(); err != nil {
		return false, err
	}
	for _, changed := range c.blocks.BuildRows() {
		c.blockMap.Set(changed.Position, changed.Block)
	}
	return true, nil
}
