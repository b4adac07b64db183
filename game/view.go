package game

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"infection/game/rules"
	"infection/world"
)

// View is a Snapshot filtered by one faction's sight and known map. Screens and bots read only Views, so they cannot
// leak or use hidden state. It is immutable and safe for concurrent use.
type View struct {
	*Status
	Rules   *rules.Rules
	MapInfo *MapInfo
	Map     *world.Map // each block as the faction last saw it; world.Unknown where it has never seen one
	Faction Faction    // the viewing faction; FactionNeutral for a spectator
	Alert   Alert

	snapshot     *Snapshot
	sight        *world.Mask // the blocks that the faction currently sees; nil means all blocks
	workingFlesh *world.Mask // flesh that a core or node sustains; nil unless Faction is FactionVirus

	hasStealth bool // ModeInfo.HasStealth, cached for the event filter

	filterOnce sync.Once
	visibleIndices
}

// Perspective is the part of a View that depends on the faction. A View shares its map and masks, so they must not
// change afterwards.
type Perspective struct {
	Faction      Faction
	Alert        Alert
	Sight        *world.Mask // the blocks that the faction currently sees; nil means all blocks
	KnownMap     *world.Map  // each block as the faction last saw it; nil if the faction knows the true map
	WorkingFlesh *world.Mask // flesh that a core or node sustains; nil unless Faction is FactionVirus
}

// NewView returns snapshot as seen from perspective.
func NewView(snapshot *Snapshot, perspective Perspective) *View {
	return &View{
		Status: &snapshot.Status, Rules: snapshot.Rules, MapInfo: snapshot.MapInfo,
		Map: cmp.Or(perspective.KnownMap, snapshot.Map), Faction: perspective.Faction, Alert: perspective.Alert,
		snapshot: snapshot, sight: perspective.Sight, workingFlesh: perspective.WorkingFlesh,
		hasStealth: snapshot.Mode.Info().HasStealth,
	}
}

// visibleIndices holds the indices in the Snapshot of the entities and events that a View exposes.
type visibleIndices struct{ entityIndices, effectIndices, noticeIndices []int32 }

// loadVisibleIndices returns v's visibleIndices, which it computes on the first call and caches.
func (v *View) loadVisibleIndices() *visibleIndices {
	v.filterOnce.Do(func() {
		entities, events := v.snapshot.Entities, v.snapshot.Events
		indices := make([]int32, 0, len(entities)+len(events))
		collect := func(count int, isIncluded func(int) bool) []int32 {
			first := len(indices)
			for i := range count {
				if isIncluded(i) {
					indices = append(indices, int32(i))
				}
			}
			return indices[first:]
		}
		v.entityIndices = collect(len(entities), func(i int) bool { return v.isEntityVisible(&entities[i]) })
		v.effectIndices = collect(len(events), func(i int) bool {
			e := &events[i]
			return !e.isNotice() && e.Tick+MaxEffectDuration > v.Tick && v.isEventVisible(e)
		})
		v.noticeIndices = collect(len(events), func(i int) bool {
			return events[i].isNotice() && v.isEventVisible(&events[i])
		})
	})
	return &v.visibleIndices
}

// yieldByIndex yields a pointer to items[i] for each i in indices.
func yieldByIndex[T any](items []T, indices []int32, yield func(*T) bool) {
	for _, i := range indices {
		if !yield(&items[i]) {
			return
		}
	}
}

// CanSee reports whether the block at pos is currently in sight, as opposed to only remembered.
func (v *View) CanSee(pos world.Pos) bool { return v.sight == nil || v.sight.Has(pos) }

// LookupDef returns e's definition in v.Rules.
func (v *View) LookupDef(e *Entity) *rules.EntityDef { return v.Rules.EntityDef(e.DefID) }

func (v *View) isEntityVisible(e *Entity) bool {
	return v.sight == nil || IsEntityVisible(v.Faction, v.sight, v.Rules, v.Status, e)
}

// Entities yields the faction's own entities and those that it can see. The caller must not modify them.
func (v *View) Entities(yield func(*Entity) bool) {
	yieldByIndex(v.snapshot.Entities, v.loadVisibleIndices().entityIndices, yield)
}

// FindEntity returns the entity with id, or nil if it does not exist or is not visible.
func (v *View) FindEntity(id EntityID) *Entity {
	entities := v.snapshot.Entities
	i, ok := slices.BinarySearchFunc(entities, id, func(e Entity, id EntityID) int { return cmp.Compare(e.ID, id) })
	if !ok || !v.isEntityVisible(&entities[i]) {
		return nil
	}
	return &entities[i]
}

// Events yields the recent events that are visible or addressed to the faction, oldest first.
func (v *View) Events(yield func(*Event) bool) {
	for i := range v.snapshot.Events {
		if e := &v.snapshot.Events[i]; v.isEventVisible(e) && !yield(e) {
			return
		}
	}
}

// Effects yields the visible events of the last MaxEffectDuration that are not Notices. It reads cached indices, so it
// is cheap enough to call in every frame.
func (v *View) Effects(yield func(*Event) bool) {
	yieldByIndex(v.snapshot.Events, v.loadVisibleIndices().effectIndices, yield)
}

