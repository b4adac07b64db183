package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
)

func TestMapSizeAndLifeScaleWithTeamSize(t *testing.T) {
	for _, c := range []struct{ humans, viruses, width, vents int }{{1, 1, 128, 3}, {2, 4, 200, 5}, {8, 8, 296, 7}} {
		s := New(Setup{Mode: game.ModeInfection, Rules: loadPinnedRules(), Players: newTeamPlayers(c.humans, c.viruses)})
		assert.Equal(t, c.width, s.Map.Width, "width")
		assert.Len(t, s.Vents, c.vents, "vents")
		assert.Equal(t, 2000*onePoint*game.Amount(c.viruses), s.Team(game.FactionHumans).Life, "Lander's HP")
		assert.Equal(t, 2000*onePoint*game.Amount(c.humans), s.Team(game.FactionVirus).Life, "cores' HP")
	}
}

func TestHomeIsDefendedByTruceShieldAndPulse(t *testing.T) {
	sc := newScenario(t, surfaceLayout, "clock.truce = 1")
	lander := sc.findLander()
	sc.damageEntity(lander, 400*onePoint, sc.virus.asDamageSource())
	assert.Equal(t, 2300*onePoint, lander.HP+lander.Shield, "HP plus shield during the truce")
	sc.requireRejected(sc.human, game.Command{Op: game.OpFire, Pos: sc.findMark('C')}, game.RejectCoreProtected)
	sc.runTicks(second)
	sc.damageEntity(lander, 400*onePoint, sc.virus.asDamageSource())
	assert.Equal(t, 1900*onePoint, lander.HP, "HP after the truce")
	assert.Equal(t, lander.DefID, sc.View(game.FactionHumans).Alert.DefID, "alert")
	delay := sc.stepUntil(11*second, "the shield regenerates", func() bool { return lander.Shield > 0 })
	assert.Equal(t, 10*second, delay, "delay before the shield regenerates")
	sc.runTicks(3 * second)
	assert.Equal(t, 300*onePoint, lander.Shield, "shield")
	assert.Equal(t, 1900*onePoint, lander.HP, "HP")
	crawler := sc.spawnEntity(sc.virus, "crawler", sc.findMark('L').Add(4, 0))
	sc.stepUntil(4*second, "two pulses kill the crawler", newDeadCondition(crawler))
}

func TestDeathsIncreaseRespawnDelayAndDamageLander(t *testing.T) {
	sc := newScenario(t, surfaceLayout)
	for i, expectedSeconds := range []game.Ticks{6, 8, 10, 12, 12} {
		sc.destroyEntity(sc.findBody(sc.human), sc.virus.asDamageSource())
		sc.requireRejected(sc.human, game.Command{Op: game.OpDig}, game.RejectRespawning)
		delay := sc.stepUntil(13*second, "the human respawns", func() bool { return sc.human.BodyID != 0 })
		assert.Equal(t, expectedSeconds*second-1, delay, "respawn delay")
		assert.Equal(t, game.Amount(1900-100*i)*onePoint, sc.findLander().HP, "Lander's HP")
	}
	sc.findLander().HP = 250 * onePoint
	sc.destroyEntity(sc.findBody(sc.human), damageSource{})
	assert.Equal(t, 200*onePoint, sc.findLander().HP, "Lander's minimum HP")
}

func TestFiringEndsRespawnImmunity(t *testing.T) {
	sc := newScenario(t, surfaceLayout, "things.crawler.hp = 1000")
	sc.destroyEntity(sc.findBody(sc.human), damageSource{})
	sc.human.AutoBeam = true
	sc.spawnEntity(sc.virus, "crawler", sc.findMark('L').Add(4, 0))
	sc.stepUntil(7*second, "the human respawns", func() bool { return sc.human.BodyID != 0 })
	body := sc.findBody(sc.human)
	sc.runTicks(2 * second)
	assert.True(t, body.HasFlag(game.FlagImmune) && body.HP == body.MaxHP, "immune")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpFire})
	assert.False(t, body.HasFlag(game.FlagImmune), "immune after firing")
}

func TestDrainTriggersComebackBonusAndEndsMatch(t *testing.T) {
	sc := newScenario(t, surfaceLayout, "clock.drain = 1")
	sc.spawnEntity(sc.human, "drill", sc.findMark('V'))
	sc.virus.Resources.Energy = 0
	elapsed := sc.stepUntil(60*second, "the virus has the comeback bonus", func() bool {
		return sc.Team(game.FactionVirus).HasComebackBonus
	})
	assertNear(t, 51*second, elapsed, second/3, "time to drain 20% at 0.4% per second")
	sc.runTicks(2 * second)
	assert.Equal(t, 3*onePoint, sc.virus.Resources.Energy, "comeback energy")
	sc.stepUntil(201*second, "the match is over", sc.IsOver)
	assert.Equal(t, game.FactionHumans, sc.Result.Winner, "winner")
	assert.Equal(t, game.EndByDrain, sc.Result.EndReason, "end reason")
}

func TestCollapseEndsMatchAtDeadline(t *testing.T) {
	for _, winner := range []game.Faction{game.FactionNeutral, game.FactionHumans} {
		sc := newScenario(t, surfaceLayout, "clock = { collapse = 2, collapse_time = 7 }")
		if winner == game.FactionHumans {
			sc.spawnEntity(sc.human, "drill", sc.findMark('V'))
		}
		sc.runTicks(3 * second)
		assert.Zero(t, sc.Team(game.FactionVirus).Shield, "shield")
		sc.stepUntil(7*second, "the match is over", sc.IsOver)
		assert.Equal(t, 9*second, sc.Tick, "final tick")
		assert.Equal(t, winner, sc.Result.Winner, "winner")
		assert.Equal(t, game.EndByCollapse, sc.Result.EndReason, "end reason")
	}
}

func TestConcessionRequiresMajorityOfNonBots(t *testing.T) {
	players := newTeamPlayers(3, 1)
	players[2].IsBot = true
	r := mustOverrideRules(loadPinnedRules(), "clock.concede = 1")
	sc := newGeneratedScenario(t, Setup{Mode: game.ModeInfection, Seed: 7, Rules: r, Players: players})
	vote := game.Command{Op: game.OpConcede, On: true}
	sc.requireRejected(sc.Players[0], vote, game.RejectCannotConcede)
	sc.runTicks(second)
	sc.requireAccepted(sc.Players[0], vote)
	assert.Equal(t, game.ConcessionTally{VoteCount: 1, VoterCount: 2}, sc.View(game.FactionHumans).CountConcessionVotes())
	assert.False(t, sc.IsOver(), "over with half of the votes")
	sc.requireAccepted(sc.Players[1], vote)
	assert.Equal(t, game.FactionVirus, sc.Result.Winner, "winner")
	assert.Equal(t, uint64(7), sc.Result.Seed, "seed")
}
