package sprite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game/rules"
	"infection/tui/scene/canvas"
)

func TestEveryEntityDefAndClassHasSpriteInBothSheets(t *testing.T) {
	gameRules := rules.LoadDefault()
	var names []string
	for _, def := range gameRules.EntityDefs() {
		// A body is drawn with its class's sprite or as an arena cell, and gear as a badge.
		if def.Role != rules.RoleBody && def.Gear == nil {
			names = append(names, def.Name)
		}
	}
	for _, class := range gameRules.ListClasses(rules.Human) {
		names = append(names, class.Name)
	}
	for _, name := range names {
		if s := Find(name); assert.NotNil(t, s, "neither sheet has an entry for %s", name) {
			assert.NotEmpty(t, s.frames[canvas.StyleUnicode][PoseIdle], "sprites.txt has no idle frame for %s", name)
			assert.NotEmpty(t, s.frames[canvas.StyleASCII][PoseIdle], "sprites_ascii.txt has no idle frame for %s", name)
		}
	}
}

func TestColourSheetRowsHaveEqualEvenWidthAndOnlyLegendCharacters(t *testing.T) {
	for _, entry := range strings.Split(colourSheet, "\n= ")[1:] {
		name, body, _ := strings.Cut(entry, "\n")
		rows := strings.Fields(body)
		for _, row := range rows {
			assert.Len(t, row, len(rows[0]), "%s: row width differs from the first row's", name)
			assert.Zero(t, len(row)%2, "%s: row %q has an odd width", name, row)
			for _, character := range row {
				_, ok := legend[character]
				assert.True(t, ok, "%s: character %q is not in the legend", name, character)
			}
		}
	}
}

func TestBuildingsAndUnitsHaveDistinctShapes(t *testing.T) {
	for style := range canvas.StyleCount {
		nameByShape := map[string]string{}
		for _, def := range rules.LoadDefault().EntityDefs() {
			if def.Role != rules.RoleBuilding && def.Role != rules.RoleUnit {
				continue
			}
			shape := ""
			for _, cell := range Find(def.Name).SelectFrame(style, PoseIdle, 0).cells[0][0] {
				shape += fmt.Sprint(cell.col, cell.row, cell.glyph, ";")
			}
			if duplicate, ok := nameByShape[shape]; ok {
				t.Errorf("style %d: %s has the same shape as %s", style, def.Name, duplicate)
			}
			nameByShape[shape] = def.Name
		}
	}
}
