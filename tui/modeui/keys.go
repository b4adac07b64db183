package modeui

import (
	"fmt"
	"slices"
	"strings"

	"infection/game/rules"
)

// KeyBinding is one entry of a key table in the help.
type KeyBinding struct {
	Keys   string // space-separated key names; a single capital letter names a position on a QWERTY keyboard
	Action string
}

// Loadout is the part of a player's state that the key table of BuilderControls depends on. Other tables ignore it.
type Loadout struct {
	Side         rules.Side
	AbilityTitle string
	ToolCount    int // the number of tool slots in the hotbar
}

func listBuilderKeys(loadout Loadout) []KeyBinding {
	ability := KeyBinding{"Q", strings.ToLower(loadout.AbilityTitle)}
	selection := KeyBinding{fmt.Sprintf("1-%d wheel", loadout.ToolCount%10), "select an item"}
	sideKeys := []KeyBinding{
		{"A D", "run; push to dig"}, {"W Space", "jump; hold to climb"}, {"S", "dig down"},
		{"mouse ←↑↓→", "aim the cursor"}, {"F click", "dig, or fire"}, {"E r-click", "place the item"},
		selection, ability, {"X", "auto-beam on or off"}, {"R", "recall, or to a beacon"},
	}
	if loadout.Side == rules.Virus {
		sideKeys = []KeyBinding{
			{"W A S D", "pan"}, {"mouse ←↑↓→", "move the cursor"}, {"F click", "grow, or lash an enemy"},
			{"V", "lash the nearest enemy"}, {"E r-click", "place the item"}, selection, ability,
			{"X", "shed your own flesh"}, {"R", "go to the alert or core"}, {"mid-click", "look there"},
		}
	}
	return slices.Concat(sideKeys, []KeyBinding{
		{"G", "rally flag for units"}, {"C", "cancel queued jobs"}, {"U", "upgrades"}, {"M", "map; G flags a far spot"},
		{"F spawner", "pause it, or go on"}, {"Z", "step or glide"}, {"Tab", "scores"}, {"T", "chat"},
		{"Esc", "menu"}, {"Ctrl+C", "disconnect"},
	})
}

func listSurvivalKeys(Loadout) []KeyBinding {
	return appendShooterKeys([]KeyBinding{
		{"A D", "run; push to dig"}, {"W Space", "jump; hold to climb"}, {"S", "dig down"},
		{"E r-click", "dig at the cursor"}, {"1-7 wheel", "pick a weapon"},
	})
}

func listArenaKeys(Loadout) []KeyBinding {
	return appendShooterKeys([]KeyBinding{{"W A S D", "move"}})
}

// appendShooterKeys appends the keys that all modes with ShooterControls share to modeKeys.
func appendShooterKeys(modeKeys []KeyBinding) []KeyBinding {
	return append(modeKeys, []KeyBinding{
		{"F", "fire at the nearest"}, {"Q click", "fire at the cursor"}, {"mouse ←↑↓→", "aim the cursor"},
		{"M", "map"}, {"Z", "step or glide"}, {"Tab", "scores"}, {"T", "chat"},
	}...)
}

// ListSpectatorKeys returns the key table for watching a match or a replay, which is the same in every mode.
func ListSpectatorKeys() []KeyBinding {
	return []KeyBinding{
		{"W A S D", "free camera"}, {"click", "look there"}, {"N", "follow the next player"}, {"M", "map"},
		{"Tab", "scores"}, {"V", "whose sight (live)"}, {"Space", "pause (replay)"}, {"- +", "speed (replay)"},
		{"< >", "seek 10 s (replay)"}, {"0-9", "seek by tenths (replay)"},
	}
}
