package pages

import (
	"fmt"
	"slices"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/tui/ui"
)

// MaxListedItems bounds the lists of rooms, players, sanctions and admins' actions, so that the cost of rendering one
// does not grow with the server's load.
const MaxListedItems = 100

// BuildSideItem returns the menu item that shows side. Changing it calls onToggle.
func BuildSideItem(side rules.Side, onToggle func()) ui.Item {
	return ui.Item{
		Label: "Side", Value: FormatSide(side), Hint: DescribeSideObjective(side), OnChange: func(int) { onToggle() },
	}
}

// BuildClassItem returns the menu item that cycles through side's classes, starting at className. Changing it
// calls onChange with the new class's name.
func BuildClassItem(gameRules *rules.Rules, side rules.Side, className string, onChange func(string)) ui.Item {
	class := (&game.PlayerInfo{Side: side, Class: className}).ResolveClass(gameRules)
	return ui.Item{
		Label: "Class", Value: class.Title,
		Hint:     fmt.Sprintf("%s. %s %s.", Capitalise(class.Description), class.Ability.Title, class.Ability.Description),
		OnChange: func(delta int) { onChange(ui.CycleOption(gameRules.ListClasses(side), class, delta).Name) },
	}
}

// BuildIgnoreItem returns the menu item that toggles whether the chat of the player called name is hidden.
func BuildIgnoreItem(session *Context, name string) ui.Item {
	isIgnored := slices.ContainsFunc(session.Client.User().Settings.IgnoredNames, func(ignoredName string) bool {
		return keys.FoldName(ignoredName) == keys.FoldName(name)
	})
	item := ui.Item{ID: "ignore " + name, Label: "Ignore " + name, OnActivate: func() {
		session.RunTaskWithoutContext(func() error { return session.Client.Controls().SetIgnored(name, !isIgnored) })
	}}
	if isIgnored {
		item.Label = "Stop ignoring " + name
	}
	return item
}

// CycleLevel returns level plus delta, wrapped into the range from 1 to maxLevel. delta is -1 or 1.
func CycleLevel(level, delta, maxLevel int) int { return (level-1+delta+maxLevel)%maxLevel + 1 }
