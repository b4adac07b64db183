package progress

import (
	"fmt"
	"testing"
	"time"

	"infection/game/rules"

	"pgregory.net/rapid"

	"github.com/stretchr/testify/assert"
)

func TestDuelRewardsDependOnOutcomeAndParticipation(t *testing.T) {
	for _, testCase := range []struct {
		name     string
		modify   func(r *Result, winner, loser *Player)
		expected string // for each profile: recorded outcome, points, gold, rating delta, withhold reason
	}{
		{"completed", func(*Result, *Player, *Player) {}, "[win 100 20 +24  loss 30 6 -24 ]"},
		{"a draw", func(_ *Result, a, b *Player) { a.Outcome, b.Outcome = Draw, Draw }, "[draw 50 10 +0  draw 50 10 +0 ]"},
		{"private", func(r *Result, _, _ *Player) { r.Public = false }, "[win 50 10 +0  loss 15 3 +0 ]"},
		{"short", func(r *Result, _, _ *Player) { r.Duration = 90 * time.Second }, "[win 50 10 +24  loss 15 3 -24 ]"},
		{"chosen seed", func(r *Result, _, _ *Player) { r.ChosenSeed = true }, "[ 0 0 +0 chosen_seed  0 0 +0 chosen_seed]"},
		{"sandbox", func(r *Result, _, _ *Player) { r.Mode = "sandbox" }, "[ 0 0 +0 practice  0 0 +0 practice]"},
		{"against a guest", func(_ *Result, _, b *Player) { b.Profile = 0 }, "[win 100 20 +0 ]"},
		{"against a level 15 bot", func(_ *Result, _, b *Player) {
			*b = Player{Bot: true, BotLevel: 15, Team: 1}
		}, "[win 75 15 +0 ]"},
		{"winner absent for half", func(_ *Result, a, _ *Player) {
			a.PresentPercent, a.ActivePercent = 50, 50
		}, "[ 0 0 +0 absent loss 30 6 -24 ]"},
		{"loser disconnects", func(_ *Result, _, b *Player) {
			b.PresentPercent, b.ActivePercent = 40, 40
		}, "[win 100 20 +24  loss 0 0 -24 absent]"},
		{"idle opponent", func(_ *Result, _, b *Player) { b.ActivePercent = 5 }, "[ 0 0 +0 unopposed loss 0 0 -24 idle]"},
		{"opponent abandons immediately", func(_ *Result, _, b *Player) {
			b.Abandoned = true
			b.PresentPercent = 3
			b.ActivePercent = 3
		}, "[ 0 0 +0 unopposed loss 0 0 -24 abandoned]"},
		{"opponent abandons a 10 s match", func(r *Result, _, b *Player) {
			b.Abandoned = true
			r.Duration = 10 * time.Second
		}, "[ 0 0 +0 unopposed loss 0 0 -24 abandoned]"},
		{"abandons, and the stand-in bot wins", func(_ *Result, a, _ *Player) { a.Abandoned = true },
			"[loss 0 0 -24 abandoned loss 30 6 -24 ]"},
		{"one profile on both sides", func(_ *Result, _, b *Player) { b.Profile = ada }, "[loss 0 0 +0 two_seats]"},
	} {
		r := newDuelResult()
		testCase.modify(&r, &r.Players[0], &r.Players[1])
		var actual []string
		for _, reward := range ComputeRewards(r, newInitialTotals()) {
			summary := fmt.Sprintf("%s %d %d %+d %s",
				reward.Outcome, reward.Points, reward.Gold, reward.RatingDelta, reward.WithholdReason)
			actual = append(actual, summary)
			assert.Equal(t, reward.WithholdReason != "", reward.WithholdReason.FormatExplanation() != "",
				testCase.name+", explained")
		}
		assert.Equal(t, testCase.expected, fmt.Sprint(actual), testCase.name)
	}
}

