package room

import "infection/game"

// Listing is an entry of the room list.
type Listing struct {
	Code        string     `json:"code"`
	Name        string     `json:"name,omitempty"` // a sandbox's name; empty for other rooms
	Mode        game.Mode  `json:"mode"`
	Stage       Stage      `json:"stage"`
	PlayerCount int        `json:"players"` // the number of people, connected or not; excludes bots
	BotCount    int        `json:"bots"`
	Capacity    int        `json:"capacity"`
	IsOpen      bool       `json:"open"` // one more person can join now
	IsPublic    bool       `json:"public"`
	HostName    string     `json:"host,omitempty"`
	MeanRating  int        `json:"rating"` // the mean rating of the people
	IsPaused    bool       `json:"paused"`
	Tick        game.Ticks `json:"tick"`
	MatchID     string     `json:"match,omitempty"` // the ID of the running match; distinguishes rematches
}

// SharedListing is the JSON that a room stores with each checkpoint, for the other nodes of a cluster.
type SharedListing struct {
	Listing
	IsQuick bool `json:"quick"` // the room is a quick-play room that is waiting for its first match
}

// AcceptsQuickPlay reports whether the room is public and open, and has the Mode and IsQuick of settings.
func (l *SharedListing) AcceptsQuickPlay(settings Settings) bool {
	return l.Mode == settings.Mode && l.IsPublic && l.IsOpen && l.IsQuick == settings.IsQuick
}

// Summary is the state of a room that other goroutines can read without waiting for it. It is immutable, and
// Listing.Tick is not set.
type Summary struct {
	SharedListing
	ConnectedCount int // the number of people who are connected to their seats
}
