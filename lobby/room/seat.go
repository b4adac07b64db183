package room

import (
	"net/netip"
	"time"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/lobby/account"
	"infection/lobby/progress"
)

// seat is a member of a room: a person or a bot. Its exported fields are part of the checkpoint.
type seat struct {
	ID            MemberID           `cbor:"ID"`
	Owner         account.OwnerID    `cbor:"Holder"`  // empty for a bot
	JoinedAtNS    int64              `cbor:"SinceNS"` // when the seat was taken, in nanoseconds since the Unix epoch
	Profile       progress.ProfileID `cbor:"Profile"` // 0 for a guest or a bot
	Fingerprint   string             `cbor:"Fingerprint"`
	Name          string             `cbor:"Name"`
	Side          rules.Side         `cbor:"Side"`
	PreferredSide rules.Side         `cbor:"Wish"`
	Class         string             `cbor:"Class"`
	Look          game.Look          `cbor:"Look"`
	Rating        int                `cbor:"Rating"`
	IsReady       bool               `cbor:"Ready"`
	IsFiller      bool               `cbor:"Filler"` // the seat is a bot added to fill one match, and is removed after it
	// the level of the seat's bot: a permanent one, a substitute for an absent person, or the one that the person
	// replaced
	BotLevel int `cbor:"Level"`

	Player        game.PlayerID `cbor:"Player"`
	Bot           *bot.Bot      `cbor:"Brain"` // the bot that controls the player; nil if none does
	Participation participation `cbor:"Share"`
	IsRunOver     bool          `cbor:"RunOver"` // the arena player was eliminated and has not rejoined yet

	IsAwaited bool `cbor:"Awaited"` // the person was connected when the server stopped
	// AbsentDuration is set only in a checkpoint. It replaces absentSince, so that the server's downtime does not count.
	AbsentDuration time.Duration `cbor:"AwayFor"`

	participant   *Participant // nil for a bot and for an absent person
	addr          netip.Addr   // the IP address of the last attached participant
	absentSince   time.Time
	chatLines     []ChatLine // the lines that this person was allowed to read when they were sent
	anonymiser    anonymiser // hides the person's name in the replay, if the person is a guest
	lastRun       arenaRun
	expulsion     Expulsion // how an admin selected the seat for removal; 0 unless Room.ExpelMember is removing it
	pendingNotice string    // a notice deferred until the next Info, because entering a room clears the screen; "" if none
}

// seatPredicate selects seats.
type seatPredicate func(*seat) bool

func isAnySeat(*seat) bool     { return true }
func isPerson(s *seat) bool    { return s.Owner != "" }
func isBot(s *seat) bool       { return s.Owner == "" }
func isGuest(s *seat) bool     { return isPerson(s) && s.Profile == 0 }
func isConnected(s *seat) bool { return s.participant != nil }
func isAbsent(s *seat) bool    { return isPerson(s) && s.participant == nil }

// newPersonSeat returns a seat for user that has no ID and no side yet.
func newPersonSeat(user *account.User) *seat {
	s := &seat{Owner: user.ComputeOwnerID(), JoinedAtNS: time.Now().UnixNano(), Profile: user.ID, Name: user.Name}
	s.copyLookAndRating(user)
	return s
}

// copyLookAndRating copies the look and the rating of user, which can change while the seat exists.
func (s *seat) copyLookAndRating(user *account.User) {
	outfit := user.ComputeOutfit(time.Now())
	s.Look = game.Look{Colour: user.Colour, Suit: outfit.Suit, Flesh: outfit.Flesh, Beam: outfit.Beam}
	s.Rating = user.Rating
}

// isAttachedToOtherParticipant reports whether s has a participant other than p whose session has not been dropped.
func (s *seat) isAttachedToOtherParticipant(p *Participant) bool {
	return s.participant != nil && s.participant != p && s.participant.session.DropReason() == nil
}

// computeStandInLevel returns the level of the bot that substitutes for the person. A seat that belonged to a bot
// keeps that bot's level, so that a latecomer who leaves does not change the difficulty.
func (s *seat) computeStandInLevel() int {
	if s.Participation.IsLatecomer {
		return s.BotLevel
	}
	return progress.ComputeBotLevel(s.Rating)
}

func (s *seat) buildPlayerInfo() game.PlayerInfo {
	return game.PlayerInfo{Name: s.Name, IsBot: isBot(s) || s.Bot != nil, Side: s.Side, Class: s.Class, Look: s.Look}
}

func (s *seat) buildMember() Member {
	member := Member{
		ID: s.ID, PlayerID: s.Player, Name: s.Name, Colour: s.Look.Colour, Side: s.Side, Class: s.Class, Rating: s.Rating,
		IsReady: s.IsReady, IsGuest: isGuest(s), IsConnected: isConnected(s), IsBot: isBot(s),
		HasStandIn: isPerson(s) && s.Bot != nil,
	}
	if member.IsBot || member.HasStandIn {
		member.BotLevel = s.BotLevel
	}
	return member
}