func TestRatingDeltaFollowsExpectedScore(t *testing.T) {
	established := MatchRecord{RatedCount: provisionalMatchCount}
	for _, testCase := range []struct{ winner, loser, gain, loss int }{
		{1000, 1000, 12, -12}, {1400, 1000, 2, -2}, {1000, 1400, 22, -22}, {105, 105, 12, -5},
	} {
		rewards := ComputeRewards(newDuelResult(),
			map[ProfileID]Totals{
				ada: {Rating: testCase.winner, Record: established},
				bob: {Rating: testCase.loser, Record: established},
			})
		assert.Equal(t, testCase.gain, rewards[0].RatingDelta, fmt.Sprint(testCase))
		assert.Equal(t, testCase.loss, rewards[1].RatingDelta, fmt.Sprint(testCase))
	}
	r := newDuelResult()
	r.Players[1].ActivePercent = 0
	r.Players = append(r.Players, Player{Bot: true, BotLevel: 10}, Player{Bot: true, BotLevel: 10, Team: 1})
	reward := applyRewards(r, newInitialTotals())
	assert.Equal(t, 33, reward.Points, "idle opponent with a bot ally")
	assert.Equal(t, 0, reward.RatingDelta, "idle opponent with a bot ally")
	assert.Equal(t, 1, ComputeBotLevel(0), "bot level by rating")
	assert.Equal(t, 17, ComputeBotLevel(ComputeBotRating(17)), "bot level by rating")
	assert.Equal(t, 30, ComputeBotLevel(9000), "bot level by rating")
}

func TestPrivateMatchRewardsHaveDailyLimit(t *testing.T) {
	r := newDuelResult()
	totals := newInitialTotals()
	r.Public = false
	for range maxRewardedPrivateMatchesPerDay + 3 {
		applyRewards(r, totals)
	}
	assert.Equal(t, maxRewardedPrivateMatchesPerDay*50, totals[ada].Points, "points")
	assert.Equal(t, MatchRecord{Wins: maxRewardedPrivateMatchesPerDay + 3, RewardedCount: maxRewardedPrivateMatchesPerDay},
		totals[ada].Record, "wins")
	assert.Equal(t, ReasonPrivateLimit, applyRewards(r, totals).WithholdReason, "reason")
	assert.Equal(t, 100, applyRewards(newDuelResult(), totals).Points, "public")
}

func TestLadderUnlocksLevelsInSequence(t *testing.T) {
	totals := newInitialTotals()
	newLadderResult := func(level int, outcome Outcome, allies ...Player) Result {
		r := newDuelResult()
		r.Public = false
		r.LadderLevel = level
		r.Players = append([]Player{newPersonPlayer(ada, 0, outcome), {Bot: true, BotLevel: level, Team: 1}}, allies...)
		return r
	}
	for name, r := range map[string]Result{
		"locked level":                    newLadderResult(2, Win),
		"loss":                            newLadderResult(1, Loss),
		"with a person as ally":           newLadderResult(1, Win, newPersonPlayer(bob, 0, Win)),
		"with a higher-level bot as ally": newLadderResult(1, Win, Player{Bot: true, BotLevel: 30}),
	} {
		assert.Equal(t, 0, applyRewards(r, totals).LadderLevel, name)
	}
	for level := 1; level <= rules.MaxBotLevel; level++ {
		assert.Equal(t, level, totals[ada].ComputeNextLadderLevel(), "next level")
		assert.Equal(t, level, applyRewards(newLadderResult(level, Win), totals).LadderLevel, "first win")
		assert.Equal(t, 0, applyRewards(newLadderResult(level, Win), totals).LadderLevel, "second win")
	}
	assert.Equal(t, rules.MaxBotLevel, totals[ada].ComputeNextLadderLevel(), "next level after the maximum")
	assert.Contains(t, totals[ada].Medals, "ladder_30", "medal")
}

func TestSurvivalWinnerRewardIsTripled(t *testing.T) {
	r := newDuelResult()
	r.Mode = Survival
	r.Players = append(r.Players, newPersonPlayer(0, 0, Loss))
	for i := range r.Players {
		r.Players[i].Rank = i + 1
	}
	rewards := ComputeRewards(r, newInitialTotals())
	assert.Equal(t, Reward{
		Profile: ada,
		Outcome: Win,
		Points:  3 * 28,
		Gold:    3 * 6,
		Medals:  []string{"first_match", "first_win", "last_alive"},
	}, rewards[0], "winner")
	assert.Equal(t, Reward{
		Profile:     bob,
		PlayerIndex: 1,
		Outcome:     Loss,
		Points:      24,
		Gold:        5,
		Medals:      []string{"first_match"},
	}, rewards[1], "second")
	r.Players[1].EliminatedDuration = r.Duration - 15*time.Second
	assert.Equal(t, 6, ComputeRewards(r, newInitialTotals())[1].Points, "eliminated after 15 s")
}

