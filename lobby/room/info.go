package room

import (
	"time"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/progress"
)

// Stage is a room's phase in the cycle of matches. Its values are stored.
type Stage string

// The stages. StageOver is the waiting room directly after a match. It becomes StageWaiting when a member changes the
// room's setup or their readiness, or after overStageDuration.
const (
	StageWaiting Stage = "waiting"
	StagePlaying Stage = "playing"
	StageOver    Stage = "over"
)

// PauseReason is the reason why a match is not ticking, as text for players. It is empty while the match runs.
type PauseReason string

// The pause reasons.
const (
	PauseNobodyConnected PauseReason = "Paused: nobody is connected"
	PauseRestored        PauseReason = "The server restarted: waiting for the other players"
	PauseBotLimit        PauseReason = "Paused: too many bots play for your address"
	PauseLeaseExpired    PauseReason = "Paused: the server has lost touch with its database"
)

// MemberID identifies a member for the lifetime of a room. 0 means no member.
type MemberID int

// Info is the state of a room as one participant may see it. It is immutable.
type Info struct {
	Code       string // the room's code, formatted by keys.FormatCode
	Name       string // a sandbox's name; empty for other rooms
	Mode       game.Mode
	Rules      *rules.Rules // defines the selectable classes
	Stage      Stage
	IsPublic   bool
	IsQuick    bool // quick play is waiting for players; it starts the match and assigns the sides automatically
	IsTutorial bool
	// Size is the number of players per side, or in total in a mode without sides; bots fill the empty seats. At 0 the
	// capacity is the mode's maximum, and bots only equalise the sides.
	Size int

	Members  []Member // the people and bots, in the order in which they joined
	HostID   MemberID // 0 if the room has no host, as in quick play, arenas and sandboxes
	SelfID   MemberID // the member who receives this Info; 0 for a spectator
	PlayerID game.PlayerID

	IsSpectator      bool
	ViewFaction      game.Faction // the faction whose view a spectator sees; game.FactionNeutral shows everything
	CountdownSeconds int          // seconds until the match starts or a restored one resumes; 0 without a countdown
	PauseReason      PauseReason

	JoinCommand   string         // the ssh command that joins the room; empty while nobody can join
	ResumeCommand string         // the ssh command that resumes a guest's seat; empty for a player with a profile
	ChatLines     []ChatLine     // oldest first
	LastMatch     *FinishedMatch // the previous match's result; nil before the first result and during a match
	// the reward for the recipient's last arena run; nil until that run is stored, and after the player rejoins
	RunReward *progress.Reward
}

// FindMember returns the member with id, or nil.
func (info *Info) FindMember(id MemberID) *Member {
	for i := range info.Members {
		if info.Members[i].ID == id {
			return &info.Members[i]
		}
	}
	return nil
}

// Member is a person or a bot in a room.
type Member struct {
	ID          MemberID
	PlayerID    game.PlayerID // the member's player in the running match
	Name        string
	Colour      string
	Side        rules.Side
	Class       string
	Rating      int
	IsReady     bool
	IsGuest     bool
	IsConnected bool // false for a bot
	IsBot       bool
	HasStandIn  bool // a bot plays for this disconnected person
	BotLevel    int  // the level of the bot that plays this seat, permanently or for a disconnected person
}

// ChatLine is a chat message from a player, or a system message.
type ChatLine struct {
	Sender     string // empty for a system message
	Colour     string
	Side       rules.Side
	IsTeamOnly bool // only members on Side can read the line
	Text       string
	SentAt     time.Time

	foldedSender string // keys.FoldName of Sender
}

// FinishedMatch is the result of a match that has ended.
type FinishedMatch struct {
	ID            string // identifies both the stored result and the replay
	FinalSnapshot *game.Snapshot
	Players       []FinishedPlayer
	BotLevel      *int // the bots' level if the player chose one; otherwise nil
	IsStored      bool // the result is in the database; until then no player has a Reward
	HasReplay     bool // the match was recorded; the replay is available once IsStored
	IsTutorial    bool
}

// FindPlayer returns the result line of the member with id, or nil.
func (f *FinishedMatch) FindPlayer(id MemberID) *FinishedPlayer {
	for i := range f.Players {
		if f.Players[i].MemberID == id {
			return &f.Players[i]
		}
	}
	return nil
}

// FinishedPlayer is one line of a match result. A player who left and the bot that replaced them each have a line.
type FinishedPlayer struct {
	progress.Player
	MemberID MemberID         `cbor:"Member"`
	PlayerID game.PlayerID    `cbor:"Seat"`   // the player's ID in FinishedMatch.FinalSnapshot
	Reward   *progress.Reward `cbor:"Reward"` // nil for a guest or a bot
}
