package sim

import (
	"fmt"
	"testing"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// benchmarkTicks measures a Step and both Views, over the first 10 s of an 8v8 match that setUp has populated.
func benchmarkTicks(b *testing.B, setUp func(s *State), beforeTick func(s *State)) {
	var s *State
	for b.Loop() {
		if s == nil || s.Tick > 10*second {
			b.StopTimer()
			s = New(Setup{Mode: game.ModeInfection, Seed: 9, Rules: rules.LoadDefault(), Players: newTeamPlayers(8, 8)})
			setUp(s)
			b.StartTimer()
		}
		beforeTick(s)
		s.Step(nil)
		s.View(game.FactionHumans)
		s.View(game.FactionVirus)
	}
}

// BenchmarkUnits measures ticks in which drones and crawlers with very high HP fight along the whole surface.
func BenchmarkUnits(b *testing.B) {
	for _, unitCount := range []int{24, 240} {
		b.Run(fmt.Sprint(unitCount), func(b *testing.B) {
			benchmarkTicks(b, func(s *State) {
				for i := range unitCount {
					p := s.Players[i%2*8+i/2%8]
					x := 10 + i/2*2*(s.Map.Width-30)/unitCount + i%2*9
					p.RallyFlag = world.Pos{X: s.Map.Width / 2, Y: s.MapInfo.LanderPos.Y}
					p.HasRallyFlag = true
					def := s.rules.Entities[[]string{"drone", "crawler"}[i%2]]
					e := s.createEntity(def, p.asDamageSource(), world.Pos{X: x, Y: s.MapInfo.SurfaceRows[x] - 1}.Centre())
					e.HP = 1 << 29
				}
			}, func(*State) {})
		})
	}
}

// BenchmarkFlesh measures ticks that each change one block of a large flesh network.
func BenchmarkFlesh(b *testing.B) {
	for _, blockCount := range []int{400, 4000} {
		b.Run(fmt.Sprint(blockCount), func(b *testing.B) {
			var tip world.Pos
			flesh := world.Block{Kind: world.Flesh, Owner: 9}
			benchmarkTicks(b, func(s *State) {
				for i := range blockCount {
					tip = world.Pos{X: 1 + i%(s.Map.Width-2), Y: s.CorePositions[0].Y - i/(s.Map.Width-2)}
					if !s.Map.HasKindAt(tip, world.LivingKinds) {
						s.setBlock(tip, flesh)
					}
				}
			}, func(s *State) { s.setBlock(tip, []world.Block{flesh, {Kind: world.Air}}[s.Tick%2]) })
		})
	}
}
