package bot_test

import (
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/selfplay"
	"infection/game/sim"
)

func TestEachSideClaimsAllUncontestedVents(t *testing.T) {
	for seed := range uint64(3) {
		m := start1v1Match(t, seed, newBalancedTeam(20), newIdleTeam(), "")
		stepUntil(t, m, 180*second, "the humans own 3 vents", newMinVentCountCondition(game.FactionHumans, 3))
		m = start1v1Match(t, seed, newIdleTeam(), newBalancedTeam(20), "")
		stepUntil(t, m, 180*second, "the virus owns 3 vents", newMinVentCountCondition(game.FactionVirus, 3))
	}
}

func TestEveryTeamMemberClaimsAVent(t *testing.T) {
	config := selfplay.TeamMatchConfig{
		Rules: rules.LoadDefault(), TeamSize: 3, Human: newBalancedTeam(30), Virus: newIdleTeam(),
	}
	m := config.StartMatch(1)
	stepUntil(t, m, 120*second, "the humans own 5 vents", newMinVentCountCondition(game.FactionHumans, 5))
	for _, player := range m.Snapshot().Players[:3] {
		assert.NotZero(t, player.Stats.VentsClaimed, "claims of player %d", player.ID)
	}
}

func TestSubstituteBotClimbsOutOfShaft(t *testing.T) {
	for seed := range uint64(3) {
		// A recall of 600 s forces the bot to climb and dig.
		m := start1v1Match(t, seed, newBalancedTeam(10), newIdleTeam(), "human.recall = 600")
		stepWithCommands(m, 45*second, game.Command{Player: humanID, Op: game.OpMoveVertical, Direction: 1})
		stepWithCommands(m, second,
			game.Command{Player: humanID, Op: game.OpSetAutoBeam}, game.Command{Player: humanID, Op: game.OpSetRallyFlag})
		depth := m.Snapshot().Players[humanID-1].Pos.BlockPos().Y - m.MapInfo.LanderPos.Y
		require.GreaterOrEqual(t, depth, 20, "seed %d: depth of the shaft", seed)
		m.ReplacePlayerInfo(humanID, game.PlayerInfo{IsBot: true})
		stepUntil(t, m, 150*second, "the human is on the surface", func(view *game.View) bool {
			position := view.FindPlayer(humanID).Pos.BlockPos()
			return position.Y <= view.MapInfo.SurfaceRows[position.X]+1
		})
	}
}

func TestVirusReconnectsDisconnectedRoots(t *testing.T) {
	m := start1v1Match(t, 1, newIdleTeam(), newBalancedTeam(20), "")
	stepUntil(t, m, 180*second, "the virus owns 3 vents", newMinVentCountCondition(game.FactionVirus, 3))
	// OpRemove queues no automatic repair, so the bot must detect the cut itself.
	var removals []game.Command
	core := m.Snapshot().NewSpectatorView().FindEntity(m.Snapshot().Players[virusID-1].CoreID).Pos.BlockPos()
	for position := range m.View(game.FactionVirus).WorkingFlesh().Blocks {
		if distanceSquared := position.DistanceSquared(core); distanceSquared > 6*6 && distanceSquared < 8*8 {
			removals = append(removals, game.Command{Player: virusID, Op: game.OpRemove, Pos: position})
		}
	}
	m.Step(append(removals, game.Command{Player: virusID, Op: game.OpCancelJobs}))
	require.Less(t, m.Team(game.FactionVirus).VentCount, 3, "working roots after the cut")
	claimCount := m.Snapshot().Players[virusID-1].Stats.VentsClaimed
	stepUntil(t, m, 15*second, "the virus owns 3 vents again", newMinVentCountCondition(game.FactionVirus, 3))
	assert.Equal(t, claimCount, m.Snapshot().Players[virusID-1].Stats.VentsClaimed, "roots were rebuilt, not reconnected")
}

func TestHumanCutsTendrils(t *testing.T) {
	m := start1v1Match(t, 1, newBalancedTeam(30), newBalancedTeam(10), "")
	stepUntil(t, m, 400*second, "one cut has disconnected 10 blocks", func(view *game.View) bool {
		return view.FindPlayer(humanID).Stats.LongestCut >= 10
	})
}