func TestArenaRewardScalesWithDurationAndMass(t *testing.T) {
	r := Result{
		Mode:     Arena,
		Public:   true,
		EndedAt:  findDayWithTask("win"),
		Duration: 3 * time.Minute,
		Players:  []Player{newPersonPlayer(ada, 0, "")},
	}
	r.Players[0].Abandoned = true
	r.Players[0].Stats = Stats{StatPeakMass: 600, StatKills: 2}
	assert.Equal(t, Reward{Profile: ada, Points: 50, Gold: 10, Medals: []string{"heavyweight"}},
		applyRewards(r, newInitialTotals()), "long")
	r.Duration = 7 * time.Second
	r.Players[0].Stats = Stats{StatPeakMass: 20}
	assert.Equal(t, Reward{Profile: ada, WithholdReason: ReasonTooShort}, applyRewards(r, newInitialTotals()),
		"joining and leaving")
}

func TestTutorialIsRewardedOnce(t *testing.T) {
	r := Result{Mode: Tutorial, ChosenSeed: true, Players: []Player{newPersonPlayer(ada, 0, Loss)}}
	totals := newInitialTotals()
	assert.Equal(t, ReasonPractice, applyRewards(r, totals).WithholdReason, "unfinished")
	r.Players[0].Outcome = Win
	applyRewards(r, totals)
	applyRewards(r, totals)
	assert.Equal(t, Totals{Points: 50, Gold: 50, Rating: InitialRating, Medals: []string{graduateMedal}}, totals[ada],
		"twice")
}

func TestDailyTaskIsRewardedOnce(t *testing.T) {
	for task, requiredMatchCount := range map[string]int{"play": 3, "win": 2, "tunnel": 4} {
		r := newDuelResult()
		totals := newInitialTotals()
		r.EndedAt = findDayWithTask(task)
		r.Players[0].Stats = Stats{StatDug: 50, StatGrown: 40}
		for matchNumber := 1; matchNumber <= 6; matchNumber++ {
			assert.Equal(t, matchNumber == requiredMatchCount, applyRewards(r, totals).TaskDone, fmt.Sprint(task, matchNumber))
		}
		assert.Equal(t, 6*20+SelectDailyTask(r.EndedAt).Gold, totals[ada].Gold, task)
		assert.Equal(t, task, SelectDailyTask(r.EndedAt.Add(3*dayDuration)).Name, task+" after one rotation")
	}
}

func TestWithheldRewardGrantsNothing(t *testing.T) {
	playerGenerator := rapid.Custom(func(t *rapid.T) Player {
		return Player{
			Profile:        ProfileID(rapid.IntRange(0, 2).Draw(t, "profile")),
			Team:           rapid.IntRange(0, 1).Draw(t, "team"),
			Outcome:        rapid.SampledFrom([]Outcome{Win, Loss, Draw}).Draw(t, "outcome"),
			Abandoned:      rapid.Bool().Draw(t, "abandoned"),
			PresentPercent: rapid.IntRange(0, 100).Draw(t, "present"),
			ActivePercent:  rapid.IntRange(0, 100).Draw(t, "active"),
			Stats: Stats{StatDug: rapid.IntRange(-10, 999).Draw(t, "dug"),
				StatKills: rapid.IntRange(-10, 99).Draw(t, "kills")},
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		r := newDuelResult()
		r.Mode = rapid.SampledFrom([]Mode{Infection, Survival, Arena}).Draw(t, "mode")
		r.Public, r.ChosenSeed = rapid.Bool().Draw(t, "public"), rapid.Bool().Draw(t, "chosen seed")
		r.Duration = time.Duration(rapid.IntRange(0, 900).Draw(t, "seconds")) * time.Second
		r.Players = rapid.SliceOfN(playerGenerator, 1, 5).Draw(t, "players")
		rewards := ComputeRewards(r, newInitialTotals())
		if len(rewards) > 2 || len(rewards) == 2 && rewards[0].Profile == rewards[1].Profile {
			t.Fatalf("duplicate reward for a profile: %+v", rewards)
		}
		for _, reward := range rewards {
			p := r.Players[reward.PlayerIndex]
			earned := reward.Points > 0 || reward.Gold > 0 || reward.RatingDelta > 0 || reward.TaskProgress > 0 ||
				len(reward.Medals) > 0 || reward.Outcome == Win
			abandoned := p.Abandoned && r.Mode != Arena
			if earned && (reward.WithholdReason != "" || r.ChosenSeed || p.PresentPercent <= 50 || abandoned) ||
				reward.Points < 0 || reward.Gold < 0 || abandoned && !r.ChosenSeed && reward.Outcome != Loss {
				t.Fatalf("player %+v has invalid reward %+v", p, reward)
			}
		}
	})
}
