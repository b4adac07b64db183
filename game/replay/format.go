// Package replay records a match as a spectator sees it, and plays it back.
//
// A replay stores snapshots, not commands, so that it still plays after the rules or the simulation change. It consists
// of segments of about 40 seconds. Each segment is self-contained: it holds the rules, the map, one full snapshot, and
// for each later tick only the difference from a prediction (see package columnar).
package replay

import (
	"reflect"
	"sync"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/replay/internal/columnar"
	"infection/game/rules"
	"infection/world"
)

// Segment is the encoded part of a replay from FirstTick to LastTick, inclusive.
type Segment struct {
	FirstTick, LastTick game.Ticks
	Data                []byte
}

// getSegmentFormat returns the container format of Segment.Data, which holds one segmentHeader and then frameBatches,
// as CBOR. Fields are stored under the names in their tags, and may be added, removed and reordered without a new
// version.
func getSegmentFormat() codec.Format { return codec.Format{Name: "infection replay", Version: 1} }

// segmentHeader holds the data that is stored once per segment.
type segmentHeader struct {
	NameTable      codec.NameTable   `cbor:"Legend"`
	MapInfo        *game.MapInfo     `cbor:"Site"`
	InitialMap     *world.MutableMap `cbor:"Land"` // the map at the segment's first tick
	SnapshotSchema columnar.Schema   `cbor:"Snapshots"`
	BlockSchema    columnar.Schema   `cbor:"Blocks"`
}

// frameBatch holds the frames between two calls of Recorder.Flush. A frame is a list of one snapshot, followed by a
// list of the blocks that changed since the previous frame.
type frameBatch struct {
	// TickDeltas holds a varint for each frame: its tick minus the previous frame's, or minus 0 for a segment's first.
	TickDeltas []byte             `cbor:"Steps"`
	Streams    []columnar.Streams `cbor:"Tables"`
}

// changedBlock is a row of the table that segmentHeader.BlockSchema describes.
type changedBlock struct {
	Position world.Pos `cbor:"At"`
	world.Block
}

// getLayouts returns the layouts of a frame's two lists, computed on first use.
var getLayouts = sync.OnceValues(func() (columnar.Layout[game.Snapshot], columnar.Layout[changedBlock]) {
	storedInHeader := []reflect.Type{
		reflect.TypeFor[*rules.Rules](), reflect.TypeFor[*game.MapInfo](), reflect.TypeFor[*world.Map](),
	}
	return columnar.NewLayout[game.Snapshot](storedInHeader...), columnar.NewLayout[changedBlock]()
})
