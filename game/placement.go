package game

import (
	"iter"
	"slices"

	"infection/game/rules"
	"infection/world"
)

// PlacementValidator checks where blocks and buildings may be placed. Its fields hold either the true state or one
// faction's knowledge, so that previews and bots use the same code that validates commands.
type PlacementValidator struct {
	Status   *Status
	Rules    *rules.Rules
	Map      *world.Map
	Entities iter.Seq[*Entity]
}

func (v PlacementValidator) lookupDef(e *Entity) *rules.EntityDef { return v.Rules.EntityDef(e.DefID) }

// CanReach reports whether box is within the reach of p's body.
func (v PlacementValidator) CanReach(p *Player, box world.Box) bool {
	return box.ClampPoint(p.Pos).IsWithin(p.Pos, v.Rules.Human.Reach.Fixed())
}

// ResolveClick returns the operation for a click on pos by the human p: OpFire, OpDig or OpToggleSpawner. It returns 0
// for a drag over a block that has no enemy near it and is not diggable, bedrock or flesh.
func (v PlacementValidator) ResolveClick(p *Player, pos world.Pos, isDrag bool) Op {
	op := OpFire
	if v.Rules.BlockDef(v.Map.At(pos).Kind).DigDuration > 0 || v.Map.HasKindAt(pos, 1<<world.Wall|1<<world.Bedrock) {
		op = OpDig
	} else if isDrag && !v.Map.HasKindAt(pos, world.LivingKinds) {
		op = 0
	}
	for e := range v.Entities {
		switch def := v.lookupDef(e); {
		case e.Faction != p.Faction && def.IsDamageable() && e.IsNear(pos.Centre(), world.One/2):
			return OpFire
		case e.Owner == p.ID && def.Spawner != nil && !isDrag && e.IsNear(pos.Centre(), 0):
			op = OpToggleSpawner
		}
	}
	return op
}

// CheckObstruction returns the reason why nearby entities or vents prevent a block of blockKind at pos, or "" if they
// do not. blockKind is a wall, shell or flesh.
func (v PlacementValidator) CheckObstruction(pos world.Pos, blockKind world.BlockKind) RejectReason {
	homeRules := &v.Rules.Home
	reason := RejectReason("")
	for e := range v.Entities {
		def := v.lookupDef(e)
		if def.Role == rules.RoleHome {
			if blockKind != world.Flesh && e.IsNear(pos.Centre(), homeRules.NoWallRadius.Fixed()) {
				return RejectNearHomeOrVent
			}
			isProtected := v.Status.IsTruce && e.Faction == FactionHumans
			if blockKind == world.Flesh && isProtected && e.IsNear(pos.Centre(), homeRules.NoBuildRadius.Fixed()) {
				return RejectLanderProtected
			}
		}
		if e.Box().Overlaps(pos.Box()) && def.IsDamageable() && (blockKind == world.Wall || def.Side != rules.Virus) {
			reason = RejectOccupied
		}
	}
	for _, vent := range v.Status.Vents {
		if blockKind != world.Flesh &&
			vent.Box().ClampPoint(pos.Centre()).IsWithin(pos.Centre(), homeRules.VentNoWallRadius.Fixed()) {
			return RejectNearHomeOrVent
		}
	}
	return reason
}

// CheckGrowthTerrain returns the reason why the terrain prevents flesh at pos, or "" if it does not. It ignores
// entities.
func (v PlacementValidator) CheckGrowthTerrain(pos world.Pos) RejectReason {
	const supportKinds = world.MineralKinds | 1<<world.Unknown
	kind := v.Map.At(pos).Kind
	switch {
	case world.LivingKinds.Has(kind):
		return RejectRedundant
	case kind == world.Bedrock:
		return RejectUnbreakable
	case world.OpenKinds.Has(kind) && !HasBlockNear(v.Map, pos, v.Rules.Virus.MaxSupportDistance.ToBlocks(), supportKinds):
		return RejectNeedsSupport
	}
	return ""
}

