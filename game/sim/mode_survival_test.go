package sim

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

const duelLayout = `
	........................................
	........................................
	........................................
	........................................
	........................................
	........................................
	....h.......h.......................h...
	########################################
	########################################
	########################################
	########################################`

// newDuelScenario returns a survival match on duelLayout, without crates or a shrinking ring, and its first two
// players, who face each other.
func newDuelScenario(t *testing.T, overrides ...string) (sc *scenario, first, enemy *simPlayer) {
	const staticRules = "survival = { crates = 0, crate_every = 7200, closes = 7000, closed = 7200, wobble = 0 }\n" +
		"human.immunity = 0"
	r := mustOverrideRules(loadPinnedRules(), append(overrides, staticRules)...)
	sc = newEmptyScenario(t, r, game.ModeSurvival, duelLayout)
	sc.SpawnPositions = sc.marks['h']
	sc.Ring.Centre = sc.findMark('h').Centre()
	for range sc.SpawnPositions {
		sc.createPlayer(game.PlayerInfo{})
	}
	sc.updateEndOfTickState()
	sc.runTicks(2)
	return sc, sc.Players[0], sc.Players[1]
}

// grantPickup makes p collect a pickup of the definition name, and returns that definition.
func (sc *scenario) grantPickup(p *simPlayer, name string) *rules.EntityDef {
	sc.createEntity(sc.rules.Entities[name], damageSource{}, p.Pos)
	sc.stepAndCheckInvariants()
	return sc.rules.Entities[name]
}

func TestEveryWeaponDealsDamageAndUsesAmmo(t *testing.T) {
	for slot, name := range []string{"pistol", "rapid_gun", "launcher", "homing", "mines", "grenades", "stunner"} {
		t.Run(name, func(t *testing.T) {
			sc, first, enemy := newDuelScenario(t, "things.survivor.hp = 9000")
			selectWeapon := game.Command{Op: game.OpSelectWeapon, Index: uint8(slot)}
			if slot > 0 {
				sc.requireRejected(first, selectWeapon, game.RejectNeedsAmmo)
				sc.grantPickup(first, name)
			}
			sc.requireAccepted(first, selectWeapon)
			sc.requireAccepted(first, game.Command{Op: game.OpFireAtNearest})
			if name == "mines" {
				sc.runTicks(2 * second)
				assert.Len(t, sc.findEntitiesByName("mine"), 1, "deployed mines")
				sc.requireAccepted(enemy, game.Command{Op: game.OpRun, Direction: -1})
			}
			sc.stepUntil(2*second, "the enemy is damaged", newDamagedCondition(sc.findBody(enemy)))
			assert.Equal(t, sc.findBody(first).MaxHP, sc.findBody(first).HP, "shooter's HP")
			sc.requireAccepted(first, game.Command{Op: game.OpFire, Pos: world.Pos{X: 20}, DurationMs: 10000})
			sc.runTicks(10 * second)
			assert.Zero(t, first.WeaponIndex, "final weapon slot")
			assert.Equal(t, slot > 0, first.Weapons[slot].Ammo == 0, "ammunition is exhausted")
		})
	}
}

func TestCriticalHitAddsDamageAndEmitsEvent(t *testing.T) {
	for row, criticalHits := range map[int]int{6: 1, 5: 0} {
		sc, first, enemy := newDuelScenario(t)
		sc.requireAccepted(first, game.Command{Op: game.OpClick, Pos: world.Pos{X: 12, Y: row}})
		sc.stepUntil(second, "the enemy is damaged", newDamagedCondition(sc.findBody(enemy)))
		baseDamage := sc.rules.Entities["bullet"].Explosion.BodyDamage
		expected := rules.MultiplyByBoost(baseDamage, sc.rules.Survival.CritBoost*rules.Percent(criticalHits))
		assert.Equal(t, expected, sc.findBody(enemy).MaxHP-sc.findBody(enemy).HP, "damage")
		assert.Equal(t, criticalHits, first.Stats.CriticalHits)
		isCriticalHit := func(event game.Event) bool { return event.Type == game.EventCriticalHit }
		assert.Equal(t, criticalHits == 1, slices.ContainsFunc(sc.Events, isCriticalHit), "EventCriticalHit emitted")
	}
}

