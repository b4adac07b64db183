// Package progress computes the rewards of a finished match: points, rating, gold, daily task progress, medals and
// ladder levels. It also defines the shop's catalogue. It is pure: it keeps no state and reads no clock.
package progress

import "time"

// ProfileID identifies a profile and is never reused. Zero means a guest or a bot.
type ProfileID int64

// Mode identifies a game mode. Its values are stored.
type Mode string

// The modes that grant rewards. A result of any other mode grants none.
const (
	Infection Mode = "infection"
	Survival  Mode = "survival"
	Arena     Mode = "arena" // a Result covers one player's run, from joining until elimination or leaving
	Tutorial  Mode = "tutorial"
)

// Outcome is how a match ended for a player. Its values are stored; an arena run has none.
type Outcome string

// The values of Outcome. In survival the last player alive wins; in the tutorial, a player who completes it.
const (
	Win  Outcome = "win"
	Loss Outcome = "loss"
	Draw Outcome = "draw"
)

// Stats holds a player's counters for one match, by stored name. Names other than the constants below are stored too.
type Stats map[string]int

// The keys of Stats.
const (
	StatKills      = "kills"
	StatDeaths     = "deaths"
	StatDug        = "dug"   // the number of blocks that the player dug
	StatGrown      = "grown" // the number of blocks that the player grew
	StatBuilt      = "built" // the number of buildings that the player built
	StatDamage     = "damage"
	StatBaseDamage = "base_damage"
	StatLongestCut = "longest_cut" // the maximum number of flesh blocks disconnected by one cut
	StatVents      = "vents"       // the number of vents that the player claimed
	StatCrates     = "crates"
	StatRelics     = "relics"
	StatCrits      = "crits"
	StatPeakMass   = "peak_mass"
)

// Result describes a finished match.
type Result struct {
	ID          string `json:"id"` // assigned at match start, so that a restored match keeps it
	Mode        Mode   `json:"mode"`
	Public      bool   `json:"public"`
	LadderLevel int    `json:"ladder"` // the opposing bots' level in a ladder match; otherwise 0
	ChosenSeed  bool   `json:"chosen_seed"`
	// The match ended by concession. This affects rewards, but is not stored in the match history.
	Conceded bool `json:"conceded,omitempty"`
	// EndedAt is when the match ended, which selects the day and week that it counts for.
	EndedAt  time.Time     `json:"ended"`
	Duration time.Duration `json:"length"` // the match's play time, excluding pauses
	Players  []Player      `json:"players"`
}

// Player is the participation of one person or bot in a match. A person who abandoned the match keeps an entry in
// addition to that of the seat's next occupant.
type Player struct {
	Profile   ProfileID `json:"profile"`
	Name      string    `json:"name"`
	Bot       bool      `json:"bot"`
	BotLevel  int       `json:"bot_level"` // the bot's level; for a person, that of the bot that played for MissedDuration
	Side      string    `json:"side"`
	Team      int       `json:"team"` // the player's team in infection mode; in other modes all players are opponents
	Outcome   Outcome   `json:"outcome"`
	Rank      int       `json:"place"` // the 1-based final ranking; set only in survival and arena
	Abandoned bool      `json:"abandoned"`
	Late      bool      `json:"late,omitempty"` // the person replaced a bot in the second half of the match
	// PresentPercent is the percentage of the match for which the player was connected. ActivePercent is the percentage
	// of 10 s intervals in which the player sent a command. In survival, both cover only the time until the player's
	// death.
	PresentPercent int   `json:"present_percent"`
	ActivePercent  int   `json:"active_percent"`
	Stats          Stats `json:"figures"`
	// EliminatedDuration is the time from the player's elimination to the end of a survival round.
	EliminatedDuration time.Duration `json:"outlived,omitempty"`

	// SeatNumber is equal for all consecutive occupants of one seat. 0 means the seat's only occupant.
	SeatNumber int `json:"seat_number,omitempty"`
	// MissedDuration is the time for which others played the seat: before the person joined, after the person left, and
	// during StandInDuration.
	MissedDuration time.Duration `json:"missed,omitempty"`
	// StandInDuration is the time for which a bot played the seat while the person was disconnected.
	StandInDuration time.Duration `json:"stand_in,omitempty"`
	DropIn          bool          `json:"drop_in,omitempty"` // the person replaced a bot after the start of the match
	// The person was removed from the match by an admin action that targeted another player.
	Excused bool `json:"excused,omitempty"`
}

const (
	minActivePercent = 25
	// minParticipationDuration is the play time after which a person counts as an opponent even if the person then
	// leaves.
	minParticipationDuration = time.Minute
)

func (p Player) isAbsent() bool { return p.PresentPercent <= 50 }
func (p Player) isIdle() bool   { return p.ActivePercent < minActivePercent }

// isActiveOpponent reports whether p is a bot, a person who was neither absent nor idle and did not abandon the match,
// or a person who was active for at least minParticipationDuration.
func (r Result) isActiveOpponent(p Player) bool {
	isActiveToEnd := !p.Abandoned && !p.isAbsent() && !p.isIdle()
	activeDuration := r.Duration * time.Duration(p.ActivePercent) / 100
	return p.Bot || isActiveToEnd || activeDuration >= minParticipationDuration
}

func countMatching[T any](items []T, predicate func(T) bool) (count int) {
	for _, item := range items {
		if predicate(item) {
			count++
		}
	}
	return count
}
