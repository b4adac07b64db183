package room_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/rules"
	"infection/game/sim"
	"infection/lobby"
	"infection/lobby/admin"
	"infection/lobby/lobbytest"
	"infection/lobby/progress"
	"infection/lobby/room"
)

// shortMatchRules are rule overrides that end a match in a draw after 13 s.
const shortMatchRules = "clock.truce = 0\nclock.collapse = 12\nclock.collapse_time = 1\n"

func TestOnlyRunningMatchesTick(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		var frameCount, changeCount atomic.Int32
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{}, ada, bob)
		require.NoError(t, bob.Controls().SetSide(rules.Human))
		require.NoError(t, bob.Controls().SetReady(true))
		lobbytest.AdvanceClock(time.Minute)
		require.Zero(t, s.Lobby.CollectStatus().TickCount)

		require.NoError(t, ada.Controls().StartMatch())
		ada.SetListeners(func() { frameCount.Add(1) }, func() { changeCount.Add(1) })
		lobbytest.AdvanceClock(2 * time.Second)
		require.EqualValues(t, 60, frameCount.Load())
		require.Zero(t, changeCount.Load())
		require.EqualValues(t, 60, int32(ada.View().Tick))
		require.Same(t, bob.View(), ada.View())

		ada.Close()
		bob.Close()
		lobbytest.AdvanceClock(time.Minute)
		require.EqualValues(t, 60, s.Lobby.CollectStatus().TickCount)
		require.True(t, s.ConnectAdmin().ListRooms()[0].IsPaused)
	})
}

func TestRoomTickPhasesAreStaggered(t *testing.T) {
	var tickCountsByQuarter [4]atomic.Int32
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		for _, name := range []string{"ada", "bob", "cy", "di", "ed"} {
			require.NoError(t, s.ConnectGuest(name).StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		}
		lobbytest.AdvanceClock(rules.TickInterval)
		for i := range tickCountsByQuarter {
			require.Positive(t, tickCountsByQuarter[i].Load())
		}
	}, func(c *lobby.Config) {
		startedAt := time.Now()
		c.OnTick = func(_, _ time.Duration) {
			tickCountsByQuarter[time.Since(startedAt)%rules.TickInterval*4/rules.TickInterval].Add(1)
		}
	})
}

func TestOverdueTicksBeyondCatchUpLimitAreSkipped(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		room.RunWithGame(ada.Controls(), func(*sim.State) { time.Sleep(2 * rules.TickInterval) })
		require.EqualValues(t, 2, ada.View().Tick)
		room.RunWithGame(ada.Controls(), func(*sim.State) { time.Sleep(30 * rules.TickInterval) })
		require.EqualValues(t, 2+room.MaxCatchUpTicks, ada.View().Tick)
		require.EqualValues(t, 30-room.MaxCatchUpTicks, s.Lobby.CollectStatus().SkippedTickCount)
	})
}

func TestCommandFloodAffectsOnlySender(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		for range 1000 {
			bob.QueueCommand(game.Command{Player: ada.Room().PlayerID, Op: game.OpSetAutoBeam})
		}
		ada.QueueCommand(game.Command{Op: game.OpSetRallyFlag})
		lobbytest.AdvanceClock(rules.TickInterval)
		require.True(t, lobbytest.GetPlayer(ada).HasRallyFlag)
		require.True(t, lobbytest.GetPlayer(ada).AutoBeam)
		require.False(t, lobbytest.GetPlayer(bob).AutoBeam)
		require.EqualValues(t, 1000-room.CommandQueueSize, s.Lobby.CollectStatus().DroppedCommandCount)
		require.Equal(t, room.CommandQueueSize-room.MaxCommandsPerTick, room.CountQueuedCommands(bob.Controls()))
	})
}

func TestChosenSeedIsUsedAndWithholdsReward(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		require.NoError(t,
			ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 4, Side: rules.Virus, Seed: new(uint64(77))}))
		require.Equal(t, "bot | ada", lobbytest.FormatMembersBySide(ada))
		require.Equal(t, 4, ada.Room().Members[1].BotLevel)
		lobbytest.ConcedeMatch(ada)
		require.EqualValues(t, 77, ada.Room().LastMatch.FinalSnapshot.Result.Seed)
		require.Equal(t, progress.ReasonChosenSeed, lobbytest.GetLastMatchResult(ada).Reward.WithholdReason)
	})
}

