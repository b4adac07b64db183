// Package sim is the authoritative simulation of a match: a State, and a Step that applies game.Commands to it.
//
// It is deterministic: it uses only integers and the random generator in the state, and has no clock, goroutine, I/O
// or dependence on map order. So a seed and a list of commands produce the same state on every CPU.
//
// All systems share the State. Their files are grouped by prefix:
//
//	state, command   the State, the order of a tick, and command dispatch
//	checkpoint       saving, loading and hashing
//	mode             each mode's hooks
//	move             input, walking, cameras and respawning
//	combat           aiming, weapons, projectiles, damage, auras and abilities
//	build            jobs, resources and homes
//	unit             units, their routes and their spawners
//	flesh            the virus's connectivity and tendrils
//	visibility       each faction's sight and known map
package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// Setup holds the parameters that, with the commands, determine a match.
type Setup struct {
	Mode    game.Mode
	Seed    uint64
	Rules   *rules.Rules
	Players []game.PlayerInfo // the initial players, who get the IDs 1, 2, … in order
}

// State is one running match. It is not safe for concurrent use.
type State struct {
	persistentState
	derivedState
}

// persistentState is the part of a State that a checkpoint stores and Hash covers.
type persistentState struct {
	game.Status
	Seed          uint64                    `cbor:"Seed"`
	Rand          world.Rand                `cbor:"Rand"`
	Map           *world.MutableMap         `cbor:"Land"`
	MapInfo       *game.MapInfo             `cbor:"Site"`
	CorePositions []world.Pos               `cbor:"CoreSites"`
	CoreHP        game.Amount               `cbor:"CoreHP"`
	Players       []*simPlayer              `cbor:"Players"`  // all players, indexed by PlayerID-1
	Factions      []*factionState           `cbor:"Factions"` // each faction's state, indexed by Faction-1
	Entities      []*simEntity              `cbor:"Things"`   // all entities, sorted by ID
	LastEntityID  game.EntityID             `cbor:"LastID"`
	Events        []game.Event              `cbor:"Events"`
	BlockDamage   map[world.Pos]game.Amount `cbor:"Wounds"`   // accumulated damage of blocks not yet destroyed
	ScorchedUntil map[world.Pos]game.Ticks  `cbor:"Scorched"` // the tick from which a burnt block may regrow
	// each survival player's spawn position, indexed by PlayerID-1
	SpawnPositions   []world.Pos     `cbor:"Spawns"`
	EliminationOrder []game.PlayerID `cbor:"Fallen"` // the eliminated survival players, earliest first
	NutrientLayers   []nutrientLayer `cbor:"Food"`   // the arena's nutrients, one layer per nutrient type
	// the disconnected flesh blocks that await removal, sorted by WitherAt
	WitherQueue []witherEntry `cbor:"Withering"`
}

// derivedState is the part of a State that Hash does not cover: the rules, the flesh network, caches and scratch
// buffers.
type derivedState struct {
	rules            *rules.Rules
	mode             modeHooks
	network          fleshNetwork
	planner          game.TendrilPlanner
	routeSearchCount int // the number of route searches that units have run in this tick
	spatialIndex     spatialIndex
	rankBuffer       []game.LeaderboardEntry // a scratch buffer for ranking the arena's players
	snapshot         *game.Snapshot          // the cached Snapshot of the current state; nil after the state changes
}

// New returns the match that setup describes, at tick 0.
func New(setup Setup) *State {
	s := newEmptyState(setup)
	s.mode.createWorld(s, setup.Players)
	for _, info := range setup.Players {
		s.createPlayer(info)
	}
	s.updateEndOfTickState()
	return s
}

// newEmptyState returns a State without a map or players.
func newEmptyState(setup Setup) *State {
	return &State{
		persistentState: persistentState{
			Status: game.Status{Mode: setup.Mode}, Seed: setup.Seed, Rand: world.Rand(setup.Seed),
			BlockDamage: map[world.Pos]game.Amount{}, ScorchedUntil: map[world.Pos]game.Ticks{},
		},
		derivedState: derivedState{rules: setup.Rules, mode: newModeHooks(setup.Mode)},
	}
}

// initMap installs the initial map and its metadata, with an empty flesh network.
func (s *State) initMap(m *world.Map, info *game.MapInfo) {
	s.Map = m.ToMutable()
	s.MapInfo = info
	s.network = newFleshNetwork(m)
}

// Step applies commands and advances the match by one tick. It does nothing once the match is over.
func (s *State) Step(commands []game.Command) {
	if s.IsOver() {
		return
	}
	s.Tick++
	s.routeSearchCount = 0
	for _, c := range commands {
		s.applyCommand(c)
	}
	s.payTickIncome()
	s.updateBodiesAndCameras()
	s.updateJobs()
	s.updatePlayerAttacks()
	s.updateEntities()
	s.updateProjectiles()
	s.applyAurasAndFleshDamage()
	s.witherDueBlocks()
	s.mode.onTick(s)
	s.mode.updateSpectators(s)
	s.expireEventsAndScorches()
	s.updateEndOfTickState()
}

// updateEndOfTickState recomputes connectivity, economy, match status and visibility, and drops the cached snapshot.
func (s *State) updateEndOfTickState() {
	s.pruneEntitiesAndUpdateStructures()
	s.mode.updateMatchStatus(s)
	s.updateVisibility()
	s.snapshot = nil
}

// pruneEntitiesAndUpdateStructures deletes dead entities, then recomputes the flesh network and the buildings' effects.
func (s *State) pruneEntitiesAndUpdateStructures() {
	s.removeDeadEntities()
	s.updateFleshNetwork()
	s.recomputeBuildingEffects()
}

// isPeriodicTick reports whether s.Tick+phase is a multiple of period. Callers pass different phases to spread their
// work over ticks.
func (s *State) isPeriodicTick(period game.Ticks, phase int) bool {
	return (s.Tick+game.Ticks(phase))%period == 0
}
