package sim

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/internal/codec"
	"infection/game/rules"
	"infection/world"
)

// sampleCheckpointPath is a checkpoint of format version 1, as it was released. The file must never change.
const sampleCheckpointPath = "testdata/checkpoint-1.bin"

func TestSampleCheckpointLoadsAndRunsToEnd(t *testing.T) {
	data, err := os.ReadFile(sampleCheckpointPath)
	require.NoError(t, err)
	s, err := Load(data)
	require.NoError(t, err)
	assert.Equal(t, game.Ticks(600), s.Tick)
	assert.Equal(t, uint64(7), s.Seed)
	assert.Equal(t, "p7", s.Players[7].Name)
	assert.Equal(t, 5*rules.Second, s.rules.Clock.TruceEndTick)
	core := s.findEntity(s.Players[1].CoreID)
	assert.Equal(t, "core", core.def.Name)
	assert.Equal(t, world.Block{Kind: world.CoreBody, Owner: 2}, s.Map.At(core.Pos.BlockPos()))
	assert.True(t, s.network.working.Has(core.Pos.BlockPos()), "the core's block is working flesh")
	assert.True(t, stepWithRandomCommands(s, 1300).IsOver(), "the match is over")
}

func TestSampleCheckpointLoadsRejectSentencesAsCodes(t *testing.T) {
	data, err := os.ReadFile(sampleCheckpointPath)
	require.NoError(t, err)
	uncompressed, err := newCheckpointFormat().ReadContainer(data)
	require.NoError(t, err)
	require.Contains(t, string(uncompressed), "It is too early to concede")

	s, err := Load(data)
	require.NoError(t, err)
	assert.Equal(t, game.RejectCannotConcede, s.Players[0].LastRejectReason)
	var reasons []game.RejectReason
	for _, event := range s.Events {
		assert.Regexp(t, `^[a-z_]*$`, string(event.Reason))
		reasons = append(reasons, event.Reason)
	}
	assert.Subset(t, reasons, []game.RejectReason{
		game.RejectCannotConcede, game.RejectOnCooldown, game.RejectNoBeacon, game.RejectNeedsVent,
	})
}

func TestLoadDetectsTruncationAndBitFlips(t *testing.T) {
	s := newFastClockMatch(t, game.ModeInfection, 1)
	data := marshalCheckpoint(t, s.CreateCheckpoint())
	hash := s.ComputeHash()
	for offset := 0; offset < len(data); offset += 1 + offset/16 {
		_, err := Load(data[:offset], s.rules)
		assert.Error(t, err, "checkpoint truncated to %d bytes", offset)
		flipped := slices.Clone(data)
		flipped[offset] ^= 1 << (offset % 8)
		if loaded, err := Load(flipped, s.rules); err == nil {
			assert.Equal(t, hash, loaded.ComputeHash(), "hash after a bit flip in byte %d", offset)
		}
	}
}

func TestLoadRejectsInconsistentOrUnsupportedCheckpoint(t *testing.T) {
	s := newFastClockMatch(t, game.ModeInfection, 1)
	smallMap := world.NewMutableMap(8, 8, world.Air)
	for expected, corrupt := range map[string]func(*checkpointData){
		`unknown Mode "chess"`:    func(c *checkpointData) { c.State.Mode = "chess" },
		"missing Map or MapInfo":  func(c *checkpointData) { c.State.Map = nil },
		"Width=8192, Height=8":    func(c *checkpointData) { c.State.Map = world.NewMutableMap(8192, 8, world.Air) },
		"KnownMap has size":       func(c *checkpointData) { c.State.Factions[0].KnownMap = smallMap },
		"flesh mask has":          func(c *checkpointData) { c.Network.Connected.Words = nil },
		"Players[0]: ID=1":        func(c *checkpointData) { c.State.Players[0].Faction = 3 },
		"Entities[0]: Owner=9":    func(c *checkpointData) { c.State.Entities[0].Owner = 9 },
		"definition ID 250":       func(c *checkpointData) { c.State.Entities[0].DefID = 250 },
		"inconsistent state":      func(c *checkpointData) { c.State.Entities[0] = nil },
		"load stored rule layers": func(c *checkpointData) { c.NameTable.RuleLayers = []string{"["} },
	} {
		saved := s.CreateCheckpoint()
		corrupt(&saved.data)
		_, err := Load(marshalCheckpoint(t, saved), s.rules)
		assert.ErrorContains(t, err, expected)
	}

	laterFormat := newCheckpointFormat()
	laterFormat.Version++
	_, err := Load(laterFormat.BuildContainer())
	assert.ErrorContains(t, err, "unsupported format version 2: expected at most 1")

	oversized := slices.Repeat([][]byte{codec.Compress(make([]byte, 1<<20))}, codec.MaxPayloadBytes>>20+1)
	_, err = newCheckpointFormat().ReadContainer(newCheckpointFormat().BuildContainer(oversized...))
	assert.Error(t, err, "data that decompresses to more than the size limit")
}

// FuzzLoad loads each input both raw and in a valid container, because the checksum rejects nearly all raw inputs.
func FuzzLoad(f *testing.F) {
	s := stepWithRandomCommands(newFastClockMatch(f, game.ModeInfection, 1), 60)
	data := marshalCheckpoint(f, s.CreateCheckpoint())
	uncompressed, err := newCheckpointFormat().ReadContainer(data)
	require.NoError(f, err)
	f.Add(data)
	f.Add(uncompressed)
	f.Add([]byte{0x9b, 0x7f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, data := range [][]byte{input, newCheckpointFormat().BuildContainer(codec.Compress(input))} {
			if loaded, err := Load(data, s.rules); err == nil {
				marshalCheckpoint(t, loaded.CreateCheckpoint())
			}
		}
	})
}