func TestBotBeatsLowerLevelOrIdleOpponent(t *testing.T) {
	for name, testCase := range map[string]struct {
		human, virus   selfplay.TeamConfig
		expectedWinner rules.Side
	}{
		"level 30 human against level 1": {newBalancedTeam(30), newBalancedTeam(1), rules.Human},
		"level 30 virus against level 1": {newBalancedTeam(1), newBalancedTeam(30), rules.Virus},
		"level 1 human against idle":     {newBalancedTeam(1), newIdleTeam(), rules.Human},
		"level 1 virus against idle":     {newIdleTeam(), newBalancedTeam(1), rules.Virus},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			outcome := start1v1Match(t, 1, testCase.human, testCase.virus, "").PlayToEnd()
			assert.Equal(t, string(testCase.expectedWinner), outcome.Winner, "after %d s", outcome.DurationSeconds)
		})
	}
}

func TestLevelZeroDigsAndGrowsWithoutClaimsOrDamage(t *testing.T) {
	m := start1v1Match(t, 1, newBalancedTeam(0), newBalancedTeam(0), "")
	stepUntil(t, m, 301*second, "300 s have elapsed", func(view *game.View) bool { return view.Tick >= 300*second })
	view := m.Snapshot().NewSpectatorView()
	assert.GreaterOrEqual(t, view.FindPlayer(humanID).Stats.BlocksDug, 20, "blocks dug")
	grownCount := view.FindPlayer(virusID).Stats.BlocksGrown
	assert.GreaterOrEqual(t, grownCount, 30, "blocks grown")
	assert.LessOrEqual(t, grownCount, 150, "blocks grown")
	topFleshRow := view.Map.Height
	for position := range m.View(game.FactionVirus).WorkingFlesh().Blocks {
		topFleshRow = min(topFleshRow, position.Y)
	}
	assert.LessOrEqual(t, topFleshRow, view.Vents[0].Pos.Y, "top row of flesh")
	for i, team := range view.Teams {
		assert.Zero(t, team.VentCount, "vents of team %d", i)
		assert.GreaterOrEqual(t, team.Life, team.MaxLife, "life of team %d", i)
	}
}

func TestCBORRoundTripPreservesBehaviour(t *testing.T) {
	team := newBalancedTeam(25)
	config := selfplay.TeamMatchConfig{Rules: rules.LoadDefault(), TeamSize: 2, Human: team, Virus: team}
	reference := config.StartMatch(1)
	restored := config.StartMatch(1)
	for reference.Tick < 330*second && !reference.IsOver() {
		reference.RunTick()
		restored.RunTick()
		if restored.Tick%53 != 0 {
			continue
		}
		data, err := cbor.Marshal(restored.Bots)
		require.NoError(t, err)
		restored.Bots = nil
		require.NoError(t, cbor.Unmarshal(data, &restored.Bots))
	}
	assert.Equal(t, reference.ComputeHash(), restored.ComputeHash())
}

func TestBothSidesClaimVentsInSandbox(t *testing.T) {
	state := sim.New(sim.Setup{
		Mode: game.ModeSandbox, Seed: 1, Rules: rules.LoadDefault(),
		Players: []game.PlayerInfo{{Side: rules.Human}, {Side: rules.Virus}},
	})
	m := selfplay.NewMatch(state, bot.New(humanID, 20, 1), bot.New(virusID, 20, 2))
	stepUntil(t, m, 180*second, "each player has claimed a vent", func(view *game.View) bool {
		return view.FindPlayer(humanID).Stats.VentsClaimed > 0 && view.FindPlayer(virusID).Stats.VentsClaimed > 0
	})
}

func TestGeneratedNamesAreUniqueAndAtMostTenBytes(t *testing.T) {
	var previousNames []string
	for index := range 100 {
		name := bot.GenerateName(index)
		assert.NotContains(t, previousNames, name, "index %d", index)
		assert.LessOrEqual(t, len(name), 10, "length of %q", name)
		previousNames = append(previousNames, name)
	}
}
