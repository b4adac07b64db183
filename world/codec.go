package world

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// Size limits for a decoded map, in blocks. They bound the memory that corrupt data can allocate.
const (
	maxMapSide       = 4096
	maxMapBlockCount = 1 << 21
)

// MarshalBinary encodes k as its name.
func (k BlockKind) MarshalBinary() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalBinary sets k to the kind with the given name.
func (k *BlockKind) UnmarshalBinary(name []byte) error {
	for kind := range BlockKindCount {
		if kind.String() == string(name) {
			*k = kind
			return nil
		}
	}
	return fmt.Errorf("unknown block kind %.32q", name)
}

// storedMap is the run-length encoded form of a Map. Runs covers the blocks chunk by chunk; each run is two varints, a
// length and an index into Palette.
type storedMap struct {
	Width   int     `cbor:"W"`
	Height  int     `cbor:"H"`
	Palette []Block `cbor:"Palette"`
	Runs    []byte  `cbor:"Runs"`
}

// MarshalCBOR encodes m. Maps with equal blocks produce equal bytes, regardless of which chunks they share.
func (m *Map) MarshalCBOR() ([]byte, error) {
	stored := storedMap{Width: m.Width, Height: m.Height, Runs: make([]byte, 0, 32*len(m.chunks))}
	runBlock := m.chunks[0][0]
	runLength := 0
	writeRun := func() {
		// A linear search is fast enough: the palette is short, and common blocks come first.
		paletteIndex := slices.Index(stored.Palette, runBlock)
		if paletteIndex < 0 {
			paletteIndex = len(stored.Palette)
			stored.Palette = append(stored.Palette, runBlock)
		}
		stored.Runs = binary.AppendUvarint(stored.Runs, uint64(runLength))
		stored.Runs = binary.AppendUvarint(stored.Runs, uint64(paletteIndex))
	}
	for i, chunk := range m.chunks {
		// Fast path for a faction's remembered map, which mostly repeats one uniform chunk.
		if i > 0 && chunk == m.chunks[i-1] && runLength >= len(chunk) {
			runLength += len(chunk)
			continue
		}
		for _, block := range chunk {
			if block != runBlock {
				writeRun()
				runBlock = block
				runLength = 0
			}
			runLength++
		}
	}
	writeRun()
	return cbor.Marshal(stored)
}

// UnmarshalCBOR replaces m with the map encoded in data. Equal chunks of the result share their memory.
func (m *MutableMap) UnmarshalCBOR(data []byte) error {
	var stored storedMap
	if err := cbor.Unmarshal(data, &stored); err != nil {
		return err
	}
	if err := stored.validateSize(); err != nil {
		return err
	}
	decoded := Map{Width: stored.Width, Height: stored.Height}
	uniqueChunks := map[Chunk]*Chunk{}
	var chunk Chunk
	for blockCount := 0; blockCount < stored.Width*stored.Height; {
		runLength, block, err := stored.consumeRun(stored.Width*stored.Height - blockCount)
		if err != nil {
			return err
		}
		for range runLength {
			chunk[blockCount%len(chunk)] = block
			blockCount++
			if blockCount%len(chunk) == 0 {
				if uniqueChunks[chunk] == nil {
					uniqueChunks[chunk] = new(chunk)
				}
				decoded.chunks = append(decoded.chunks, uniqueChunks[chunk])
			}
		}
	}
	*m = *decoded.ToMutable()
	return nil
}

func (s *storedMap) validateSize() error {
	isInRange := min(s.Width, s.Height) > 0 && max(s.Width, s.Height) <= maxMapSide && s.Width*s.Height <= maxMapBlockCount
	if !isInRange || s.Width%ChunkSize != 0 || s.Height%ChunkSize != 0 {
		return fmt.Errorf("invalid map size Width=%d, Height=%d: expected positive multiples of %d up to %d, "+
			"and at most %d blocks",
			s.Width, s.Height, ChunkSize, maxMapSide, maxMapBlockCount)
	}
	return nil
}

// consumeRun removes the first run from s.Runs and returns it. A run that is malformed or longer than maxLength is an
// error.
func (s *storedMap) consumeRun(maxLength int) (length uint64, block Block, err error) {
	length, lengthSize := binary.Uvarint(s.Runs)
	paletteIndex, indexSize := binary.Uvarint(s.Runs[max(lengthSize, 0):])
	switch {
	case lengthSize <= 0 || indexSize <= 0:
		return 0, Block{}, fmt.Errorf("map run is truncated or invalid, with %d blocks remaining", maxLength)
	case length > uint64(maxLength):
		return 0, Block{}, fmt.Errorf("map run length is %d, expected at most %d", length, maxLength)
	case paletteIndex >= uint64(len(s.Palette)):
		return 0, Block{}, fmt.Errorf("map palette index is %d, expected less than %d", paletteIndex, len(s.Palette))
	}
	s.Runs = s.Runs[lengthSize+indexSize:]
	return length, s.Palette[paletteIndex], nil
}

// ShareEqualChunks replaces each chunk of m with the corresponding chunk of frozen if their blocks are equal, so that
// caches keyed by chunk address stay valid. The maps must have the same size.
func (m *MutableMap) ShareEqualChunks(frozen *Map) {
	for i, chunk := range frozen.chunks {
		if m.chunks[i] != chunk && *m.chunks[i] == *chunk {
			m.SetChunk(i, chunk)
		}
	}
}
