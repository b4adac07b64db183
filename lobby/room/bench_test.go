package room

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby/account"
)

// BenchmarkRoom measures the work of a room's goroutine for eight people: one tick, and one checkpoint.
func BenchmarkRoom(b *testing.B) {
	db := openUnstartedDatabase(b)
	factory := newFakeFactory(db, rules.LoadDefault())
	session, err := account.NewService(account.Config{Database: db}).OpenSession(b.Context(), keys.Identity{})
	require.NoError(b, err)
	startRoom := func() *state {
		st := factory.CreateRoom("BENCH", Settings{Mode: game.ModeInfection}, Creator{}, 0).state
		for i := range 8 {
			s := &seat{Owner: account.OwnerID(fmt.Sprint(i)), Profile: 1, participant: factory.NewParticipant(session)}
			st.roster.addSeat(s)
			st.roster.assignSideAndEvictBots(s)
		}
		st.startMatch()
		return st
	}
	b.Run("tick", func(b *testing.B) {
		b.ReportAllocs()
		for st := startRoom(); b.Loop(); st.stepMatch() {
			if st.match == nil {
				st = startRoom()
			}
			tick := st.match.game.Tick
			st.roster.seats[tick%8].participant.QueueCommand(game.Command{Op: game.OpRun, Direction: int8(tick/64%2*2 - 1)})
		}
	})
	b.Run("checkpoint", func(b *testing.B) {
		b.ReportAllocs()
		for st := startRoom(); b.Loop(); {
			st.flushRecording()
			st.buildCheckpoint(time.Now())
		}
	})
}
