package room

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/internal/persist"
	"infection/lobby/store"
	"infection/world/schematest"
)

// sampleCheckpoint is the path of a checkpoint in released format version 1, which must not change. Its room is in its
// second match, with ada, a guest and bots, and has not yet stored the first match's result.
const sampleCheckpoint = "testdata/checkpoint-1.bin"

func TestStoredNamesArePinned(t *testing.T) {
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt",
		schematest.ListPaths[savedRoom](t, schematest.Format{TagKeys: []string{"cbor", "json"}}, "room"),
		schematest.ListPaths[SharedListing](t, schematest.Format{TagKeys: []string{"json"}}, "listing"))
}

// decodeCheckpointStrictly returns the envelope in data, and fails the test if it or its room has an unknown key.
func decodeCheckpointStrictly(t *testing.T, data []byte) (envelope persist.Envelope) {
	t.Helper()
	schematest.DecodeStrictly(t, data, &envelope)
	schematest.DecodeStrictly(t, envelope.Room, new(savedRoom))
	return envelope
}

func TestSampleCheckpointHasOnlyKnownKeys(t *testing.T) {
	data, err := os.ReadFile(sampleCheckpoint)
	require.NoError(t, err)
	require.Len(t, decodeCheckpointStrictly(t, data).Results, 1)
}

// FuzzCheckpoint appends a valid checksum to its input, because nearly every input would otherwise fail that check.
func FuzzCheckpoint(f *testing.F) {
	gameRules, err := rules.LoadDefault().ApplyOverrides([]byte("clock.concede = 0\n"))
	require.NoError(f, err)
	db := openUnstartedDatabase(f)

	sample, err := os.ReadFile(sampleCheckpoint)
	require.NoError(f, err)
	f.Add(sample[:len(sample)-crc32.Size])
	waitingRoom := newFakeFactory(db, gameRules).CreateRoom("SEED", Settings{Mode: game.ModeInfection}, Creator{}, 0).state
	waitingRoom.roster.addSeat(&seat{Owner: "a", Side: rules.Human})
	encoded, err := waitingRoom.buildCheckpoint(time.Now()).Encode(nil)
	require.NoError(f, err)
	f.Add(encoded.State[:len(encoded.State)-crc32.Size])

	f.Fuzz(func(t *testing.T, body []byte) {
		decoder := checkpointDecoder{knownRules: []*rules.Rules{gameRules}}
		data := binary.BigEndian.AppendUint32(slices.Clip(body), crc32.ChecksumIEEE(body))
		decoded, err := decoder.decodeCheckpoint(data)
		if err != nil || decoded.room == nil {
			return
		}
		isSuperseded := newSupersededPredicate(decoded.room.Seats)
		listing := newFakeFactory(db, gameRules).restoreRoom("FUZZ", store.Lease{}, decoded, isSuperseded).Listing()
		if listing.PlayerCount+listing.BotCount > listing.Mode.Info().MaxPlayers || !strings.HasPrefix(listing.Code, "FUZZ") {
			t.Errorf("listing is %+v, expected code FUZZ and at most MaxPlayers members", listing)
		}
	})
}
