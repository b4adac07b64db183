package sim

import (
	"fmt"
	"hash/fnv"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// isVisibleByBruteForce reports whether f can see pos, from the distances to all of f's entities and flesh.
func isVisibleByBruteForce(s *State, f game.Faction, pos world.Pos) bool {
	isWithin := func(from world.Pos, r rules.Length) bool {
		return from.DistanceSquared(pos) <= r.ToBlocks()*r.ToBlocks()
	}
	for _, e := range s.Entities {
		if e.Faction == f && e.def.Role != rules.RoleProjectile &&
			isWithin(e.Pos.BlockPos(), max(e.def.SightRadius, s.rules.Sight.Radius)) {
			return true
		}
	}
	for flesh := range s.network.flesh.Blocks {
		if f == game.FactionVirus && isWithin(flesh, s.rules.Sight.Radius) {
			return true
		}
	}
	return false
}

// checkViewFiltering returns an error if v exposes anything out of sight or omits anything in sight. It compares v with
// s, and with before, the View of the previous tick.
func checkViewFiltering(s *State, before, v *game.View) error {
	for i, chunk := range v.Map.Chunks() {
		for blockIndex, b := range chunk {
			pos := world.PosFromChunk(world.Pos{X: i % v.Map.SizeInChunks().X, Y: i / v.Map.SizeInChunks().X}, blockIndex)
			isVisible := v.CanSee(pos)
			remembered := before.Map.At(pos)
			wasOwnFlesh := v.Faction == game.FactionVirus && world.LivingKinds.Has(remembered.Kind)
			isSampled := (pos.X*31+pos.Y+int(s.Tick))%499 == 0 // brute force is too slow for every block
			if isVisible && b != s.Map.At(pos) || !isVisible && b != remembered && !wasOwnFlesh ||
				isSampled && isVisible != isVisibleByBruteForce(s, v.Faction, pos) {
				return fmt.Errorf("faction %d has the wrong block %v or visibility %v at %v", v.Faction, b, isVisible, pos)
			}
		}
	}
	for _, e := range s.Entities {
		mustBeVisible := e.Faction == v.Faction || v.CanSee(e.Pos.BlockPos()) ||
			e.def.Role == rules.RoleHome && (e.Faction == game.FactionHumans || s.CoresRevealed)
		isListed := v.FindEntity(e.ID) != nil
		if mustBeVisible && !isListed || isListed && !mustBeVisible &&
			(!e.def.IsStationary() || !slices.ContainsFunc(slices.Collect(e.Box().Blocks), v.CanSee)) {
			return fmt.Errorf("faction %d has the wrong visibility %v for %s %d", v.Faction, isListed, e.def.Name, e.ID)
		}
	}
	for event := range v.Events {
		hasAudience := event.Audience != game.FactionNeutral
		isAddressed := event.Audience == v.Faction ||
			!hasAudience && event.Victim != 0 && s.FactionOf(event.Victim) == v.Faction
		if event.IsPublic && event.Pos != (world.Vec{}) ||
			!event.IsPublic && !isAddressed && (hasAudience || !v.CanSee(event.Pos.BlockPos())) {
			return fmt.Errorf("faction %d receives the hidden event %+v", v.Faction, event)
		}
	}
	for p := range v.Players {
		hasPrivateState := p.Pos != world.Vec{} || p.Resources != rules.Resources{} || p.Jobs != nil
		if p.Faction != v.Faction && !v.IsOver() && hasPrivateState {
			return fmt.Errorf("faction %d sees an enemy's private state: %+v", v.Faction, p)
		}
	}
	return nil
}

func TestViewContainsExactlyVisibleState(t *testing.T) {
	r := mustOverrideRules(loadPinnedRules(), smallMapRules, "sight.radius = 6")
	for seed := range uint64(2) {
		var last [2]*game.View
		setup := Setup{Mode: game.ModeInfection, Seed: seed, Rules: r, Players: newTeamPlayers(2, 2)}
		_, err := runRandomMatch(setup, 35*second, func(s *State) error {
			for i, before := range last {
				last[i] = s.View(game.Faction(i + 1))
				if before != nil && s.isPeriodicTick(3, 0) {
					if err := checkViewFiltering(s, before, last[i]); err != nil {
						return err
					}
				}
			}
			return nil
		})
		assert.NoError(t, err)
	}
}

func TestDeathOutOfSightIsVisibleToOwnFaction(t *testing.T) {
	sc := newScenario(t, surfaceLayout)
	sc.destroyEntity(sc.findBody(sc.teleportPlayer(sc.human, sc.findMark('c'))), damageSource{})
	sc.stepAndCheckInvariants()
	events := slices.Collect(sc.View(game.FactionHumans).Events)
	isDestruction := func(event *game.Event) bool { return event.Type == game.EventEntityDestroyed }
	assert.True(t, slices.ContainsFunc(events, isDestruction), "the humans receive EventEntityDestroyed")
}

// publishedView holds a View and the data that it shares with the simulation.
type publishedView struct {
	view     *game.View
	snapshot *game.Snapshot
	sight    *world.Mask
}

func (p publishedView) computeHash() uint64 {
	h := fnv.New64()
	fmt.Fprint(h, *p.view.Status, p.sight, p.view.WorkingFlesh())
	fmt.Fprint(h, p.snapshot.Entities, p.snapshot.Events, p.snapshot.Players)
	for _, chunk := range slices.Concat(p.view.Map.Chunks(), p.snapshot.Map.Chunks()) {
		fmt.Fprint(h, *chunk)
	}
	return h.Sum64()
}

func TestPublishedViewIsImmutable(t *testing.T) {
	published := map[publishedView]uint64{}
	r := mustOverrideRules(loadPinnedRules(), smallMapRules)
	setup := Setup{Mode: game.ModeInfection, Seed: 3, Rules: r, Players: newTeamPlayers(3, 3)}
	_, err := runRandomMatch(setup, 40*second, func(s *State) error {
		if v := s.View(game.Faction(1 + s.Tick%2)); s.isPeriodicTick(29, 0) {
			p := publishedView{v, s.Snapshot(), s.Factions[v.Faction-1].sight}
			published[p] = p.computeHash()
		}
		return nil
	})
	assert.NoError(t, err)
	for p, expected := range published {
		assert.Equal(t, expected, p.computeHash(), "hash of the View of tick %d", p.view.Tick)
	}
}
