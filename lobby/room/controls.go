package room

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"infection/game/rules"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// Controls is the set of operations that a player can perform in their current room. It is safe for concurrent use, and
// waits at most for the room to finish its tick. Without a seat, methods other than SetIgnored return ErrNotInRoom.
type Controls struct {
	participant *Participant
	account     *account.Account // stores the player's preferences
}

// NewControls returns the Controls of participant, whose account is playerAccount.
func NewControls(participant *Participant, playerAccount *account.Account) *Controls {
	return &Controls{participant: participant, account: playerAccount}
}

// SetSide moves the player to side, and stores it as their preference. A change of sides clears Member.IsReady. During
// a match it is allowed only in a sandbox.
func (c *Controls) SetSide(side rules.Side) error {
	if err := CheckSide(side); err != nil {
		return err
	}
	return c.changeAndSaveRole(func(st *state, s *seat) error {
		if !st.mode.HasSides {
			return errNoSides
		}
		return st.roster.changeSide(s, side)
	})
}

// SetClass selects a class of the player's side, and stores it as their preference. During a match it is allowed only
// in a sandbox.
func (c *Controls) SetClass(className string) error {
	return c.changeAndSaveRole(func(st *state, s *seat) error {
		if class := st.settings.Rules.Classes[className]; class == nil || class.Side != s.Side {
			return fmt.Errorf("your side has no class called %q", keys.SanitiseText(className, keys.MaxNameRunes))
		}
		s.Class = className
		s.PreferredSide = cmp.Or(s.PreferredSide, s.Side)
		return nil
	})
}

// changeAndSaveRole runs change on the player's seat, and stores the resulting side and class as their preference.
// During a match it requires a mode with AllowsDropIn, and re-creates the player if the side or class changed.
func (c *Controls) changeAndSaveRole(change func(*state, *seat) error) error {
	var side rules.Side
	var class string
	err := c.withSeat(func(st *state, s *seat) error {
		if st.match != nil {
			if !st.mode.AllowsDropIn {
				return ErrMatchRunning
			}
			if err := c.participant.ChargeSeatChange(); err != nil {
				return err
			}
		}
		previousSide := s.Side
		previousClass := s.Class
		if err := change(st, s); err != nil {
			return err
		}
		side = s.Side
		class = s.Class
		if st.match == nil {
			st.stage = StageWaiting
		} else if side != previousSide || class != previousClass {
			st.match.game.RemovePlayer(s.Player)
			st.match.addPlayer(s)
		}
		st.dirty.markDirty()
		return nil
	})
	if err != nil {
		return err
	}
	return c.account.ChangeSettings(func(settings *store.Settings) {
		settings.Side = string(side)
		settings.SetPreferredClass(side, class)
	})
}

// SetReady sets Member.IsReady. A public room starts a countdown once a majority is ready.
func (c *Controls) SetReady(isReady bool) error {
	return c.withWaitingRoom(func(_ *state, s *seat) error {
		s.IsReady = isReady
		return nil
	})
}

// StartMatch starts a match or a rematch immediately, with bots in the empty seats. While Settings.IsQuick is set any
// member may call it. Otherwise only the host may, if there is one, and all other connected people must be ready.
func (c *Controls) StartMatch() error {
	return c.withWaitingRoom(func(st *state, s *seat) error {
		if !st.settings.IsQuick {
			if st.roster.hostID != 0 && st.roster.hostID != s.ID {
				return ErrNotHost
			}
			if st.roster.hasSeat(func(other *seat) bool { return other != s && isConnected(other) && !other.IsReady }) {
				return ErrNotReady
			}
		}
		return st.startMatchWithinLimits()
	})
}

// SetPublic makes the room public or private. Only the host may call it.
func (c *Controls) SetPublic(isPublic bool) error {
	return c.withHostInWaitingRoom(func(st *state) error {
		st.settings.IsPublic = isPublic
		return nil
	})
}

// SetSize sets Info.Size, moves excess people to the other side, and removes excess bots. Only the host may call it.
func (c *Controls) SetSize(size int) error {
	return c.withHostInWaitingRoom(func(st *state) error {
		if err := CheckSize(st.settings.Mode, size); err != nil {
			return err
		}
		return st.roster.resizeSides(size)
	})
}

