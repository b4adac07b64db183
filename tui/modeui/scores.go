package modeui

import (
	"cmp"

	"infection/game"
	"infection/game/rules"
)

// ScoreColumn is one numeric, right-aligned column of the scoreboard.
type ScoreColumn struct {
	Heading string
	Width   int // the column's width, in cells
	Value   func(*game.Player) int
	// IsPrivate omits the column for an enemy, whose value a View hides. Private columns must come last.
	IsPrivate bool
}

func listTeamScoreColumns(_ *game.View, side rules.Side) []ScoreColumn {
	blocksHeading := "dug"
	if side == rules.Virus {
		blocksHeading = "grown"
	}
	return []ScoreColumn{
		{Heading: "kills", Width: 5, Value: getKillCount},
		{Heading: "deaths", Width: 6, Value: func(p *game.Player) int { return p.Stats.Deaths }},
		{Heading: blocksHeading, Width: 6, IsPrivate: true, Value: countDugAndGrownBlocks},
		{Heading: "built", Width: 5, IsPrivate: true, Value: func(p *game.Player) int { return p.Stats.BuildingsBuilt }},
		{Heading: "damage", Width: 6, IsPrivate: true, Value: getDamagePoints},
		{Heading: "siege", Width: 8, IsPrivate: true, Value: getHomeDamagePoints},
	}
}

// listSurvivalScoreColumns returns the kills column and, once the match is over, the damage, critical hit and crate
// columns, whose values a View hides until then.
func listSurvivalScoreColumns(view *game.View, _ rules.Side) []ScoreColumn {
	columns := []ScoreColumn{{Heading: "kills", Width: 6, Value: getKillCount}}
	if !view.IsOver() {
		return columns
	}
	return append(columns,
		ScoreColumn{Heading: "damage", Width: 8, Value: getDamagePoints},
		ScoreColumn{Heading: "crits", Width: 8, Value: func(p *game.Player) int { return p.Stats.CriticalHits }},
		ScoreColumn{Heading: "crates", Width: 8, Value: func(p *game.Player) int { return p.Stats.Crates }})
}

func listArenaScoreColumns(*game.View, rules.Side) []ScoreColumn {
	return []ScoreColumn{
		{Heading: "kills", Width: 6, Value: getKillCount},
		{Heading: "mass", Width: 8, Value: func(p *game.Player) int { return p.Mass }},
	}
}

func getKillCount(p *game.Player) int { return p.Stats.Kills }

func countDugAndGrownBlocks(p *game.Player) int { return p.Stats.BlocksDug + p.Stats.BlocksGrown }

func getDamagePoints(p *game.Player) int { return p.Stats.Damage.Points() }

func getHomeDamagePoints(p *game.Player) int { return p.Stats.HomeDamage.Points() }

// compareByRankThenKills orders by ascending rank, and then by descending kills. Survivors have rank 0, so come first.
func compareByRankThenKills(a, b *game.Player) int {
	return cmp.Or(a.Stats.Rank-b.Stats.Rank, b.Stats.Kills-a.Stats.Kills)
}

func compareByMassDescending(a, b *game.Player) int { return b.Mass - a.Mass }
