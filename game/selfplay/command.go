package selfplay

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"infection/game"
	"infection/game/bot"
	"infection/game/rules"
)

const maxMatchCount = 100_000

// Command holds the flags of `infection simulate`.
type Command struct {
	Mode       game.Mode `name:"mode" default:"infection" enum:"infection,survival" help:"What to play: ${enum}."`
	MatchCount int       `name:"matches" default:"20" help:"How many matches to play."`
	Size       int       `name:"size" default:"1" help:"Players a side, 1 to 8. In survival, players in all: 6 unless this is 2 to 5."`
	HumanLevel int       `name:"human" default:"15" placeholder:"LEVEL" help:"The humans' level, 0 to 30."`
	VirusLevel int       `name:"virus" default:"15" placeholder:"LEVEL" help:"The virus's level, 0 to 30."`
	HumanStyle bot.Style `name:"human-style" default:"balanced" enum:"balanced,rush,turtle,idle" help:"How the humans play: ${enum}."`
	VirusStyle bot.Style `name:"virus-style" default:"balanced" enum:"balanced,rush,turtle,idle" help:"How the virus plays: ${enum}."`
	Seed       uint64    `name:"seed" default:"1" help:"The seed of the first match; the others count up from it."`
	JSON       bool      `name:"json" help:"Print one JSON object for each match instead of a summary."`
}

// isSurvival reports whether Mode selects rounds of survival, as opposed to matches between teams.
func (c *Command) isSurvival() bool { return c.Mode.Info().HasElimination }

// validateFlags returns an error for the first numeric flag that is out of range.
func (c *Command) validateFlags() error {
	_, maxSize := game.ModeInfection.Info().ComputeRoomSizeRange()
	if c.isSurvival() {
		_, maxSize = c.Mode.Info().ComputeRoomSizeRange()
	}
	for _, flag := range [...]struct {
		name                      string
		value, minValue, maxValue int
	}{
		{"matches", c.MatchCount, 1, maxMatchCount},
		{"size", c.Size, 1, maxSize},
		{"human", c.HumanLevel, 0, rules.MaxBotLevel},
		{"virus", c.VirusLevel, 0, rules.MaxBotLevel},
	} {
		if flag.value < flag.minValue || flag.value > flag.maxValue {
			return fmt.Errorf("--%s must be from %d to %d, not %d", flag.name, flag.minValue, flag.maxValue, flag.value)
		}
	}
	return nil
}

// BuildTeamMatchConfig returns the configuration of a team match that the flags specify, and an error if a flag is out
// of range.
func (c *Command) BuildTeamMatchConfig(r *rules.Rules) (TeamMatchConfig, error) {
	config := TeamMatchConfig{
		Rules: r, TeamSize: c.Size,
		Human: TeamConfig{Level: c.HumanLevel, Style: c.HumanStyle},
		Virus: TeamConfig{Level: c.VirusLevel, Style: c.VirusStyle},
	}
	return config, c.validateFlags()
}

// buildFreeForAllConfig returns the configuration of a survival round that the flags specify. A Size below the mode's
// minimum, such as the default, selects its maximum.
func (c *Command) buildFreeForAllConfig(r *rules.Rules) freeForAllConfig {
	config := freeForAllConfig{rules: r, mode: c.Mode, playerCount: c.Size, level: c.HumanLevel}
	if info := c.Mode.Info(); c.Size < info.MinPlayers {
		config.playerCount = info.MaxPlayers
	}
	return config
}

// Run validates the flags, plays the matches, and writes to out a summary or, if c.JSON is set, one line per match.
func (c *Command) Run(r *rules.Rules, out io.Writer) error {
	teamConfig, err := c.BuildTeamMatchConfig(r)
	if err != nil {
		return err
	}
	if c.isSurvival() {
		config := c.buildFreeForAllConfig(r)
		outcomes := RunSeedsInOrder(c.Seed, c.MatchCount, config.playSurvivalRound)
		return c.writeOutcomes(out, outcomes, newSummary(r), config.formatSummary)
	}
	return c.writeOutcomes(out, teamConfig.playMatches(c.Seed, c.MatchCount), newSummary(r), teamConfig.formatSummary)
}

// writeOutcomes writes each outcome to out as it arrives if JSON is set. Otherwise it adds them all to totals, and
// writes the result of format.
func (c *Command) writeOutcomes(
	out io.Writer, outcomes iter.Seq[Outcome], totals *summary, format func(*summary) string,
) error {
	if c.JSON {
		encoder := json.NewEncoder(out)
		for outcome := range outcomes {
			if err := encoder.Encode(outcome); err != nil {
				return err
			}
		}
		return nil
	}
	for outcome := range outcomes {
		totals.addOutcome(outcome)
	}
	_, err := io.WriteString(out, format(totals))
	return err
}
