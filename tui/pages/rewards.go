package pages

import (
	"fmt"
	"strings"

	"infection/lobby/progress"
	"infection/tui/palette"
	"infection/tui/ui"
)

// FormatReward returns reward's non-zero parts as text. Any new medals follow after medalSeparator.
func FormatReward(reward progress.Reward, medalSeparator string) string {
	var parts []string
	appendIf := func(condition bool, text string) {
		if condition {
			parts = append(parts, text)
		}
	}
	appendIf(reward.Points > 0, ui.Colourize(palette.Success, "+"+FormatCount(reward.Points, "point")))
	appendIf(reward.Gold > 0, ui.Colourize(palette.Gold, fmt.Sprintf("+%d gold", reward.Gold)))
	appendIf(reward.Rated, fmt.Sprintf("rating %+d", reward.RatingDelta))
	appendIf(reward.LadderLevel > 0, fmt.Sprintf("ladder level %d beaten", reward.LadderLevel))
	appendIf(reward.TaskDone, "today's task done")
	appendIf(reward.WithholdReason != "", ui.DimText(reward.WithholdReason.FormatExplanation()))
	return strings.Join(parts, "  ") + formatNewMedals(reward, medalSeparator)
}

// formatNewMedals returns prefix and the titles of reward's medals, or "" if it has none.
func formatNewMedals(reward progress.Reward, prefix string) string {
	var titles []string
	for _, name := range reward.Medals {
		if medal, ok := progress.FindMedal(name); ok {
			titles = append(titles, medal.Title)
		}
	}
	if titles == nil {
		return ""
	}
	label := "New " + pluralise(len(titles), "medal") + ": "
	return prefix + label + ui.Colourize(palette.Gold, strings.Join(titles, ", "))
}