// Notices yields the Events that are displayed as text: rejections and player deaths.
func (v *View) Notices(yield func(*Event) bool) {
	yieldByIndex(v.snapshot.Events, v.loadVisibleIndices().noticeIndices, yield)
}

func (v *View) isEventVisible(e *Event) bool {
	switch {
	case v.sight == nil || e.IsPublic:
		return true
	case e.Audience != FactionNeutral:
		return e.Audience == v.Faction
	case v.hasStealth && (v.isStealthedEnemy(e.Player) || v.isStealthedEnemy(e.Victim)):
		return false
	}
	// A destroyed entity no longer provides sight, but its faction must still see the destruction.
	return v.sight.Has(e.Pos.BlockPos()) || e.Victim != 0 && v.snapshot.Players[e.Victim-1].Faction == v.Faction
}

// isStealthedEnemy reports whether the player id is in another faction and has a stealth bonus.
func (v *View) isStealthedEnemy(id PlayerID) bool {
	if id == 0 || v.snapshot.Players[id-1].Faction == v.Faction {
		return false
	}
	return slices.ContainsFunc(v.snapshot.Players[id-1].Bonuses, func(b Bonus) bool {
		return v.Rules.EntityDef(b.DefID).Gear.Bonus == rules.BonusStealth
	})
}

// FindPlayerInfo returns the name, side, class and look of the player id, or nil if there is no such player.
func (v *View) FindPlayerInfo(id PlayerID) *PlayerInfo {
	if id == 0 || int(id) > len(v.snapshot.Players) {
		return nil
	}
	return v.snapshot.Players[id-1].PlayerInfo
}

// FindPlayer returns the player with id, or nil if there is none. Until the match ends, the result for an enemy is a
// copy with only the public fields set. The caller must not modify the result.
func (v *View) FindPlayer(id PlayerID) *Player {
	if v.FindPlayerInfo(id) == nil {
		return nil
	}
	p := &v.snapshot.Players[id-1]
	if v.sight == nil || p.Faction == v.Faction || v.IsOver() {
		return p
	}
	return &Player{
		ID: id, PlayerInfo: p.PlayerInfo, Faction: p.Faction,
		IsEliminated: p.IsEliminated, HasLeft: p.HasLeft, Mass: p.Mass,
		Stats: Stats{Kills: p.Stats.Kills, Deaths: p.Stats.Deaths, Rank: p.Stats.Rank},
	}
}

// Players yields FindPlayer's result for each player who has not left.
func (v *View) Players(yield func(*Player) bool) {
	for i := range v.snapshot.Players {
		if p := &v.snapshot.Players[i]; !p.HasLeft && !yield(v.FindPlayer(p.ID)) {
			return
		}
	}
}

// Allies yields the players of v's faction who have not left, or all such players for a spectator. It does not
// allocate.
func (v *View) Allies(yield func(*Player) bool) {
	for i := range v.snapshot.Players {
		if p := &v.snapshot.Players[i]; !p.HasLeft && (v.sight == nil || p.Faction == v.Faction) && !yield(p) {
			return
		}
	}
}

// ForEachNutrient calls yield with the position and layer of each nutrient in sight within bounds. Layer 0 holds the
// nutrients with the least mass.
func (v *View) ForEachNutrient(bounds world.Box, yield func(pos world.Pos, layer int)) {
	first, last := bounds.ComputeBlockRange()
	for chunkPos := range (world.Box{Min: first.ChunkPos().TopLeft(), Max: last.ChunkPos().Add(1, 1).TopLeft()}).Blocks {
		visible := ^uint64(0)
		if v.sight != nil {
			visible = v.sight.GetChunkWord(chunkPos)
		}
		for layer, mask := range v.snapshot.Nutrients {
			for word := mask.GetChunkWord(chunkPos) & visible; word != 0; word &= word - 1 {
				if pos := world.PosFromChunk(chunkPos, bits.TrailingZeros64(word)); bounds.Overlaps(pos.Box()) {
					yield(pos, layer)
				}
			}
		}
	}
}

// IsEntityVisible reports whether the faction viewer, whose visible blocks are in the mask sight, can see e.
func IsEntityVisible(viewer Faction, sight *world.Mask, r *rules.Rules, status *Status, e *Entity) bool {
	if e.HasFlag(FlagHidden) {
		return e.Faction == viewer
	}
	if e.Faction == viewer || sight.Has(e.Pos.BlockPos()) {
		return true
	}
	def := r.EntityDef(e.DefID)
	if def.Role == rules.RoleHome && (e.Faction == FactionHumans || status.CoresRevealed) {
		return true
	}
	first, last := e.Box().ComputeBlockRange() // a stationary entity is visible if any of its corners is
	return def.IsStationary() && (sight.Has(first) || sight.Has(last) ||
		sight.Has(world.Pos{X: first.X, Y: last.Y}) || sight.Has(world.Pos{X: last.X, Y: first.Y}))
}
