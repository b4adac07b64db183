package modeui

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
)

func TestEveryRowIsComplete(t *testing.T) {
	for row := range Rows {
		t.Run(string(row.Mode), func(t *testing.T) {
			info := row.Mode.Info()
			assert.NotZero(t, info, "game.ModeInfo")
			assert.NotEmpty(t, row.Title, "Title")
			assert.NotEmpty(t, row.Help, "Help")
			assert.NotEmpty(t, row.ListKeys(Loadout{}), "ListKeys")
			assert.NotNil(t, row.ListScoreColumns, "ListScoreColumns")
			assert.Equal(t, !info.HasSides, row.CompareRanks != nil, "CompareRanks is set only in a mode without sides")
		})
	}
}

func TestLookupReturnsGenericRowForUnknownMode(t *testing.T) {
	row := Lookup("unknown")
	assert.Equal(t, GameHelp, row.Help)
	assert.NotNil(t, row.ListScoreColumns, "ListScoreColumns")
	assert.NotNil(t, row.CompareRanks, "CompareRanks")
}

func TestLookupDoesNotAllocate(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() { Lookup(game.ModeArena) }))
}