func TestStunBlocksInputAndRocketKnocksBack(t *testing.T) {
	sc, first, enemy := newDuelScenario(t)
	from := enemy.Pos
	sc.grantPickup(first, "stunner")
	sc.requireAccepted(first, game.Command{Op: game.OpFireAtNearest})
	sc.stepUntil(second, "the enemy is stunned", func() bool { return sc.findBody(enemy).HasFlag(game.FlagStunned) })
	sc.requireAccepted(enemy, game.Command{Op: game.OpRun, Direction: 1, DurationMs: 500})
	sc.requireAccepted(enemy, game.Command{Op: game.OpFireAtNearest})
	sc.runTicks(2 * second)
	assert.Equal(t, from, enemy.Pos, "position while stunned")
	assert.Zero(t, enemy.Weapons[0].FiredAt, "FiredAt while stunned")
	sc.grantPickup(first, "launcher")
	sc.requireAccepted(first, game.Command{Op: game.OpSelectWeapon, Direction: -1})
	sc.requireAccepted(first, game.Command{Op: game.OpFireAtNearest})
	sc.stepUntil(second, "the enemy is knocked back", func() bool { return enemy.Pos.X > from.X+world.One })
}

func TestHomingProjectileSteersToEnemy(t *testing.T) {
	sc, first, enemy := newDuelScenario(t)
	sc.grantPickup(first, "homing")
	sc.requireAccepted(first, game.Command{Op: game.OpFire, Pos: sc.findMark('h').Add(0, -5)})
	sc.stepUntil(2*second, "the enemy is damaged", newDamagedCondition(sc.findBody(enemy)))
}

func TestBonusesApplyAndExpire(t *testing.T) {
	sc, first, enemy := newDuelScenario(t)
	body := sc.findBody(first)
	body.HP = onePoint
	firstAid := sc.grantPickup(first, "first_aid").Gear
	assert.Equal(t, onePoint+firstAid.HealAmount, body.HP, "HP after first aid")
	sc.grantPickup(first, "relic")
	assert.Equal(t, body.MaxHP, body.HP, "HP after the relic")
	vest := sc.grantPickup(first, "vest").Gear
	sc.damageEntity(body, rules.MultiplyByBoost(10*onePoint, vest.Boost), enemy.asDamageSource())
	assert.Equal(t, 10*onePoint, body.MaxHP-body.HP, "damage with armour")
	boots := sc.grantPickup(first, "boots").Gear
	loader := sc.grantPickup(first, "loader").Gear
	sc.stepAndCheckInvariants(
		game.Command{Player: first.ID, Op: game.OpRun, Direction: -1},
		game.Command{Player: first.ID, Op: game.OpFire})
	assert.Equal(t, rules.MultiplyByBoost(sc.rules.Human.RunSpeed.Fixed(), boots.Boost), -body.Vel.X, "speed")
	expectedReload := rules.DivideByBoost(sc.rules.Entities["pistol"].Gear.ReloadDuration, loader.Boost)
	assert.Equal(t, expectedReload, first.Weapons[0].ReadyAt-sc.Tick, "reload time")
	assert.Equal(t, 4, first.Stats.Crates)
	assert.Equal(t, 1, first.Stats.Relics)
	sc.grantPickup(first, "last_gasp")
	sc.runTicks(max(vest.Duration, boots.Duration, loader.Duration))
	assert.Len(t, first.Bonuses, 1, "permanent bonuses")
	sc.findBody(sc.teleportPlayer(enemy, sc.findFootBlock(first).Add(3, 0))).HP = onePoint
	sc.destroyEntity(body, enemy.asDamageSource())
	sc.stepAndCheckInvariants()
	assert.Equal(t, []game.PlayerID{3, 2, 1}, sc.Result.Ranking)
	assert.Equal(t, sc.FactionOf(3), sc.Result.Winner, "winner")
}

