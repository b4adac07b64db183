package room

import (
	"infection/lobby/internal/persist"
	"infection/lobby/progress"
)

// persister collects a room's results and replay segments, and submits them together with the next checkpoint.
type persister struct {
	writer   *persist.RoomWriter
	results  []*persist.PendingResult
	segments []persist.PartialSegment
}

func (p *persister) addResult(result *persist.PendingResult) { p.results = append(p.results, result) }

func (p *persister) addSegment(segment persist.PartialSegment) {
	p.segments = append(p.segments, segment)
}

// submitCheckpoint passes checkpoint and the collected data to the write queue. It never blocks.
func (p *persister) submitCheckpoint(checkpoint *persist.Checkpoint) {
	checkpoint.Segments = p.segments
	p.writer.SubmitCheckpoint(checkpoint, p.results)
	p.segments = nil
	p.results = nil
}

// writeListener implements persist.RoomListener by running each event on the room's goroutine.
type writeListener struct{ room *Room }

func (l writeListener) OnResultStored(resultID string, rewards []progress.Reward) {
	l.room.runSync(func(st *state) { st.applyRewards(resultID, rewards) })
}

func (l writeListener) OnMatchAlreadyDecided(matchID string) {
	l.room.runSync(func(st *state) {
		if st.match != nil && st.match.ID == matchID {
			st.closeRoom("That match had already ended. Its result is in your match history.")
		}
	})
}

func (l writeListener) OnLeaseLost() {
	l.room.runSync(func(st *state) {
		if st.config.Cluster.IsClustered() {
			for _, s := range st.roster.filterSeats(isConnected) {
				s.participant.session.Drop(st.config.NewRedirectError(l.room.code, false))
			}
			for p := range st.spectators {
				p.session.Drop(st.config.NewRedirectError(l.room.code, true))
			}
		}
		st.closeRoom("Your room has moved to another server. Connect again to go on.")
	})
}