// FindBuildPosition returns the top left block of the first valid position near cursor for p's building def. If there
// is none, it returns one rejected candidate and its reject reason.
func (v PlacementValidator) FindBuildPosition(
	p *Player, def *rules.EntityDef, cursor world.Pos,
) (pos world.Pos, reason RejectReason) {
	if def.ClaimsVent {
		return v.findVentPosition(p, def, cursor)
	}
	for i, offset := range [...][2]int{{0, -1}, {-1, -1}, {0, 0}, {-1, 0}, {0, -2}, {-1, -2}, {0, 1}, {-1, 1}} {
		candidate := cursor.Add(offset[0], offset[1])
		switch candidateReason := v.CheckFootprint(p, def, candidate); {
		case candidateReason == "":
			return candidate, ""
		case i == 0, reason == RejectNeedsGround && candidateReason != RejectNeedsGround:
			pos = candidate
			reason = candidateReason
		}
		if def.Side == rules.Virus && i == 3 { // an organ must cover the cursor, which only the first four offsets do
			break
		}
	}
	return pos, reason
}

// findVentPosition implements FindBuildPosition for a building that claims a vent: it selects a vent near cursor, or
// else one within p's reach.
func (v PlacementValidator) findVentPosition(
	p *Player, def *rules.EntityDef, cursor world.Pos,
) (world.Pos, RejectReason) {
	const snapDistance = 3 * world.One
	vents := v.Status.Vents
	i := slices.IndexFunc(vents, func(vent Vent) bool { return vent.Box().Expand(snapDistance).Overlaps(cursor.Box()) })
	if i < 0 && p.BodyID != 0 { // fall back to a vent within the body's reach, wherever the cursor is
		i = slices.IndexFunc(vents, func(vent Vent) bool { return v.CanReach(p, vent.Box()) })
	}
	switch {
	case i < 0:
		return cursor.Add(0, -1), RejectNeedsVent
	case vents[i].Faction != FactionNeutral: // the owner is public even if the claiming building is out of sight
		return vents[i].Pos, RejectNeedsVent
	}
	return vents[i].Pos, v.CheckFootprint(p, def, vents[i].Pos)
}

// CheckFootprint returns the reason why p cannot build def with its top left block at pos, or "" if p can. It does not
// check the price, or whether an organ's flesh exists yet.
func (v PlacementValidator) CheckFootprint(p *Player, def *rules.EntityDef, pos world.Pos) RejectReason {
	box := def.ComputeFootprint(pos)
	if reason := v.checkTerrainAndReach(p, def, box); reason != "" {
		return reason
	}
	for _, vent := range v.Status.Vents {
		if !def.ClaimsVent && vent.Box().Overlaps(box) {
			return RejectOnVent
		}
	}
	centre := pos.TopLeft().Add(def.HalfSize())
	ownedCount := 0
	for e := range v.Entities {
		otherDef := v.lookupDef(e)
		switch {
		case !otherDef.IsStationary():
		case e.Box().Overlaps(box):
			if def.ClaimsVent {
				return RejectNeedsVent
			}
			return RejectOccupied
		case otherDef.Role == rules.RoleHome && e.Faction != p.Faction &&
			e.IsNear(centre, v.Rules.Home.NoBuildRadius.Fixed()):
			return RejectNearEnemyHome
		case e.Faction == p.Faction && (otherDef == def || otherDef.Role == rules.RoleHome && def.Production != nil) &&
			e.Pos.IsWithin(centre, def.MinSpacing.Fixed()-1) && def.MinSpacing > 0:
			return RejectTooClose
		case otherDef == def && e.Owner == p.ID:
			ownedCount++
		}
	}
	if def.MaxCount > 0 && ownedCount >= int(def.MaxCount) {
		return RejectCountLimit
	}
	if def.ClaimsVent && !v.Status.VentsOpen {
		return RejectVentsClosed
	}
	return ""
}

// checkTerrainAndReach returns the reason why the blocks in and around box, or p's reach, prevent the building def, or
// "" if they do not.
func (v PlacementValidator) checkTerrainAndReach(p *Player, def *rules.EntityDef, box world.Box) RejectReason {
	for pos := range box.Blocks {
		if def.Side == rules.Virus {
			if reason := v.CheckGrowthTerrain(pos); reason != "" && reason != RejectRedundant {
				return reason
			}
		} else if !v.Map.HasKindAt(pos, world.OpenKinds) {
			return RejectNeedsGround
		}
	}
	first, last := box.ComputeBlockRange()
	switch {
	case def.Side == rules.Virus:
		return ""
	case !v.Map.HasKindAt(last.Add(0, 1), world.MineralKinds) &&
		!v.Map.HasKindAt(world.Pos{X: first.X, Y: last.Y + 1}, world.MineralKinds):
		return RejectNeedsGround
	case !v.CanReach(p, box):
		return RejectOutOfReach
	case def.NeedsSky && !IsUnderSky(v.Map, box):
		return RejectNeedsSky
	}
	return ""
}