func TestStealthHidesPlayerUntilFiring(t *testing.T) {
	sc, first, enemy := newDuelScenario(t)
	sc.grantPickup(first, "cloak")
	sc.grantPickup(first, "vest")
	assert.NoError(t, checkStealthAndSpectatorViews(sc.State))
	assert.NotNil(t, sc.View(first.Faction).FindEntity(first.BodyID), "body in its owner's View")
	sc.requireRejected(enemy, game.Command{Op: game.OpFireAtNearest}, game.RejectNoTarget)
	sc.destroyEntity(sc.findBody(sc.Players[2]), first.asDamageSource())
	sc.stepAndCheckInvariants()
	assert.Equal(t, enemy.ID, sc.Players[2].SpectatedPlayer, "spectated player")
	sc.requireAccepted(first, game.Command{Op: game.OpFireAtNearest})
	assert.NotNil(t, sc.View(enemy.Faction).FindEntity(first.BodyID), "body in the enemy's View after firing")
}

func TestRelicIsVisibleOnlyAtCloseRange(t *testing.T) {
	players := make([]game.PlayerInfo, 2)
	sc := newGeneratedScenario(t, Setup{Mode: game.ModeSurvival, Seed: 1, Rules: loadPinnedRules(), Players: players})
	relic := sc.findEntitiesByName("relic")[0]
	first := sc.Players[0]
	sc.teleportPlayer(first, world.Pos{X: relic.Pos.BlockPos().X, Y: sc.MapInfo.SurfaceRows[relic.Pos.BlockPos().X] - 1})
	sc.stepAndCheckInvariants()
	v := sc.View(first.Faction)
	assert.True(t, v.CanSee(relic.Pos.BlockPos()) && v.FindEntity(relic.ID) == nil, "in sight but hidden")
	sc.requireAccepted(first, game.Command{Op: game.OpMoveVertical, Direction: 1})
	sc.stepUntil(8*second, "the relic is visible", func() bool {
		return sc.View(first.Faction).FindEntity(relic.ID) != nil
	})
	sc.stepUntil(8*second, "the relic is collected", newDeadCondition(relic))
}

func TestSurvivalEndsBeforeTimeLimitWithPlayersUnderground(t *testing.T) {
	r := rules.LoadDefault()
	players := make([]game.PlayerInfo, 2)
	sc := newGeneratedScenario(t, Setup{Mode: game.ModeSurvival, Seed: 1, Rules: r, Players: players})
	sc.teleportPlayer(sc.Players[0], sc.Ring.Centre.BlockPos().Add(0, -1))
	sc.requireAccepted(sc.Players[0], game.Command{Op: game.OpMoveVertical, Direction: 1, DurationMs: 1500})
	sc.requireAccepted(sc.Players[1], game.Command{Op: game.OpMoveVertical, Direction: 1})
	sc.stepUntil(min(r.Survival.TimeLimit-second, 5*60*second), "the match ends before the time limit", sc.IsOver)
	assert.Equal(t, game.PlayerID(1), sc.Result.Ranking[0], "winner, who is nearer to the centre")
}

