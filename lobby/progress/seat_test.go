package progress

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOppositionWeightIsProportionalToPlayDuration(t *testing.T) {
	const matchDuration = 10 * time.Minute
	bot := Player{Bot: true, BotLevel: 15, Team: 1, SeatNumber: 2} // a level 15 bot has an opposition weight of 0.75
	newOpponent := func(playDuration time.Duration, modify func(*Player)) Player {
		p := newPersonPlayer(bob, 1, Loss)
		p.SeatNumber = 2
		p.BotLevel = 15
		p.MissedDuration = matchDuration - playDuration
		p.PresentPercent = int(100 * playDuration / matchDuration)
		p.ActivePercent = p.PresentPercent
		modify(&p)
		return p
	}
	for name, testCase := range map[string]struct {
		opponents []Player
		points    int
	}{
		"a bot throughout":     {[]Player{bot}, 75},
		"a person, then a bot": {[]Player{bot, newOpponent(4*time.Minute, func(p *Player) { p.Abandoned = true })}, 85},
		"a bot, then a person": {[]Player{newOpponent(8*time.Minute, func(p *Player) { p.DropIn = true })}, 95},
		"consecutive brief drop-ins": {append(slices.Repeat([]Player{newOpponent(48*time.Second, func(p *Player) {
			p.DropIn, p.Abandoned = true, true
		})}, 10), bot), 15},
		"a person, then stand-in": {[]Player{newOpponent(4*time.Minute, func(p *Player) {
			p.StandInDuration = p.MissedDuration
		})}, 85},
		"an idle person, then bot": {[]Player{bot, newOpponent(8*time.Minute, func(p *Player) {
			p.Abandoned = true
			p.ActivePercent = 0
		})}, 15},
	} {
		r := newDuelResult()
		r.Duration = matchDuration
		r.Players = append(r.Players[:1], testCase.opponents...)
		points := applyRewards(r, newInitialTotals()).Points
		if points != testCase.points && points != testCase.points-1 { // points are rounded down
			t.Errorf("%s: %d points, expected %d", name, points, testCase.points)
		}
	}
}

func TestBriefDropInsDoNotAffectOtherRewards(t *testing.T) {
	const dropInProfile ProfileID = 3
	rapid.Check(t, func(t *rapid.T) {
		r := newDuelResult()
		r.Mode = rapid.SampledFrom([]Mode{Infection, Survival}).Draw(t, "mode")
		r.Public = rapid.Bool().Draw(t, "public")
		if rapid.Bool().Draw(t, "ladder") {
			r.LadderLevel = 1
			r.Players = r.Players[:1]
		}
		for team, outcome := range []Outcome{Win, Loss} {
			r.Players = append(r.Players,
				Player{Bot: true, BotLevel: rapid.IntRange(1, 3).Draw(t, "level"), Team: team, Outcome: outcome})
		}
		for i := range r.Players {
			r.Players[i].SeatNumber = i + 1
			r.Players[i].Rank = i + 1
		}
		totals := newInitialTotals()
		expected := ComputeRewards(r, totals)
		bots := slices.Clone(r.Players[len(r.Players)-2:])

		totals[dropInProfile] = Totals{Rating: 2000}
		for range rapid.IntRange(1, 20).Draw(t, "drop-in count") {
			dropIn := rapid.SampledFrom(bots).Draw(t, "seat")
			dropIn.Bot = false
			dropIn.DropIn = true
			dropIn.Abandoned = true
			dropIn.Outcome = Loss
			dropIn.Profile = rapid.SampledFrom([]ProfileID{0, dropInProfile}).Draw(t, "profile")
			dropIn.MissedDuration = r.Duration - time.Duration(rapid.IntRange(0, 2900).Draw(t, "milliseconds"))*time.Millisecond
			r.Players = append(r.Players, dropIn)
		}
		actual := slices.DeleteFunc(ComputeRewards(r, totals), func(reward Reward) bool {
			return reward.Profile == dropInProfile
		})
		require.Equal(t, expected, actual)
	})
}

func TestConsecutiveBriefDropInsInvalidateLadderWin(t *testing.T) {
	r := newDuelResult()
	r.LadderLevel = 1
	r.Players[1] = Player{Bot: true, BotLevel: 1, Team: 1, SeatNumber: 2}
	dropIn := Player{
		BotLevel: 1, Team: 1, SeatNumber: 2, DropIn: true, Abandoned: true,
		MissedDuration: r.Duration - 40*time.Second,
	}
	r.Players = append(r.Players, dropIn)
	assert.Equal(t, 1, applyRewards(r, newInitialTotals()).LadderLevel, "one brief drop-in")
	r.Players = append(r.Players, dropIn)
	assert.Equal(t, 0, applyRewards(r, newInitialTotals()).LadderLevel, "two brief drop-ins")
}

func TestMatchAgainstDeletedProfileIsRated(t *testing.T) {
	assert.Equal(t, 24, applyRewards(newDuelResult(), map[ProfileID]Totals{ada: {Rating: InitialRating}}).RatingDelta,
		"rating")
}
