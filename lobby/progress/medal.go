package progress

import (
	"slices"

	"infection/game/rules"
)

// Medal is a permanent achievement, awarded once per profile.
type Medal struct {
	Name        string // the medal's identifier in the database
	Title       string
	Description string

	isEarned func(r Result, p Player, totals Totals) bool
}

// graduateMedal also records that the tutorial's reward has been granted.
const graduateMedal = "graduate"

// ListMedals returns every medal, in display order.
func ListMedals() []Medal {
	return []Medal{
		{graduateMedal, "Graduate", "Finish the tutorial", func(r Result, _ Player, _ Totals) bool {
			return r.Mode == Tutorial
		}},
		{"first_match", "Boots On", "Play a match to its end", func(_ Result, _ Player, totals Totals) bool {
			return totals.Record.RewardedCount >= 1
		}},
		{"first_win", "First Win", "Win a match", func(_ Result, p Player, _ Totals) bool {
			return p.Outcome == Win
		}},
		{"wins_25", "Conqueror", "Win 25 matches", func(_ Result, _ Player, totals Totals) bool {
			return totals.Record.Wins >= 25
		}},
		{"matches_100", "Veteran", "Play 100 matches to their end", func(_ Result, _ Player, totals Totals) bool {
			return totals.Record.RewardedCount >= 100
		}},
		{"untouched", "Untouched", "Win infection as a human without dying", func(r Result, p Player, _ Totals) bool {
			return r.Mode == Infection && p.Side == "human" && p.Outcome == Win && p.Stats[StatDeaths] == 0
		}},
		{"long_cut", "Surgeon", "Cut off 40 blocks of flesh at once",
			newStatThresholdPredicate(Infection, StatLongestCut, 40)},
		{"digger", "Excavator", "Dig 250 blocks in a match", newStatThresholdPredicate(Infection, StatDug, 250)},
		{"grower", "Overgrowth", "Grow 400 blocks in a match", newStatThresholdPredicate(Infection, StatGrown, 400)},
		{"builder", "Architect", "Build 10 buildings in a match", newStatThresholdPredicate(Infection, StatBuilt, 10)},
		{"vents", "Prospector", "Claim 3 vents in a match", newStatThresholdPredicate(Infection, StatVents, 3)},
		{"siege", "Siege Breaker", "Do 1,500 damage to a base in a match",
			newStatThresholdPredicate(Infection, StatBaseDamage, 1500)},
		{"ladder_10", "Climber", "Beat ladder level 10", newLadderLevelPredicate(10)},
		{"ladder_20", "Mountaineer", "Beat ladder level 20", newLadderLevelPredicate(20)},
		{"ladder_30", "Summit", "Beat ladder level 30", newLadderLevelPredicate(rules.MaxBotLevel)},
		{"rating_1300", "Contender", "Reach a rating of 1,300", func(_ Result, _ Player, totals Totals) bool {
			return totals.Rating >= 1300
		}},
		{"last_alive", "Last One Standing", "Win a round of survival", func(r Result, p Player, _ Totals) bool {
			return r.Mode == Survival && p.Outcome == Win
		}},
		{"relic", "Relic Hunter", "Find the relic in survival", newStatThresholdPredicate(Survival, StatRelics, 1)},
		{"crates", "Scavenger", "Open 6 crates in a round of survival", newStatThresholdPredicate(Survival, StatCrates, 6)},
		{"crits", "Sharpshooter", "Land 5 well-lined-up hits in a round of survival",
			newStatThresholdPredicate(Survival, StatCrits, 5)},
		{"heavyweight", "Heavyweight", "Reach a mass of 500 in the arena",
			newStatThresholdPredicate(Arena, StatPeakMass, 500)},
		{"predator", "Predator", "Put out 5 cells in one arena run", newStatThresholdPredicate(Arena, StatKills, 5)},
	}
}

// FindMedal returns the medal whose Name is name, and whether it exists.
func FindMedal(name string) (Medal, bool) {
	return findFirst(ListMedals(), func(m Medal) bool { return m.Name == name })
}

func newStatThresholdPredicate(mode Mode, statName string, threshold int) func(Result, Player, Totals) bool {
	return func(r Result, p Player, _ Totals) bool { return r.Mode == mode && p.Stats[statName] >= threshold }
}

func newLadderLevelPredicate(level int) func(Result, Player, Totals) bool {
	return func(_ Result, _ Player, totals Totals) bool { return totals.LadderLevel >= level }
}

func listNewlyEarnedMedals(r Result, p Player, totals Totals) []string {
	var names []string
	for _, m := range ListMedals() {
		if !slices.Contains(totals.Medals, m.Name) && m.isEarned(r, p, totals) {
			names = append(names, m.Name)
		}
	}
	return names
}

func findFirst[T any](items []T, predicate func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, predicate); i >= 0 {
		return items[i], true
	}
	return item, false
}