// forceBotConcession makes the bot in the room of c concede, which a bot never does itself.
func forceBotConcession(c *lobby.Client) {
	members := c.Room().Members
	opponent := members[slices.IndexFunc(members, func(member room.Member) bool { return member.IsBot })].PlayerID
	room.RunWithGame(c.Controls(), func(state *sim.State) {
		state.ReplacePlayerInfo(opponent, game.PlayerInfo{})
		state.Step([]game.Command{{Player: opponent, Op: game.OpConcede, On: true}})
	})
	lobbytest.AdvanceClock(2 * rules.TickInterval)
}

func TestLadderAdvancesOnlyOnWinAtNextLevel(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		for _, round := range []struct{ botLevel, expectedLadderLevel int }{{2, 0}, {1, 1}, {2, 2}} {
			require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: round.botLevel}))
			lobbytest.SimulateActivePlay(10, ada)
			forceBotConcession(ada)
			require.Equal(t, round.expectedLadderLevel, ada.User().LadderLevel)
		}
	})
}

func TestTutorialUsesOwnRulesAndRewardsOnce(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada := s.ConnectPlayer("ada")
		tutorialRules := lobbytest.BuildRules(t, "clock.truce = 7")
		require.NoError(t, ada.StartTutorial(t.Context(), lobby.JoinOptions{}, tutorialRules))
		require.Same(t, tutorialRules, ada.View().Rules)
		require.Zero(t, ada.Room().Members[1].BotLevel)
		require.ErrorIs(t, lobbytest.JoinRoom(t, s.ConnectPlayer("bob"), ada.Room().Code), room.ErrTutorial)
		ada.LeaveRoom()
		require.Zero(t, s.CountRows("results"))

		require.NoError(t, ada.StartTutorial(t.Context(), lobby.JoinOptions{}, tutorialRules))
		forceBotConcession(ada)
		require.Positive(t, lobbytest.GetLastMatchResult(ada).Reward.Gold)
		s = s.Restart(0)
		ada = s.ConnectPlayer("ada")
		require.NoError(t, ada.ReturnToSeat(t.Context()))
		require.NoError(t, ada.Controls().StartMatch())
		require.Equal(t, 7*rules.Second, ada.View().Rules.Clock.TruceEndTick)
		forceBotConcession(ada)
		require.Equal(t, progress.ReasonPractice, lobbytest.GetLastMatchResult(ada).Reward.WithholdReason)
		require.Zero(t, s.CountRows("replays"))
	})
}

func TestLatecomerReplacesBot(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		lobbytest.SimulateActivePlay(9, ada)
		room.RunWithGame(ada.Controls(), func(state *sim.State) {
			require.Positive(t, state.Snapshot().Players[1].Stats.BlocksGrown)
		})
		require.NoError(t, lobbytest.JoinRoom(t, bob, ada.Room().Code))
		require.Equal(t, "ada | bob", lobbytest.FormatMembersBySide(bob))
		require.Zero(t, lobbytest.GetPlayer(bob).Stats.BlocksGrown)
		require.Equal(t, "bob", lobbytest.GetPlayer(bob).Name)
		require.False(t, lobbytest.GetPlayer(bob).IsBot)
		require.ErrorIs(t, lobbytest.JoinRoom(t, s.ConnectPlayer("cy"), ada.Room().Code), room.ErrRoomFull)
		lobbytest.SimulateActivePlay(3, ada, bob)
		lobbytest.ConcedeMatch(ada)
		require.Equal(t, 25, lobbytest.GetLastMatchResult(bob).PresentPercent)
		require.Equal(t, progress.ReasonLate, lobbytest.GetLastMatchResult(bob).Reward.WithholdReason)
	})
}

// forceWin ends the match of c with a win for the faction of c.
func forceWin(c *lobby.Client) {
	winner := lobbytest.GetPlayer(c).Faction
	room.RunWithGame(c.Controls(), func(state *sim.State) {
		state.Result = &game.Result{Winner: winner, EndReason: game.EndByAttack}
	})
	lobbytest.AdvanceClock(time.Second)
}

func TestLatecomerCannotConcedeEarlyAndLossIsNotRecorded(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.HostAndJoinRoom(t, lobby.JoinOptions{IsPublic: true}, ada)
		require.NoError(t, ada.Controls().StartMatch())
		lobbytest.SimulateActivePlay(9, ada)
		require.NoError(t, lobbytest.JoinRoom(t, bob, ada.Room().Code))
		lobbytest.SimulateActivePlay(3, ada, bob)
		lobbytest.ConcedeMatch(bob)
		require.Equal(t, room.StagePlaying, ada.Room().Stage)
		forceWin(ada)
		require.Equal(t, progress.Loss, lobbytest.GetLastMatchResult(bob).Outcome)
		require.Equal(t, progress.MatchRecord{Wins: 1, RewardedCount: 1}, ada.User().Record)
		require.Equal(t, progress.MatchRecord{}, bob.User().Record)
	})
}