// AddBot adds a bot. With rules.NoSide it joins the smaller side, and with level 0 it gets the room's default level.
// Only the host may call it.
func (c *Controls) AddBot(side rules.Side, level int) error {
	return c.withHostInWaitingRoom(func(st *state) error {
		if level == 0 {
			level = st.roster.chooseBotLevel()
		}
		if side == rules.NoSide || !st.mode.HasSides {
			side = st.roster.findSmallerSide(isAnySeat)
		}
		if err := cmp.Or(CheckBotLevel(level), CheckPreferredSide(side)); err != nil {
			return err
		}
		if st.roster.countSeatsOnSide(side, isAnySeat) >= st.roster.computeSideCapacity() {
			return fmt.Errorf("there is no free seat for a bot: the limit is %d", st.roster.computeSideCapacity())
		}
		st.roster.addBot(side, level)
		return nil
	})
}

// SetBotLevel changes the level of the bot with id. Only the host may call it.
func (c *Controls) SetBotLevel(id MemberID, level int) error {
	return c.withHostInWaitingRoom(func(st *state) error {
		s := st.roster.findByID(id)
		if s == nil || !isBot(s) {
			return errNoMember
		}
		if err := CheckBotLevel(level); err != nil {
			return err
		}
		s.BotLevel = level
		s.Rating = progress.ComputeBotRating(level)
		return nil
	})
}

// RemoveMember removes the bot or person with id; a person is banned from the room. Only the host may call it.
func (c *Controls) RemoveMember(id MemberID) error {
	return c.withHostInWaitingRoom(func(st *state) error {
		s := st.roster.findByID(id)
		if s == nil || id == st.roster.hostID {
			return errNoMember
		}
		if isPerson(s) {
			st.bans.addBan(s.Owner, st.config.Database.HashAddress(s.addr))
		}
		st.removeMember(s, "The host removed you from the room.")
		return nil
	})
}

// SendChat sends text to the room, or with isTeamOnly to the player's side. Empty text is ignored.
func (c *Controls) SendChat(text string, isTeamOnly bool) error {
	if utf8.RuneCountInString(text) > keys.MaxChatRunes {
		return ErrChatLength
	}
	text = keys.SanitiseText(text, keys.MaxChatRunes)
	if text == "" {
		return nil
	}
	if err := c.participant.session.CheckSanction(keys.Mute); err != nil {
		return err
	}
	return c.withSeat(func(st *state, s *seat) error {
		if !c.participant.chatRate.tryRecordLine(time.Now()) {
			return ErrChatRate
		}
		st.chat.addPlayerLine(s, text, isTeamOnly && st.mode.HasSides)
		return nil
	})
}

// SetIgnored hides or shows all chat of name, past and future. It changes Settings.IgnoredNames, and needs no seat.
func (c *Controls) SetIgnored(name string, isIgnored bool) error {
	name, err := keys.ParseName(name)
	if err != nil {
		return err
	}
	isSameName := func(other string) bool { return keys.FoldName(other) == keys.FoldName(name) }
	err = c.account.ChangeSettings(func(settings *store.Settings) {
		settings.IgnoredNames = slices.DeleteFunc(settings.IgnoredNames, isSameName)
		if isIgnored {
			settings.IgnoredNames = append(settings.IgnoredNames, name)
		}
	})
	c.participant.runInRoom(func(st *state) { st.dirty.needsPublish = true })
	return err
}

// withSeat runs fn on the room's goroutine, with the player's seat.
func (c *Controls) withSeat(fn func(*state, *seat) error) error {
	return c.participant.runInRoomErr(func(st *state) error {
		s := st.roster.findByParticipant(c.participant)
		if s == nil {
			return ErrNotInRoom
		}
		return fn(st, s)
	})
}

// withWaitingRoom is withSeat for operations that are allowed only between matches. It sets the stage to StageWaiting,
// and marks the room dirty.
func (c *Controls) withWaitingRoom(fn func(*state, *seat) error) error {
	return c.withSeat(func(st *state, s *seat) error {
		if st.match != nil {
			return ErrMatchRunning
		}
		st.stage = StageWaiting
		st.dirty.markDirty()
		return fn(st, s)
	})
}

// withHostInWaitingRoom is withWaitingRoom for operations that only the host may perform. It fails in a tutorial.
func (c *Controls) withHostInWaitingRoom(fn func(*state) error) error {
	return c.withWaitingRoom(func(st *state, s *seat) error {
		if st.settings.IsTutorial {
			return errTutorial
		}
		if st.roster.hostID != s.ID {
			return ErrNotHost
		}
		return fn(st)
	})
}
