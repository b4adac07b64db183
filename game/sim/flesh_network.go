package sim

import (
	"cmp"
	"math/bits"
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// fleshNetwork holds the virus's flesh as bit masks, so that finding the blocks that a cut disconnects takes a few
// hundred word operations.
type fleshNetwork struct {
	flesh         *world.Mask // all flesh that players own
	connected     *world.Mask // flesh with a path to a core
	working       *world.Mask // flesh that is connected, or sustained by a node
	organs        *world.Mask // blocks under a core or an organ
	sharedWorking *world.Mask // a copy of working for Views; nil when out of date
	isDirty       bool        // true if the masks connected, working and organs must be recomputed
	isSightDirty  bool        // flesh has changed since sight was last computed
	cuts          []fleshCut  // flesh destroyed since the last updateFleshNetwork
}

// fleshCut is a block of flesh that an attack destroyed, and the attacking player.
type fleshCut struct {
	pos    world.Pos
	player game.PlayerID
}

// witherEntry schedules the removal of a disconnected block of flesh.
type witherEntry struct {
	Pos      world.Pos  `cbor:"At"`
	WitherAt game.Ticks `cbor:"When"`
}

func newFleshNetwork(m *world.Map) fleshNetwork {
	return fleshNetwork{
		flesh: world.NewMask(m), connected: world.NewMask(m), working: world.NewMask(m), organs: world.NewMask(m),
		isDirty: true, isSightDirty: true,
	}
}

// isAdjacentToWorking reports whether the block at pos shares an edge with working flesh.
func (n *fleshNetwork) isAdjacentToWorking(pos world.Pos) bool {
	neighbours := pos.Neighbours()
	return slices.ContainsFunc(neighbours[:], n.working.Has)
}

// onBlockChanged updates the network and the owners' FleshCount after the block at pos changed from previous to
// current.
func (s *State) onBlockChanged(pos world.Pos, previous, current world.Block) {
	wasFlesh := s.resolveBlockFaction(previous) == game.FactionVirus
	isFlesh := s.resolveBlockFaction(current) == game.FactionVirus
	if wasFlesh {
		s.findPlayer(game.PlayerID(previous.Owner)).FleshCount--
	}
	if isFlesh {
		s.findPlayer(game.PlayerID(current.Owner)).FleshCount++
	}
	if wasFlesh == isFlesh {
		return
	}
	n := &s.network
	n.flesh.Set(pos, isFlesh)
	n.working.Set(pos, isFlesh)
	n.isDirty = true
	n.isSightDirty = true
	n.sharedWorking = nil
	if wasFlesh { // update the virus's known map even if the removed block was its only source of sight there
		s.Factions[game.FactionVirus-1].KnownMap.Set(pos, current)
		s.WitherQueue = slices.DeleteFunc(s.WitherQueue, func(w witherEntry) bool { return w.Pos == pos })
	}
}

// updateFleshNetwork flood-fills the flesh from the cores if the network is dirty. It then updates the working
// flesh, inactive organs, withering and ownership.
func (s *State) updateFleshNetwork() {
	n := &s.network
	if !n.isDirty {
		return
	}
	clear(n.connected.Words)
	clear(n.organs.Words)
	for _, e := range s.Entities {
		if e.def.IsStationary() && e.Faction == game.FactionVirus {
			if e.def.Role == rules.RoleHome {
				n.connected.Set(e.Pos.BlockPos(), true)
			}
			for pos := range e.Box().Blocks {
				n.organs.Set(pos, true)
			}
		}
	}
	n.connected.FloodFill(n.flesh)
	working := n.connected.Clone()
	s.updateDisconnectedOrgans(working)
	disconnected := s.updateDisconnectedBlocks(working)
	n.working = working
	n.sharedWorking = nil
	for _, e := range s.Entities {
		if e.def.Role == rules.RoleBuilding && e.Faction == game.FactionVirus {
			e.setFlag(game.FlagInactive, !working.Has(e.Pos.BlockPos()))
		}
	}
	s.scheduleWithering(disconnected)
	s.transferOrphanedAssets()
	n.isDirty = false
	n.cuts = n.cuts[:0]
}

// updateDisconnectedOrgans updates each organ's DisconnectedAt, requests a repair for each newly disconnected one, and
// adds to working the disconnected flesh that nodes still sustain.
func (s *State) updateDisconnectedOrgans(working *world.Mask) {
	n := &s.network
	for _, e := range s.Entities {
		if e.def.Role != rules.RoleBuilding || e.Faction != game.FactionVirus {
			continue
		}
		if n.connected.Has(e.Pos.BlockPos()) {
			e.DisconnectedAt = 0
			continue
		}
		if e.DisconnectedAt == 0 {
			e.DisconnectedAt = s.Tick
			s.requestRepairAndAlert(s.findPlayer(e.Owner), e.Pos.BlockPos())
		}
		aura := e.def.Aura
		if aura != nil && !e.HasFlag(game.FlagUnfinished) && s.Tick < e.DisconnectedAt+aura.SustainDuration {
			working.AddDisc(s.rules.LookupDisc(aura.Radius), e.Pos.BlockPos())
		}
	}
	for i := range working.Words {
		working.Words[i] &= n.flesh.Words[i]
	}
}

// updateDisconnectedBlocks updates the map and the wither queue for the blocks whose state differs between working and
// the previous mask. It returns the blocks that stopped working.
func (s *State) updateDisconnectedBlocks(working *world.Mask) (disconnected []world.Pos) {
	anyReconnected := false
	for chunkPos := range s.network.flesh.IterateNonEmptyChunks {
		changed := working.GetChunkWord(chunkPos) ^ s.network.working.GetChunkWord(chunkPos)
		for ; changed != 0; changed &= changed - 1 {
			pos := world.PosFromChunk(chunkPos, bits.TrailingZeros64(changed))
			b := s.Map.At(pos)
			b.Disconnected = !working.Has(pos)
			if b.Disconnected {
				disconnected = append(disconnected, pos)
			} else {
				anyReconnected = true
			}
			s.Map.Set(pos, b)
		}
	}
	if anyReconnected {
		s.WitherQueue = slices.DeleteFunc(s.WitherQueue, func(w witherEntry) bool { return working.Has(w.Pos) })
	}
	return disconnected
}

// scheduleWithering adds the disconnected blocks to the wither queue, breadth first, so that withering spreads outwards
// from the cut.
func (s *State) scheduleWithering(disconnected []world.Pos) {
	if len(disconnected) == 0 {
		return
	}
	unscheduled := world.NewMask(&s.Map.Map)
	for _, pos := range disconnected {
		unscheduled.Set(pos, true)
	}
	scheduleFrom := func(origin world.Pos) (blockCount int) {
		first := len(s.WitherQueue)
		scheduleBlock := func(pos world.Pos, witherAt game.Ticks) {
			if unscheduled.Has(pos) {
				unscheduled.Set(pos, false)
				s.WitherQueue = append(s.WitherQueue, witherEntry{pos, witherAt})
			}
		}
		scheduleBlock(origin, s.Tick+s.rules.Virus.WitherDelay)
		for i := first; i < len(s.WitherQueue); i++ {
			for _, next := range s.WitherQueue[i].Pos.Neighbours() {
				scheduleBlock(next, s.WitherQueue[i].WitherAt+s.rules.Virus.WitherDelayPerBlock)
			}
		}
		return len(s.WitherQueue) - first
	}
	for _, c := range s.network.cuts {
		for _, next := range c.pos.Neighbours() {
			s.handleCut(c, next, scheduleFrom(next))
		}
	}
	for _, pos := range disconnected {
		scheduleFrom(pos)
	}
	slices.SortStableFunc(s.WitherQueue, func(a, b witherEntry) int { return cmp.Compare(a.WitherAt, b.WitherAt) })
}

// handleCut updates the attacker's LongestCut for c, which disconnected blockCount blocks starting at first. It
// requests a repair if blockCount is at least minBlocksToRepair.
func (s *State) handleCut(c fleshCut, first world.Pos, blockCount int) {
	const minBlocksToRepair = 4
	if attacker := s.findPlayer(c.player); attacker != nil {
		attacker.Stats.LongestCut = max(attacker.Stats.LongestCut, blockCount)
	}
	if blockCount >= minBlocksToRepair {
		s.requestRepairAndAlert(s.findPlayer(game.PlayerID(s.Map.At(first).Owner)), c.pos)
	}
}

// requestRepairAndAlert sets owner.NeedsRepair and raises an alert at the cut nearest to pos. It does nothing if owner
// is eliminated, or if there is no cut because no attack caused the disconnection.
func (s *State) requestRepairAndAlert(owner *simPlayer, pos world.Pos) {
	if cuts := s.network.cuts; len(cuts) > 0 && !owner.IsEliminated {
		owner.NeedsRepair = true
		nearest := slices.MinFunc(cuts, func(a, b fleshCut) int {
			return a.pos.DistanceSquared(pos) - b.pos.DistanceSquared(pos)
		})
		s.raiseAlert(game.FactionVirus, game.Alert{Pos: nearest.pos, IsCut: true})
	}
}

// witherDueBlocks removes the blocks whose WitherAt has been reached. Removing a block also removes its queue entry.
func (s *State) witherDueBlocks() {
	for len(s.WitherQueue) > 0 && s.WitherQueue[0].WitherAt <= s.Tick {
		s.destroyFleshAndOrgan(s.WitherQueue[0].Pos)
	}
}

// destroyFleshAndOrgan breaks the block of flesh at pos, and destroys any organ that covers it.
func (s *State) destroyFleshAndOrgan(pos world.Pos) {
	for e := s.findOrganAt(pos); e != nil; e = s.findOrganAt(pos) {
		s.destroyEntity(e, damageSource{})
	}
	s.breakBlock(pos)
}

// transferOrphanedAssets transfers eliminated players' flesh and organs to the owner of a core that they are connected
// to, and their units to the first player with a core. It does nothing unless an eliminated player owns flesh.
func (s *State) transferOrphanedAssets() {
	isEliminated := func(id game.PlayerID) bool { return id != 0 && s.findPlayer(id).IsEliminated }
	if !slices.ContainsFunc(s.Players, func(p *simPlayer) bool { return p.IsEliminated && p.FleshCount > 0 }) {
		return
	}
	for _, newOwner := range s.Players {
		core := s.findEntity(newOwner.CoreID)
		if core == nil {
			continue
		}
		reachable := world.NewMask(&s.Map.Map)
		reachable.Set(core.Pos.BlockPos(), true)
		reachable.FloodFill(s.network.flesh)
		for pos := range reachable.Blocks {
			if b := s.Map.At(pos); isEliminated(game.PlayerID(b.Owner)) {
				s.findPlayer(game.PlayerID(b.Owner)).FleshCount--
				newOwner.FleshCount++
				b.Owner = uint8(newOwner.ID)
				s.Map.Set(pos, b)
			}
		}
		for _, e := range s.Entities {
			if isEliminated(e.Owner) && (e.def.Role == rules.RoleUnit || reachable.Has(e.Pos.BlockPos())) {
				e.Owner = newOwner.ID
			}
		}
	}
}
