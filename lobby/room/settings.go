package room

import (
	"cmp"
	"errors"
	"fmt"

	"infection/game"
	"infection/game/rules"
	"infection/lobby/account"
	"infection/lobby/internal/persist"
)

// Settings are the configuration of a room. They are part of the checkpoint.
type Settings struct {
	Mode       game.Mode `cbor:"Mode"`
	Name       string    `cbor:"Name"` // a sandbox's name; empty for other rooms
	IsPublic   bool      `cbor:"Public"`
	IsQuick    bool      `cbor:"Quick"`    // quick play is waiting for players; cleared when the first match starts
	IsHostless bool      `cbor:"Hostless"` // the room was opened by quick play, and never has a host
	IsTutorial bool      `cbor:"Tutorial"`
	Size       int       `cbor:"Size"` // players per side, or in total without sides; see Info.Size for 0
	// the level of the bots that fill empty seats; nil derives it from the people's ratings
	BotLevel *int    `cbor:"Level"`
	Seed     *uint64 `cbor:"Seed"` // nil selects a random seed for each match

	Rules *rules.Rules `cbor:"-"` // the next match's rules; nil selects Config.Rules
}

// CountInitialBots returns the number of bots in a new room with one person. It is 0 unless the mode has
// KeepsPopulation.
func (s Settings) CountInitialBots() int {
	mode := s.Mode.Info()
	if !mode.KeepsPopulation {
		return 0
	}
	return min(targetPopulation, cmp.Or(s.Size, mode.MaxPlayers)) - 1
}

// Creator identifies the user who created a room, for the limits on open rooms. It is part of the checkpoint.
type Creator struct {
	Owner   account.OwnerID     `cbor:"Holder"`
	Address persist.AddressHash `cbor:"Address"`
}

// CheckSide returns an error unless side is rules.Human or rules.Virus.
func CheckSide(side rules.Side) error {
	if side != rules.Human && side != rules.Virus {
		return errors.New("a side is human or virus")
	}
	return nil
}

// CheckPreferredSide is CheckSide that also accepts rules.NoSide.
func CheckPreferredSide(side rules.Side) error {
	if side == rules.NoSide {
		return nil
	}
	return CheckSide(side)
}

// CheckSize returns an error unless size is 0 or within the ComputeRoomSizeRange of mode.
func CheckSize(mode game.Mode, size int) error {
	info := mode.Info()
	minSize, maxSize := info.ComputeRoomSizeRange()
	if size == 0 || minSize <= size && size <= maxSize {
		return nil
	}
	unit := "players"
	if info.HasSides {
		unit = "players a side"
	}
	return fmt.Errorf("%s takes %d to %d %s", mode, minSize, maxSize, unit)
}

// CheckBotLevel returns an error unless level is from 1 to rules.MaxBotLevel.
func CheckBotLevel(level int) error {
	if level < 1 || level > rules.MaxBotLevel {
		return fmt.Errorf("a bot's level is from 1 to %d", rules.MaxBotLevel)
	}
	return nil
}