func TestWinIsUnratedIfOpponentLeavesImmediately(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, secondAccount := s.ConnectPlayer("ada"), s.ConnectPlayer("twin")
		lobbytest.StartDuel(t, lobby.JoinOptions{IsPublic: true}, ada, secondAccount)
		lobbytest.SimulateActivePlay(1, ada, secondAccount)
		secondAccount.LeaveRoom()
		lobbytest.SimulateActivePlay(65, ada)
		forceWin(ada)
		require.Equal(t, progress.Win, lobbytest.GetLastMatchResult(ada).Reward.Outcome)
		require.Zero(t, lobbytest.GetLastMatchResult(ada).Reward.RatingDelta)
	})
}

func TestAbandonedMatchIsLossEvenIfReplacementBotWins(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{}, ada, bob)
		code := ada.Room().Code
		require.NoError(t, bob.EnterSandbox(t.Context(), "", lobby.JoinOptions{}))
		require.Equal(t, code, bob.Room().Code)
		require.NotNil(t, bob.LatestUpdate().Notice)
		bob.LeaveRoom()
		require.Equal(t, "ada | bot", lobbytest.FormatMembersBySide(ada))
		require.ErrorIs(t, lobbytest.JoinRoom(t, bob, code), room.ErrAbandoned)
		lobbytest.ConcedeMatch(ada)
		require.Equal(t, progress.MatchRecord{Losses: 1}, bob.User().Record)
		require.Len(t, ada.Room().LastMatch.Players, 3)
	})
}

func TestMatchAbandonedByAllPlayersIsForfeited(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		require.NoError(t, bob.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		lobbytest.AdvanceClock(room.MinForfeitTicks.Duration())
		ada.LeaveRoom()
		bob.Close()
		lobbytest.AdvanceClock(room.SeatHoldDuration)
		require.Equal(t, 1, ada.User().Record.Losses)
		require.Equal(t, 1, s.ConnectPlayer("bob").User().Record.Losses)
		require.Zero(t, s.CountRows("rooms")+s.CountRows("replays"))
	})
}

func TestIdlePlayerAndOpponentGetNoReward(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob := s.ConnectPlayer("ada"), s.ConnectPlayer("bob")
		lobbytest.StartDuel(t, lobby.JoinOptions{IsPublic: true}, ada, bob)
		// every client sends this command automatically, so it does not count as player input
		bob.QueueCommand(game.Command{Op: game.OpSetAutoBeam, On: true})
		lobbytest.SimulateActivePlay(5, ada)
		lobbytest.AdvanceClock(10 * time.Second)
		require.Equal(t, 50, lobbytest.GetLastMatchResult(ada).ActivePercent)
		require.Zero(t, lobbytest.GetLastMatchResult(bob).ActivePercent)
		require.Equal(t, progress.Draw, lobbytest.GetLastMatchResult(ada).Outcome)
		require.Equal(t, progress.ReasonUnopposed, lobbytest.GetLastMatchResult(ada).Reward.WithholdReason)
		require.Equal(t, progress.ReasonIdle, lobbytest.GetLastMatchResult(bob).Reward.WithholdReason)
	}, lobbytest.WithRules(t, shortMatchRules))
}

func TestPanicClosesOnlyItsRoom(t *testing.T) {
	lobbytest.RunServer(t, func(t *testing.T, s *lobbytest.Server) {
		ada, bob, adminClient := s.ConnectPlayer("ada"), s.ConnectPlayer("bob"), s.ConnectAdmin()
		require.NoError(t, ada.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1, Seed: new(uint64(77))}))
		require.NoError(t, bob.StartBotMatch(t.Context(), lobby.JoinOptions{BotLevel: 1}))
		require.NoError(t, admin.NewActions(adminClient).WatchRoom(t.Context(), ada.Room().Code))
		lobbytest.AdvanceClock(time.Second)
		room.RunWithGame(ada.Controls(), func(state *sim.State) { state.Map = nil })
		lobbytest.AdvanceClock(time.Second)
		lobbytest.RequireRemovedFromRoom(t, ada, "A fault")
		lobbytest.RequireRemovedFromRoom(t, adminClient, "A fault")
		require.Equal(t, 1, s.CountInLog("seed=77 tick=30"))
		require.EqualValues(t, 60, bob.View().Tick)
		require.Equal(t, 1, s.CountRows("rooms"))
		require.Zero(t, s.CountRows("results"))
		require.NoError(t, ada.HostRoom(t.Context(), lobby.JoinOptions{}))
	})
}
