package sim

import (
	"fmt"
	"hash/fnv"
	"reflect"

	"infection/game"
	"infection/game/internal/codec"
	"infection/world"
)

// newCheckpointFormat returns the name and version of the stored format. The version must increase only when a field's
// meaning changes: fields are stored under the names in their cbor tags, and may be added, removed and reordered.
func newCheckpointFormat() codec.Format { return codec.Format{Name: "infection state", Version: 1} }

// checkpointData is the stored form of a State.
type checkpointData struct {
	NameTable codec.NameTable `cbor:"Legend"`
	State     persistentState `cbor:"Core"`
	Network   storedNetwork   `cbor:"Links"`
}

// storedNetwork holds the masks of fleshNetwork that cannot be derived from the map.
type storedNetwork struct {
	Connected *world.Mask `cbor:"Joined"`
	Working   *world.Mask `cbor:"Working"`
	Organs    *world.Mask `cbor:"Organs"`
}

// Checkpoint is a copy of a match at one tick. It shares no mutable data with the State, so any goroutine may use it.
type Checkpoint struct{ data checkpointData }

// CreateCheckpoint returns a deep copy of s's stored state. Call it between Steps. The slower encoding is done by
// Checkpoint.MarshalBinary.
func (s *State) CreateCheckpoint() *Checkpoint {
	network := storedNetwork{Connected: s.network.connected, Working: s.network.working, Organs: s.network.organs}
	stored := codec.DeepCopy(checkpointData{State: s.persistentState, Network: network}, codec.CopyOverrides{
		reflect.TypeFor[*world.MutableMap](): func(v reflect.Value) {
			if blockMap := v.Interface().(*world.MutableMap); blockMap != nil {
				v.Set(reflect.ValueOf(&world.MutableMap{Map: *blockMap.Freeze()}))
			}
		},
	})
	stored.NameTable = codec.NewNameTable(s.rules, game.FlagNames())
	return &Checkpoint{stored}
}

// MarshalBinary encodes and compresses c into the bytes that Load reads.
func (c *Checkpoint) MarshalBinary() ([]byte, error) {
	uncompressed, err := codec.Encode(&c.data)
	if err != nil {
		return nil, err
	}
	if len(uncompressed) > codec.MaxPayloadBytes {
		return nil, fmt.Errorf("encoded checkpoint is %d bytes; the maximum is %d", len(uncompressed), codec.MaxPayloadBytes)
	}
	return newCheckpointFormat().BuildContainer(codec.Compress(uncompressed)), nil
}

// ComputeHash returns the FNV-1a hash of the encoded persistentState. It is the same on every CPU, and costs about as
// much as encoding a checkpoint.
func (s *State) ComputeHash() uint64 {
	uncompressed, err := codec.Encode(&s.persistentState)
	if err != nil {
		panic("encode persistentState: " + err.Error())
	}
	sum := fnv.New64a()
	sum.Write(uncompressed)
	return sum.Sum64()
}
