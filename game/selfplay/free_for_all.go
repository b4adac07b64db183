package selfplay

import (
	"fmt"
	"strconv"
	"strings"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
	"infection/game/sim"
	"infection/world"
)

// freeForAllConfig configures a match without sides between bots of one level, apart from its seed.
type freeForAllConfig struct {
	rules       *rules.Rules
	mode        game.Mode
	playerCount int
	level       int
}

// startMatch returns a new match. The seed determines the map and every decision of the bots.
func (c freeForAllConfig) startMatch(seed uint64) *Match {
	rng := world.Rand(^seed)
	var bots []*bot.Bot
	var players []game.PlayerInfo
	for seatIndex := range c.playerCount {
		players = append(players, game.PlayerInfo{Name: bot.GenerateName(seatIndex), IsBot: true})
		bots = append(bots, bot.New(game.PlayerID(seatIndex+1), c.level, rng.Uint64()))
	}
	return NewMatch(sim.New(sim.Setup{Mode: c.mode, Seed: seed, Rules: c.rules, Players: players}), bots...)
}

// playSurvivalRound plays one round to its end. The outcome's Winner is the number of the winner's spawn point, counted
// from 1 on the left.
func (c freeForAllConfig) playSurvivalRound(seed uint64) Outcome {
	m := c.startMatch(seed)
	initial := m.Snapshot()
	for !m.IsOver() {
		m.RunTick()
	}
	winnerSpawnX := initial.Players[m.Result.Ranking[0]-1].Pos.X
	spawnNumber := 1
	for _, player := range initial.Players {
		if player.Pos.X < winnerSpawnX {
			spawnNumber++
		}
	}
	return m.buildOutcome(strconv.Itoa(spawnNumber))
}

// formatSummary returns the text report for s, the totals of survival rounds with this configuration.
func (c freeForAllConfig) formatSummary(s *summary) string {
	var winPercentages, projectileTitles []string
	for spawnNumber := 1; spawnNumber <= c.playerCount; spawnNumber++ {
		winPercentages = append(winPercentages, s.formatPercentage(s.winCounts[strconv.Itoa(spawnNumber)]))
	}
	for _, def := range c.rules.Pickups() {
		if projectile := def.Gear.Projectile; projectile.EntityDef != nil {
			projectileTitles = append(projectileTitles, projectile.Title)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Rounds   %d of survival: %d players at level %d\n", s.countMatches(), c.playerCount, c.level)
	fmt.Fprintf(&text, "Wins     by spawn point, from the left: %s\n", strings.Join(winPercentages, ", "))
	fmt.Fprintf(&text, "Length   %s\n", s.formatDurations())
	fmt.Fprintf(&text, "Kills    %s, %s %d\n",
		s.formatUsage(projectileTitles), environmentalCause, s.usageCounts[environmentalCause])
	return text.String()
}

// environmentalCause is the cause that is reported for a death without a shot.
const environmentalCause = "Flesh and spikes"

// describeCauseOfDeath returns the title of the weapon entity that event names, or environmentalCause if it names none.
func describeCauseOfDeath(r *rules.Rules, event *game.Event) string {
	if event.WeaponName == "" {
		return environmentalCause
	}
	return r.Entities[event.WeaponName].Title
}
