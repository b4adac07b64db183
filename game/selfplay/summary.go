package selfplay

import (
	"fmt"
	"slices"
	"strings"

	"infection/game"
	"infection/game/rules"
)

// summary accumulates the outcomes of matches.
type summary struct {
	rules *rules.Rules

	durations       []game.Ticks   // the duration of each match, in ticks, rounded to whole seconds
	winCounts       map[string]int // the number of matches for each value of Outcome.Winner
	usageCounts     map[string]int
	endReasonCounts map[game.EndReason]int

	shortMatchCount           int // matches that ended before ConcedeStartTick
	attackBeforeCollapseCount int // matches that ended by an attack before CollapseStartTick
}

func newSummary(r *rules.Rules) *summary {
	return &summary{
		rules: r, winCounts: map[string]int{}, usageCounts: map[string]int{}, endReasonCounts: map[game.EndReason]int{},
	}
}

func (s *summary) addOutcome(outcome Outcome) {
	duration := game.Ticks(outcome.DurationSeconds) * rules.Second
	s.durations = append(s.durations, duration)
	s.winCounts[outcome.Winner]++
	s.endReasonCounts[outcome.EndReason]++
	if duration < s.rules.Clock.ConcedeStartTick {
		s.shortMatchCount++
	}
	if outcome.EndReason == game.EndByAttack && duration < s.rules.Clock.CollapseStartTick {
		s.attackBeforeCollapseCount++
	}
	for title, count := range outcome.UsageCounts {
		s.usageCounts[title] += count
	}
}

func (s *summary) countMatches() int { return len(s.durations) }

// formatPercentage returns count as a percentage of all matches.
func (s *summary) formatPercentage(count int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(s.countMatches()))
}

// formatDurations returns the median, minimum and maximum duration. There must be at least one match.
func (s *summary) formatDurations() string {
	sorted := slices.Sorted(slices.Values(s.durations))
	return fmt.Sprintf("median %s, shortest %s, longest %s",
		sorted[len(sorted)/2].FormatClock(), sorted[0].FormatClock(), sorted[len(sorted)-1].FormatClock())
}

// formatUsage returns a comma-separated list of titles, each followed by its usage count.
func (s *summary) formatUsage(titles []string) string {
	entries := make([]string, len(titles))
	for i, title := range titles {
		entries[i] = fmt.Sprintf("%s %d", title, s.usageCounts[title])
	}
	return strings.Join(entries, ", ")
}

// formatSummary returns the text report for s, the totals of matches with this configuration.
func (c TeamMatchConfig) formatSummary(s *summary) string {
	var text strings.Builder
	clock := &c.Rules.Clock
	fmt.Fprintf(&text, "Matches  %d of %dv%[2]d: humans at level %d (%s), virus at level %d (%s)\n",
		s.countMatches(), c.TeamSize, c.Human.Level, c.Human.Style, c.Virus.Level, c.Virus.Style)
	fmt.Fprintf(&text, "Wins     human %s, virus %s, draw %s\n",
		s.formatPercentage(s.winCounts[string(rules.Human)]), s.formatPercentage(s.winCounts[string(rules.Virus)]),
		s.formatPercentage(s.winCounts[winnerDraw]))
	fmt.Fprintf(&text, "Length   %s; %s end before %s\n",
		s.formatDurations(), s.formatPercentage(s.shortMatchCount), clock.ConcedeStartTick.FormatClock())
	fmt.Fprintf(&text, "Endings  attack %s (%s before %s), drain %s, collapse %s\n",
		s.formatPercentage(s.endReasonCounts[game.EndByAttack]),
		s.formatPercentage(s.attackBeforeCollapseCount), clock.CollapseStartTick.FormatClock(),
		s.formatPercentage(s.endReasonCounts[game.EndByDrain]), s.formatPercentage(s.endReasonCounts[game.EndByCollapse]))
	for _, side := range [...]rules.Side{rules.Human, rules.Virus} {
		fmt.Fprintf(&text, "\nUsed by the %s side, in all\n", side)
		for _, category := range listUsageCategories(c.Rules, side) {
			fmt.Fprintf(&text, "  %-11s%s\n", category.label, s.formatUsage(category.titles))
		}
	}
	return text.String()
}

// usageCategory is one row of the usage table in a report.
type usageCategory struct {
	label  string
	titles []string
}

// listUsageCategories returns the titles of side's buildings, units, abilities and upgrades.
func listUsageCategories(r *rules.Rules, side rules.Side) []usageCategory {
	var buildings, units, abilities, upgrades []string
	for _, def := range r.ListItems(side) {
		if def.Role == rules.RoleBuilding {
			buildings = append(buildings, def.Title)
		}
		if def.Spawner != nil {
			units = append(units, def.Spawner.SmallUnit.Title, def.Spawner.SiegeUnit.Title)
		}
	}
	for _, class := range r.ListClasses(side) {
		abilities = append(abilities, class.Ability.Title)
	}
	for _, upgrade := range r.ListUpgrades(side) {
		upgrades = append(upgrades, upgrade.Title)
	}
	return []usageCategory{{"Buildings", buildings}, {"Units", units}, {"Abilities", abilities}, {"Upgrades", upgrades}}
}