// checkStealthAndSpectatorViews returns an error if a View reveals a stealthed enemy, or shows a spectator an entity
// that the spectated player cannot see.
func checkStealthAndSpectatorViews(s *State) error {
	for _, viewer := range s.Players {
		v := s.View(viewer.Faction)
		for _, p := range s.Players {
			if p == viewer || s.findBonusGear(p, rules.BonusStealth) == nil || s.IsOver() {
				continue
			}
			for event := range v.Events {
				if !event.IsPublic && (event.Player == p.ID || event.Victim == p.ID) {
					return fmt.Errorf("player %d receives a stealthed enemy's event %+v", viewer.ID, event)
				}
			}
			if v.FindEntity(p.BodyID) != nil || v.FindPlayer(p.ID).Pos != (world.Vec{}) ||
				viewer.IsEliminated && viewer.SpectatedPlayer == p.ID {
				return fmt.Errorf("player %d sees the stealthed player %d", viewer.ID, p.ID)
			}
		}
		for e := range v.Entities {
			if !viewer.IsEliminated || e.Owner == viewer.ID {
				continue
			}
			if viewer.SpectatedPlayer == 0 || s.View(s.FactionOf(viewer.SpectatedPlayer)).FindEntity(e.ID) == nil {
				return fmt.Errorf("spectator %d sees %+v, which the spectated player does not", viewer.ID, e)
			}
		}
	}
	return nil
}

// shotValidator checks each new projectile against the ammunition that its owner collected and the minimum reload time.
type shotValidator struct {
	lastCheckedID game.EntityID
	remainingAmmo map[string]int
	lastFiredAt   map[string]game.Ticks
}

func (v *shotValidator) checkNewShots(s *State) error {
	if v.remainingAmmo == nil {
		v.remainingAmmo = map[string]int{}
		v.lastFiredAt = map[string]game.Ticks{}
	}
	for _, event := range s.Events {
		def := s.rules.EntityDef(event.DefID)
		if event.Tick == s.Tick && event.Type == game.EventPickup && def.Gear.IsWeapon() {
			v.remainingAmmo[fmt.Sprint(event.Player, def.Gear.Projectile.Name)] += int(def.Gear.Ammo)
		}
	}
	for _, e := range s.Entities {
		if e.ID <= v.lastCheckedID || e.def.Role != rules.RoleProjectile {
			continue
		}
		owner := s.findPlayer(e.Owner)
		key := fmt.Sprint(e.Owner, e.def.Name)
		for _, w := range owner.Weapons {
			if gear := s.rules.EntityDef(w.DefID).Gear; gear.Projectile.EntityDef == e.def {
				minReload := rules.DivideByBoost(gear.ReloadDuration, s.rules.Entities["loader"].Gear.Boost)
				isEarly := v.lastFiredAt[key] > owner.Stats.StartedAt && s.Tick < v.lastFiredAt[key]+minReload
				v.remainingAmmo[key]--
				if isEarly || gear.Ammo > 0 && v.remainingAmmo[key] < 0 {
					return fmt.Errorf("player %d fired an invalid %s: before reload=%v, remaining ammunition=%d",
						e.Owner, e.def.Name, isEarly, v.remainingAmmo[key])
				}
				v.lastFiredAt[key] = s.Tick
			}
		}
	}
	v.lastCheckedID = s.LastEntityID
	return nil
}

func TestRandomSurvivalKeepsInvariants(t *testing.T) {
	r := mustOverrideRules(loadPinnedRules(),
		"survival = { width = 64, width_a_player = 0, crates = 8, crate_every = 0.3, closed = 60 }")
	stealthTickCount := 0
	for seed := range uint64(*seedCount) {
		var validator shotValidator
		setup := Setup{Mode: game.ModeSurvival, Seed: seed, Rules: r, Players: make([]game.PlayerInfo, 2+seed%5)}
		s, err := runRandomMatch(setup, 5*60*second, func(s *State) error {
			if err := validator.checkNewShots(s); err != nil || !s.isPeriodicTick(5, 0) {
				return err
			}
			if slices.ContainsFunc(s.Players, func(p *simPlayer) bool { return s.findBonusGear(p, rules.BonusStealth) != nil }) {
				stealthTickCount++
			}
			return checkStealthAndSpectatorViews(s)
		})
		if err != nil || !s.IsOver() || len(s.Result.Ranking) != len(s.Players) {
			t.Errorf("seed %d: result %+v, error %v", seed, s.Result, err)
		}
	}
	assert.Positive(t, stealthTickCount, "ticks tested with a stealthed player")
}
