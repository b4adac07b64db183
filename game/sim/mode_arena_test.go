package sim

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

const emptyArenaRules = "arena = { nutrients = [0, 0, 0], fade = 0, shelter = 0 }\nsurvival.wobble = 0"

// newArenaScenario returns an arena without nutrients, and its two players, whose cells are ten blocks apart.
func newArenaScenario(t *testing.T, overrides ...string) (sc *scenario, first, enemy *simPlayer) {
	r := mustOverrideRules(mustOverrideRules(loadPinnedRules(), emptyArenaRules), overrides...)
	sc = newGeneratedScenario(t, Setup{Mode: game.ModeArena, Rules: r, Players: make([]game.PlayerInfo, 2)})
	for i, p := range sc.Players {
		sc.findBody(p).Pos = sc.Ring.Centre.BlockPos().Add(10*i, 0).Centre()
	}
	sc.stepAndCheckInvariants()
	return sc, sc.Players[0], sc.Players[1]
}

func TestEatingAddsMassAndNutrientsRegrow(t *testing.T) {
	sc, first, _ := newArenaScenario(t)
	mass := first.Mass
	size := sc.findBody(first).HalfSize.X
	for layer, gain := range sc.rules.Arena.NutrientMass {
		sc.NutrientLayers[layer].setNutrient(first.Pos.BlockPos().Add(0, 2+layer), true)
		mass += int(gain)
	}
	before := sc.View(first.Faction)
	sc.requireAccepted(first, game.Command{Op: game.OpMoveVertical, Direction: 1})
	sc.runTicks(second)
	assert.Equal(t, mass, first.Mass, "mass")
	assert.Greater(t, sc.findBody(first).HalfSize.X, size, "size after eating")
	assert.Equal(t, game.LeaderboardEntry{Player: first.ID, Mass: mass}, sc.Leaderboard[0], "first leaderboard entry")
	assert.Len(t, listNutrients(before), 3, "nutrients in an earlier View")
	sc.runTicks(20 * second)
	distance := first.Pos.Sub(sc.Ring.Centre).Len()
	assertNear(t, sc.Ring.Radius-world.One, distance, world.One/4, "distance from the centre at the wall")

	sc, first, _ = newArenaScenario(t, "arena.nutrients = [300, 30, 3]")
	for _, pos := range listNutrients(sc.Snapshot().NewSpectatorView())[:100] {
		if sc.NutrientLayers[0].Mask.Has(pos) {
			sc.NutrientLayers[0].setNutrient(pos, false)
		}
	}
	sc.runTicks(sc.rules.Arena.RegrowDuration)
	assert.Len(t, listNutrients(sc.Snapshot().NewSpectatorView()), 333, "nutrients after regrowth")
	v := sc.View(first.Faction)
	for _, pos := range listNutrients(v) {
		assert.True(t, v.CanSee(pos), "nutrient is in sight")
	}
}

func listNutrients(v *game.View) (positions []world.Pos) {
	wholeMap := world.Box{Max: world.Pos{X: v.Map.Width, Y: v.Map.Height}.TopLeft()}
	v.ForEachNutrient(wholeMap, func(pos world.Pos, _ int) { positions = append(positions, pos) })
	return positions
}

func TestArenaShotCostsMassAndHitTransfersMass(t *testing.T) {
	sc, first, enemy := newArenaScenario(t)
	arena := &sc.rules.Arena
	sc.addMassAndResize(enemy, sc.findBody(enemy), 470)
	sc.requireAccepted(first, game.Command{Op: game.OpFireAtNearest})
	assert.Equal(t, 30-int(arena.ShotBaseCost), first.Mass, "mass after firing")
	sc.runTicks(second)
	transfer := int(arena.HitBaseMass) + rules.ApplyPercent(500, arena.HitMassPercent)
	assert.Equal(t, 30-int(arena.ShotBaseCost)+transfer, first.Mass, "shooter's mass")
	assert.Equal(t, 500-transfer, enemy.Mass, "victim's mass")
	first.Mass = int(arena.MinMass)
	sc.requireRejected(first, game.Command{Op: game.OpFireAtNearest}, game.RejectNeedsMass)
}

