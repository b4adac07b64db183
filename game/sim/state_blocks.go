package sim

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// setBlock replaces the block at pos, resets its damage, and updates the flesh network and the plant above it. Use it
// instead of Map.Set to change a block's kind.
func (s *State) setBlock(pos world.Pos, b world.Block) {
	previous := s.Map.At(pos)
	s.Map.Set(pos, b)
	delete(s.BlockDamage, pos)
	s.onBlockChanged(pos, previous, b)
	if !world.MineralKinds.Has(b.Kind) || previous.Kind == world.Trunk {
		s.removeUnsupportedPlant(pos.Add(0, -1))
	}
}

func (s *State) clearBlock(pos world.Pos) { s.setBlock(pos, world.Block{Kind: world.Air}) }

// breakBlock clears the block at pos and emits EventBlockBroken.
func (s *State) breakBlock(pos world.Pos) {
	s.emitEvent(game.Event{Type: game.EventBlockBroken, Block: s.Map.At(pos).Kind, Pos: pos.Centre()})
	s.clearBlock(pos)
}

// removeUnsupportedPlant clears the plant or spike at pos, whose supporting block has been removed. For leaves, it
// clears all nearby leaves that have no trunk left.
func (s *State) removeUnsupportedPlant(pos world.Pos) {
	const crownRadius = 3
	switch s.Map.At(pos).Kind {
	case world.Tuft, world.Flower, world.Spike, world.Trunk:
		s.clearBlock(pos)
	case world.Leaves:
		for leaf := range pos.Box().Expand(world.FromBlocks(crownRadius)).Blocks {
			if s.Map.At(leaf).Kind == world.Leaves && !s.isLeafSupported(leaf, crownRadius) {
				s.Map.Set(leaf, world.Block{Kind: world.Air})
			}
		}
	}
}

// isLeafSupported reports whether a trunk with leaves directly above it is within radius of leaf. A stump does not
// count.
func (s *State) isLeafSupported(leaf world.Pos, radius int) bool {
	for pos := range leaf.Box().Expand(world.FromBlocks(radius)).Blocks {
		if s.Map.At(pos).Kind == world.Trunk && s.Map.At(pos.Add(0, -1)).Kind == world.Leaves {
			return true
		}
	}
	return false
}

// resolveBlockFaction returns FactionNeutral if b has no owner, FactionVirus for living blocks, and otherwise
// FactionHumans.
func (s *State) resolveBlockFaction(b world.Block) game.Faction {
	switch {
	case b.Owner == 0:
		return game.FactionNeutral
	case world.LivingKinds.Has(b.Kind):
		return game.FactionVirus
	}
	return game.FactionHumans
}

// canDamageBlock reports whether the weapons of attacker can damage the block at pos.
func (s *State) canDamageBlock(pos world.Pos, attacker game.Faction) bool {
	b := s.Map.At(pos)
	return (s.rules.BlockDef(b.Kind).HP > 0 || b.Kind == world.CoreBody) && s.resolveBlockFaction(b) != attacker
}

// findOrganAt returns the core or organ that covers the block at pos, or nil.
func (s *State) findOrganAt(pos world.Pos) *simEntity {
	if !s.network.organs.Has(pos) {
		return nil
	}
	return s.findNearestEntity(pos.Centre(), 0, func(e *simEntity) bool {
		return e.def.IsStationary() && e.Faction == game.FactionVirus
	})
}

// damageBlockOrOrgan damages the organ that covers pos, or the block itself if there is none.
func (s *State) damageBlockOrOrgan(pos world.Pos, damage game.Amount, source damageSource) {
	if e := s.findOrganAt(pos); e != nil {
		s.damageEntity(e, damage, source)
	} else {
		s.damageBlock(pos, damage, source)
	}
}

// damageBlock adds damage, reduced by the owner's armour, to the block at pos, and destroys the block when the total
// reaches its HP. It ignores blocks without HP and blocks under an organ.
func (s *State) damageBlock(pos world.Pos, damage game.Amount, source damageSource) {
	b := s.Map.At(pos)
	hp := s.rules.BlockDef(b.Kind).HP
	if hp == 0 || s.network.organs.Has(pos) {
		return
	}
	if owner := s.findPlayer(game.PlayerID(b.Owner)); owner != nil {
		armour := owner.boost.FleshArmour
		if b.Kind == world.Shell {
			armour += owner.boost.ShellArmour
		}
		damage = rules.DivideByBoost(damage, armour)
	}
	if totalDamage := s.BlockDamage[pos] + damage; totalDamage < hp {
		s.BlockDamage[pos] = totalDamage
		b.DamageLevel = uint8(1 + totalDamage*world.MaxDamageLevel/hp)
		s.Map.Set(pos, b)
		return
	}
	s.destroyBlock(pos, source)
}

// destroyBlock breaks the block at pos as an attack by source. Flesh is also scorched, counted in BlocksBurnt and, if a
// player owned it, recorded as a cut.
func (s *State) destroyBlock(pos world.Pos, source damageSource) {
	if s.Map.HasKindAt(pos, world.LivingKinds) {
		s.ScorchedUntil[pos] = s.Tick + s.rules.Beam.ScorchDuration
		if s.network.flesh.Has(pos) {
			s.network.cuts = append(s.network.cuts, fleshCut{pos, source.Player})
		}
		if p := s.findPlayer(source.Player); p != nil {
			p.Stats.BlocksBurnt++
		}
	}
	s.breakBlock(pos)
}
