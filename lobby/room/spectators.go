package room

import (
	"time"

	"infection/game"
)

// adminPollInterval is the time between checks that a spectator is still an admin.
const adminPollInterval = 250 * time.Millisecond

// spectatorSet is the admins who watch a room. Neither the players nor the simulation can see them.
type spectatorSet map[*Participant]*spectator

type spectator struct {
	viewFaction game.Faction // the faction whose view the spectator chose; game.FactionNeutral shows everything
	removed     chan struct{}
}

// addSpectator adds p to the set, and returns a channel that is closed when p is removed.
func (set spectatorSet) addSpectator(p *Participant) (removed <-chan struct{}) {
	set[p] = &spectator{removed: make(chan struct{})}
	return set[p].removed
}

// removeSpectator removes p from the set and detaches it with reason. It does nothing if p is not in the set.
func (set spectatorSet) removeSpectator(p *Participant, reason string) {
	if spectator := set[p]; spectator != nil {
		delete(set, p)
		close(spectator.removed)
		p.detachFromRoom(reason)
	}
}

// SetViewFaction shows a spectator the match as viewFaction sees it, or with game.FactionNeutral shows everything.
func (p *Participant) SetViewFaction(viewFaction game.Faction) error {
	return p.runInRoomErr(func(st *state) error {
		spectator := st.spectators[p]
		if spectator == nil {
			return errNotSpectating
		}
		spectator.viewFaction = viewFaction
		st.dirty.needsPublish = true
		return nil
	})
}

// StopSpectating detaches p from the room that it watches, if any.
func (p *Participant) StopSpectating() {
	p.runInRoom(func(st *state) { st.spectators.removeSpectator(p, "") })
}

// pollAdminRights removes spectator p when it stops being an admin, or returns when removed is closed. It has its own
// goroutine, because the room must not wait for the admins file.
func (r *Room) pollAdminRights(p *Participant, removed <-chan struct{}) {
	ticker := time.NewTicker(adminPollInterval)
	defer ticker.Stop()
	for p.session.IsAdmin() {
		select {
		case <-removed:
			return
		case <-ticker.C:
		}
	}
	r.runSync(func(st *state) { st.spectators.removeSpectator(p, "Your key is no longer an admin's.") })
}

// resolveViewFaction returns the faction that spectator chose if the room has that faction, and otherwise
// game.FactionNeutral.
func (st *state) resolveViewFaction(spectator *spectator) game.Faction {
	faction := spectator.viewFaction
	isSide := st.mode.HasSides && (faction == game.FactionHumans || faction == game.FactionVirus)
	hasFaction := func(s *seat) bool { return st.match.game.FactionOf(s.Player) == faction }
	if isSide || st.match != nil && st.roster.hasSeat(hasFaction) {
		return faction
	}
	return game.FactionNeutral
}
