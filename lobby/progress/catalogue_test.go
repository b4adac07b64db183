package progress

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// Medal, look and colour names are stored in databases, so they may be added but never removed.
func TestStoredMedalLookAndColourNamesExist(t *testing.T) {
	for name := range strings.FieldsSeq(
		`graduate first_match first_win wins_25 matches_100 untouched long_cut digger grower builder
		vents siege ladder_10 ladder_20 ladder_30 rating_1300 last_alive relic crates crits heavyweight predator`) {
		medal, _ := FindMedal(name)
		assert.Equal(t, name, medal.Name, "medal")
	}
	for name := range strings.FieldsSeq(
		`suit_hazmat suit_arctic suit_shadow suit_gold flesh_spotted flesh_striped flesh_veined
		flesh_glowing beam_red beam_green beam_violet beam_rainbow`) {
		look, _ := FindLook(name)
		assert.True(t, strings.HasPrefix(name, string(look.Slot)+"_"), name)
		assert.Greater(t, look.Price, 0, name)
	}
	for name := range strings.FieldsSeq(`red orange yellow green cyan blue violet pink`) {
		assert.Contains(t, ListFavouriteColours(), name, name)
	}
}

func TestMedalsAreAwardedOnceAtThreshold(t *testing.T) {
	for _, testCase := range []struct {
		medal     string
		mode      Mode
		statName  string
		threshold int
	}{
		{"long_cut", Infection, StatLongestCut, 40}, {"digger", Infection, StatDug, 250},
		{"grower", Infection, StatGrown, 400},
		{"builder", Infection, StatBuilt, 10}, {"vents", Infection, StatVents, 3}, {"siege", Infection, StatBaseDamage, 1500},
		{"relic", Survival, StatRelics, 1}, {"crates", Survival, StatCrates, 6}, {"crits", Survival, StatCrits, 5},
		{"heavyweight", Arena, StatPeakMass, 500}, {"predator", Arena, StatKills, 5},
	} {
		r := newDuelResult()
		totals := newInitialTotals()
		r.Mode = testCase.mode
		for _, offset := range []int{-1, 0, 1} {
			r.Players[0].Stats = Stats{testCase.statName: testCase.threshold + offset}
			assert.Equal(t, offset == 0, slices.Contains(applyRewards(r, totals).Medals, testCase.medal), testCase.medal)
		}
	}
	r := newDuelResult()
	r.Players[0].Side = "human"
	nearThresholds := Totals{
		Rating: 1299,
		Record: MatchRecord{Wins: 24, RewardedCount: 99},
		Medals: []string{"first_match", "first_win"},
	}
	assert.Equal(t, []string{"wins_25", "matches_100", "untouched", "rating_1300"},
		applyRewards(r, map[ProfileID]Totals{ada: nearThresholds, bob: nearThresholds}).Medals, "milestones")
	r.Players[0].Stats = Stats{StatDeaths: 1}
	assert.Equal(t, []string{"first_match", "first_win"}, applyRewards(r, newInitialTotals()).Medals, "a death")
}

func TestLeaderboardPeriodsUseUTCAndPrizesFollowRank(t *testing.T) {
	// now is on a Monday in its own zone, and on a Sunday in UTC.
	now := time.Date(2030, time.January, 7, 12, 59, 59, 0, time.FixedZone("NZDT", 13*3600))
	for board, expected := range map[Leaderboard]string{
		Daily: "Sun Jan  6 00:00:00 UTC 2030", Weekly: "Mon Dec 31 00:00:00 UTC 2029",
	} {
		start, end := board.ComputePeriod(now)
		assert.Equal(t, expected, start.Format(time.UnixDate), "start")
		assert.Equal(t, time.Second, end.Sub(now), "end")
	}
	assert.Equal(t, []int{0, 100, 40, 0, 0},
		[]int{
			Daily.LookupPrize(0), Daily.LookupPrize(1), Weekly.LookupPrize(10), Weekly.LookupPrize(11),
			AllTime.LookupPrize(1),
		}, "prizes")
}
