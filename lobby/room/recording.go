package room

import (
	"slices"

	"infection/game"
	"infection/game/replay"
	"infection/keys"
	"infection/lobby/internal/persist"
	"infection/lobby/progress"
	"infection/lobby/store"
)

const (
	// maxUnstoredSegments bounds the memory that the replays of all rooms use while the database is failing: about
	// 240 MB, or 4 minutes of 500 matches. A match that reaches the limit gets no replay.
	maxUnstoredSegments = 24_000
	// anonymousGuestName replaces a guest's name in stored results and replays, which retain no personal data of
	// guests.
	anonymousGuestName = "guest"
)

// anonymiser hides one guest's name in snapshots. It caches the anonymous copy of the guest's PlayerInfo.
type anonymiser struct {
	original  *game.PlayerInfo
	anonymous *game.PlayerInfo
}

func (a *anonymiser) anonymiseName(player *game.Player) {
	if a.original != player.PlayerInfo {
		a.original = player.PlayerInfo
		a.anonymous = new(*player.PlayerInfo)
		a.anonymous.Name = anonymousGuestName
	}
	player.PlayerInfo = a.anonymous
}

// recordFrame adds the current tick to the replay, if the match is recorded.
func (m *match) recordFrame(seats []*seat) {
	if !m.IsRecorded {
		return
	}
	snapshot := m.game.Snapshot()
	if slices.ContainsFunc(seats, isGuest) || len(m.Departed) > 0 {
		snapshot = m.anonymiseGuests(*snapshot, seats)
	}
	m.recorder.AddSnapshot(snapshot)
}

func (m *match) anonymiseGuests(snapshot game.Snapshot, seats []*seat) *game.Snapshot {
	snapshot.Players = slices.Clone(snapshot.Players)
	for _, s := range seats {
		if isGuest(s) {
			s.anonymiser.anonymiseName(&snapshot.Players[s.Player-1])
		}
	}
	for i := range m.Departed {
		departed := &m.Departed[i]
		if departed.Line.Profile == 0 && !departed.Line.Abandoned { // a replacement bot's name is already in the snapshot
			departed.anonymiser.anonymiseName(&snapshot.Players[departed.Line.PlayerID-1])
		}
	}
	return &snapshot
}

// buildReplayMetadata returns the store.Replay for result, or nil if the match is not recorded, or is private and had
// no player with a profile.
func (m *match) buildReplayMetadata(result progress.Result) *store.Replay {
	description := &store.Replay{
		ID: result.ID, Mode: result.Mode, Public: result.Public, EndedAt: result.EndedAt, Duration: result.Duration,
	}
	isWatchable := result.Public
	for i, player := range result.Players {
		if player.Profile == 0 && result.IsBriefDropIn(player) {
			continue
		}
		isWatchable = isWatchable || player.Profile != 0
		description.Players = append(description.Players, store.ReplayPlayer{
			Profile: player.Profile, Name: player.Name, Side: player.Side, Bot: player.Bot,
			Outcome: result.ComputeRecordedOutcome(i), StandInDuration: player.StandInDuration,
		})
	}
	if !m.IsRecorded || !isWatchable {
		return nil
	}
	return description
}

// flushRecording queues the frames recorded since its last call for the next checkpoint. At maxUnstoredSegments it
// discards them and stops recording.
func (st *state) flushRecording() {
	m := st.match
	if m.IsRecorded && st.config.Database.UnstoredSegmentCount() >= maxUnstoredSegments {
		st.config.Log.Error("unstored replay segment limit reached; the match continues without a replay",
			"room", keys.FormatCode(st.room.code), "limit", maxUnstoredSegments)
		m.IsRecorded = false
		m.recorder = replay.Recorder{}
	}
	if frames := m.recorder.Flush(); frames != nil {
		st.persister.addSegment(persist.PartialSegment{ReplayID: m.ID, Frames: frames})
	}
}