func TestArenaRejoinStartsNewRunAfterDelay(t *testing.T) {
	sc, first, enemy := newArenaScenario(t, "arena.shelter = 3")
	sc.requireRejected(first, game.Command{Op: game.OpFireAtNearest}, game.RejectNoTarget)
	sc.requireAccepted(first, game.Command{Op: game.OpFire, Pos: enemy.Pos.BlockPos()})
	sc.runTicks(3 * second)
	assert.Equal(t, 30, enemy.Mass, "mass of an immune cell")
	sc.requireAccepted(first, game.Command{Op: game.OpFireAtNearest, DurationMs: 9000})
	sc.stepUntil(5*second, "the enemy is eliminated", func() bool { return enemy.IsEliminated })
	expected := game.Stats{Deaths: 1, PeakMass: 30, Rank: 2, BestRank: 1, EndedAt: sc.Tick, EliminatedBy: first.ID}
	assert.Equal(t, expected, enemy.Stats)
	sc.requireAccepted(enemy, game.Command{Op: game.OpRejoin})
	assert.True(t, enemy.IsEliminated, "eliminated after an early OpRejoin")
	assert.Equal(t, first.ID, enemy.SpectatedPlayer, "spectated player")
	sc.runTicks(game.RejoinDelay)
	sc.requireAccepted(enemy, game.Command{Op: game.OpRejoin})
	assert.Equal(t, 30, enemy.Mass, "mass in the new run")
	assert.Zero(t, enemy.Stats.Deaths, "deaths in the new run")
	assert.Equal(t, 2, sc.AliveCount)
	assert.False(t, enemy.Pos.IsWithin(first.Pos, 20*world.One), "new cell is near the other cell")
}

func TestRandomArenaConservesMassAndKeepsInvariants(t *testing.T) {
	r := mustOverrideRules(loadPinnedRules(), emptyArenaRules,
		"arena = { radius = 16, shot_cost = 0, shot_share = 0, least_mass = 1 }")
	hitCount := 0
	for seed := range uint64(*seedCount) {
		var validator shotValidator
		var last *game.Snapshot
		setup := Setup{Mode: game.ModeArena, Seed: seed, Rules: r, Players: make([]game.PlayerInfo, 8)}
		_, err := runRandomMatch(setup, 30*second, func(s *State) error {
			before := last
			massChange := 0
			last = s.Snapshot()
			if before == nil || len(before.Players) != len(s.Players) {
				return nil
			}
			for i, p := range s.Players {
				previous := before.Players[i]
				if p.PlayerInfo != previous.PlayerInfo || p.Stats.StartedAt != previous.Stats.StartedAt ||
					p.HasLeft != previous.HasLeft { // skip the mass check, because a player who joins or leaves changes the total mass
					return validator.checkNewShots(s)
				}
				massChange += p.Mass - previous.Mass
				hitCount += world.Sign(p.Stats.MassTaken - previous.Stats.MassTaken)
			}
			if massChange != 0 {
				return fmt.Errorf("total mass changed by %d, expected 0", massChange)
			}
			if err := validator.checkNewShots(s); err != nil || !s.isPeriodicTick(5, 0) {
				return err
			}
			return checkStealthAndSpectatorViews(s)
		})
		assert.NoError(t, err)
	}
	assert.Greater(t, hitCount, 50, "hits tested")
}

// BenchmarkArena measures a Step and every player's View with 30 players, 3,000 nutrients and 200 projectiles, and at
// ten times that scale.
func BenchmarkArena(b *testing.B) {
	const rulesFormat = "arena = { radius = %d, nutrients = [%[2]d, %[2]d, %[2]d], nutrient_mass = [1, 1, 1], " +
		"start_mass = 200, shot_cost = 0, shot_share = 0, bite = 0, bite_share = 1, fade = 5 }\n" +
		"things.spout.gear.reload = 0.1"
	for _, size := range []struct{ scale, radius int }{{1, 88}, {10, 278}} {
		b.Run(fmt.Sprint("x", size.scale), func(b *testing.B) {
			r := mustOverrideRules(loadPinnedRules(), fmt.Sprintf(rulesFormat, size.radius, 1000*size.scale))
			s := New(Setup{Mode: game.ModeArena, Rules: r, Players: make([]game.PlayerInfo, 30*size.scale)})
			rng := world.Rand(1)
			var commands []game.Command
			projectileCount := 0
			for b.Loop() {
				commands = commands[:0]
				for _, p := range s.Players {
					if s.isPeriodicTick(second/2, int(p.ID)) {
						pos := p.Pos.BlockPos().Add(rng.IntBetween(-9, 9), rng.IntBetween(-9, 9))
						moveOp := game.OpRun + game.Op(rng.IntN(2))
						commands = append(commands,
							game.Command{Player: p.ID, Op: game.OpFire, Pos: pos, DurationMs: 600},
							game.Command{Player: p.ID, Op: moveOp, Direction: int8(rng.IntBetween(-1, 1))})
					}
				}
				s.Step(commands)
				for _, p := range s.Players {
					benchmarkView = s.View(p.Faction)
				}
				projectileCount += len(s.Entities) - s.AliveCount
			}
			b.ReportMetric(float64(projectileCount)/float64(b.N), "shots")
		})
	}
}

// benchmarkView keeps the benchmark's Views from being optimised away.
var benchmarkView *game.View
