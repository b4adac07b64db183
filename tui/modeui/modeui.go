// Package modeui declares the user interface of each game mode, in one table row per mode. Screens, controls and the
// HUD read a Row or a field of game.ModeInfo, and never compare mode names.
package modeui

import (
	"infection/game"
	"infection/game/rules"
)

// Row is the user interface of one mode.
type Row struct {
	Mode  game.Mode
	Title string
	Help  string // a summary of the rules

	// HomeKey is the shortcut of the mode's item on the home screen, and HomeHint is that item's hint. The item opens
	// an introduction with the rules and the keys. A mode whose HomeKey is 0 has no such item.
	HomeKey  rune
	HomeHint string

	IsHostable         bool   // the hosting screen offers the mode
	IsJoinedByName     bool   // a listed room is entered by its name, not by its code
	HasSideMenu        bool   // the match menu offers a change of side and class
	InvitationFootnote string // shown below the invitation in the match menu

	Controls ControlScheme
	ListKeys func(Loadout) []KeyBinding

	HUD       HUDLayout
	HUDHelp   string // explains the HUD, at the end of the help in a match
	ShowsTips bool   // the HUD shows tips to a new player

	// ListScoreColumns returns the scoreboard's numeric columns. The side is rules.NoSide in a mode without sides.
	ListScoreColumns func(view *game.View, side rules.Side) []ScoreColumn
	// CompareRanks orders the scoreboard of a mode without sides, best first.
	CompareRanks func(a, b *game.Player) int
}

// ControlScheme selects the mapping from keys and mouse buttons to commands.
type ControlScheme uint8

const (
	// BuilderControls maps input to digging, growing and building, with a hotbar of tools.
	BuilderControls ControlScheme = iota
	// ShooterControls maps input to firing, weapon selection and digging, without a hotbar of tools.
	ShooterControls
)

// HUDLayout selects the contents of the status rows.
type HUDLayout uint8

const (
	// TeamHUD shows both sides' life, the vents, the player's resources and the tools.
	TeamHUD HUDLayout = iota
	// SurvivalHUD shows the count of survivors, the player's health and the weapons.
	SurvivalHUD
	// ArenaHUD shows the player's mass and the leaderboard.
	ArenaHUD
)

// Rows iterates over the table in menu order. It does not allocate.
func Rows(yield func(Row) bool) {
	for _, row := range [...]Row{
		{
			Mode: game.ModeInfection, Title: "Infection", Help: GameHelp,
			IsHostable: true, InvitationFootnote: "A friend replaces a bot, on the side with fewer people.",
			Controls: BuilderControls, ListKeys: listBuilderKeys,
			HUD: TeamHUD, HUDHelp: teamHUDHelp, ShowsTips: true,
			ListScoreColumns: listTeamScoreColumns,
		},
		{
			Mode: game.ModeSandbox, Title: "Sandbox", Help: GameHelp,
			IsJoinedByName: true, HasSideMenu: true,
			Controls: BuilderControls, ListKeys: listBuilderKeys,
			HUD: TeamHUD, HUDHelp: teamHUDHelp,
			ListScoreColumns: listTeamScoreColumns,
		},
		{
			Mode: game.ModeSurvival, Title: "Survival", Help: survivalHelp,
			HomeKey: 'v', HomeHint: "One life, five minutes, the last one wins.", IsHostable: true,
			Controls: ShooterControls, ListKeys: listSurvivalKeys,
			HUD:              SurvivalHUD,
			ListScoreColumns: listSurvivalScoreColumns, CompareRanks: compareByRankThenKills,
		},
		{
			Mode: game.ModeArena, Title: "Arena", Help: arenaHelp,
			HomeKey: 'n', HomeHint: "Eat, grow and shoot. Drop in at once.",
			Controls: ShooterControls, ListKeys: listArenaKeys,
			HUD:              ArenaHUD,
			ListScoreColumns: listArenaScoreColumns, CompareRanks: compareByMassDescending,
		},
	} {
		if !yield(row) {
			return
		}
	}
}

// Lookup returns the row of mode, without allocating. For an unknown mode, as in a replay from a later release, it
// returns a generic row that supports spectating.
func Lookup(mode game.Mode) Row {
	for row := range Rows {
		if row.Mode == mode {
			return row
		}
	}
	return Row{
		Mode: mode, Help: GameHelp, ListKeys: listArenaKeys,
		ListScoreColumns: listSurvivalScoreColumns, CompareRanks: compareByRankThenKills,
	}
}
