package account

import (
	"errors"

	"infection/keys"
	"infection/lobby/store"
)

// errSuperseded is the drop reason of a session that a newer handoff of the same SSH session has replaced.
var errSuperseded = errors.New("the visit has gone on over a new link")

// Handoff describes the user of a session that continues on another node. Only a node may issue one.
type Handoff struct {
	SessionID string         `json:"Visit"` // identifies the SSH session; the same on every node
	Identity  keys.Identity  `json:"Identity"`
	Settings  store.Settings `json:"Settings"` // may be newer than the stored settings

	// The remaining fields describe a guest, who has no stored profile.
	IsGuest    bool   `json:"Guest"`
	Name       string `json:"Name"`
	Colour     string `json:"Colour"`
	ResumeCode string `json:"ResumeCode"`
	Rating     int    `json:"Rating"`
}

// BuildHandoff returns a Handoff with sessionID and the session's current identity, settings and guest state.
func (s *Session) BuildHandoff(sessionID string) Handoff {
	user := s.User()
	handoff := Handoff{SessionID: sessionID, Identity: s.identity, Settings: user.Settings, IsGuest: user.IsGuest}
	if user.IsGuest {
		handoff.Name = user.Name
		handoff.Colour = user.Colour
		handoff.ResumeCode = user.resumeCode
		handoff.Rating = user.Rating
	}
	return handoff
}

// AcceptHandoff applies handoff to a new session of handoff.Identity. It drops any earlier session with the same ID,
// whose link has broken, so that the player regains the seat without a takeover prompt.
func (s *Session) AcceptHandoff(handoff Handoff) {
	user := *s.User()
	if handoff.IsGuest {
		user = s.buildGuestUser(Guest{
			Name: handoff.Name, Colour: handoff.Colour, Rating: handoff.Rating, ResumeCode: handoff.ResumeCode,
		})
	}
	user.Settings = handoff.Settings
	s.transitionMu.Lock()
	defer s.transitionMu.Unlock()
	s.handoffID.Store(&handoff.SessionID)
	s.setUser(user)
	for _, other := range s.service.listSessions(user.ComputeOwnerID()) {
		if id := other.handoffID.Load(); other != s && id != nil && *id == handoff.SessionID {
			other.Drop(errSuperseded)
		}
	}
}
