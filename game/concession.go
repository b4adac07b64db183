package game

// ConcessionTally counts one side's votes to concede. The zero value is an empty tally.
type ConcessionTally struct {
	VoteCount  int // players who have voted to concede
	VoterCount int // the number of players who may vote, which excludes bots
}

// AddPlayer increments VoterCount, and VoteCount if p.IsConceding. It ignores a bot.
func (t *ConcessionTally) AddPlayer(p *Player) {
	if p.IsBot {
		return
	}
	t.VoterCount++
	if p.IsConceding {
		t.VoteCount++
	}
}

// HasMajority reports whether more than half of the voters have voted, which concedes the match.
func (t ConcessionTally) HasMajority() bool { return 2*t.VoteCount > t.VoterCount }

// CountConcessionVotes counts the voters and the votes to concede among v.Allies.
func (v *View) CountConcessionVotes() ConcessionTally {
	var tally ConcessionTally
	for p := range v.Allies {
		tally.AddPlayer(p)
	}
	return tally
}
