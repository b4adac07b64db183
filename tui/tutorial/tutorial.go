// Package tutorial guides a player through a first match, and suggests next steps to new players in other matches.
// The tutorial is a sequence of goals, each of which is checked against the player's View.
package tutorial

import (
	_ "embed"

	"infection/game/rules"
	"infection/world"
)

// ruleOverrides is the TOML that turns the default rules into those of the tutorial.
//
//go:embed overrides.toml
var ruleOverrides string

// MapSeed selects the tutorial's map. The instructions are tested only on that map.
const MapSeed uint64 = 1

// BuildRules returns the tutorial's rules for a player on playerSide, in which the other side does almost no damage.
func BuildRules(playerSide rules.Side) (*rules.Rules, error) {
	opponentOverrides := "[lash]\ndamage = 3\n[virus]\neat = 0"
	if playerSide == rules.Virus {
		opponentOverrides = "[beam]\ndamage = 0.5"
	}
	return rules.LoadLayers([]string{ruleOverrides, opponentOverrides})
}

// GetIntroductionText returns the two lines that introduce side's tutorial.
func GetIntroductionText(side rules.Side) string {
	if side == rules.Virus {
		return "You slept in the rock for an age, until something landed on the roof.\n" +
			"Grow up to the surface, and eat their Lander."
	}
	return "Your Lander came down on a quiet world, and something under it woke.\n" +
		"Dig down, and burn its core before it eats your way home."
}

// Instruction is the player's current goal and the next action towards it.
type Instruction struct {
	GoalNumber int // the current goal's number, from 1 to GoalCount
	GoalCount  int
	Goal       string
	Hint       string    // the hint's text, which names keys by their QWERTY labels in square brackets
	Marker     world.Pos // the block to highlight, if HasMarker
	HasMarker  bool
}

func newInstructionWithMarker(marker world.Pos, hint string) Instruction {
	return Instruction{Hint: hint, Marker: marker, HasMarker: true}
}

// goal is one step of the tutorial.
type goal struct {
	title            string
	isMet            func(PlayerState) bool // nil for the last goal, which is met by winning
	buildInstruction func(PlayerState) Instruction
}

// newFixedInstructionFunc returns a goal.buildInstruction function that ignores the player's state.
func newFixedInstructionFunc(hint string) func(PlayerState) Instruction {
	return func(PlayerState) Instruction { return Instruction{Hint: hint} }
}

// GoalTracker holds one player's progress through the tutorial. The zero value is at the first goal.
type GoalTracker struct {
	goals         []goal // nil until the first UpdateProgress
	goalIndex     int
	startPosition world.Vec
}

// UpdateProgress advances past the current goal if state meets it, and returns the instruction for the resulting goal.
func (t *GoalTracker) UpdateProgress(state PlayerState) Instruction {
	isFirstUpdate := t.goals == nil
	if isFirstUpdate {
		t.goals = listGoals(state.Player.Side)
		t.startPosition = state.Player.Pos
	}
	state.startPosition = t.startPosition
	// On the first update, as after a reconnection, or once a vent is claimed, skip past the last goal that is met.
	for i := len(t.goals) - 2; i >= t.goalIndex; i-- {
		if t.goals[i].isMet(state) && (i == t.goalIndex || isFirstUpdate || state.hasClaimedVent()) {
			t.goalIndex = i + 1
			break
		}
	}
	current := t.goals[t.goalIndex]
	instruction := current.buildInstruction(state)
	instruction.GoalNumber = t.goalIndex + 1
	instruction.GoalCount = len(t.goals)
	instruction.Goal = current.title
	return instruction
}

func listGoals(side rules.Side) []goal {
	if side == rules.Virus {
		return listVirusGoals()
	}
	return listHumanGoals()
}
