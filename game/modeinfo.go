package game

// Mode identifies a game mode. Its values are persisted, and must not change.
type Mode string

// The modes.
const (
	ModeInfection Mode = "infection"
	ModeSandbox   Mode = "sandbox"
	ModeSurvival  Mode = "survival"
	ModeArena     Mode = "arena"
)

// ModeInfo declares the properties of a mode, so that callers need not compare mode names. A mode's behaviour is in its
// mode_*.go file in package sim.
type ModeInfo struct {
	MinPlayers, MaxPlayers int // the bounds of a match's player count, including bots

	HasSides         bool // true if humans play against the virus; false if each player plays alone
	AllowsDropIn     bool // there is no waiting room and no end: players join and leave a running match
	IsPractice       bool // no bot plays, nobody can win and no result is stored
	KeepsPopulation  bool // bots join and leave to keep the player count constant
	ScoresRuns       bool // each run (one life, from spawn to elimination) is stored as a separate result
	AllowsRejoin     bool // an eliminated player can start a new run with OpRejoin
	IsRecorded       bool // a match is stored as a replay
	HasAssault       bool // the match has timed phases: truce, assault and collapse (see Phase)
	AllowsConcession bool // a side can vote to concede
	HasElimination   bool // a player has one life
	HasShrinkingRing bool // neutral flesh fills the map outside Status.Ring
	HasStealth       bool // a pickup can hide a player, and that player's events, from enemies
	HasCellBodies    bool // a body is a floating cell that grows by eating
}

// Info returns the properties of m, or the zero ModeInfo if m is not a mode.
func (m Mode) Info() ModeInfo {
	switch m {
	case ModeInfection:
		return ModeInfo{
			MinPlayers: 2, MaxPlayers: 16, HasSides: true, IsRecorded: true, HasAssault: true, AllowsConcession: true,
		}
	case ModeSandbox:
		return ModeInfo{MinPlayers: 1, MaxPlayers: 16, HasSides: true, AllowsDropIn: true, IsPractice: true}
	case ModeSurvival:
		return ModeInfo{
			MinPlayers: 2, MaxPlayers: 6,
			IsRecorded: true, HasElimination: true, HasShrinkingRing: true, HasStealth: true,
		}
	case ModeArena:
		return ModeInfo{
			MinPlayers: 1, MaxPlayers: 30,
			AllowsDropIn: true, KeepsPopulation: true, ScoresRuns: true, AllowsRejoin: true, HasCellBodies: true,
		}
	}
	return ModeInfo{}
}

// ComputeRoomSizeRange returns the inclusive bounds of a room's size: players per side if HasSides, otherwise the
// total.
func (i ModeInfo) ComputeRoomSizeRange() (minSize, maxSize int) {
	if i.HasSides {
		return 1, i.MaxPlayers / 2
	}
	return i.MinPlayers, i.MaxPlayers
}
