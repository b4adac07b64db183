// Package bot computes the commands of a seat that no person plays. A bot reads only its faction's View, and sends the
// commands that a person could. Its searches are limited by node count, not by time, so the same Views produce the
// same commands on every machine.
//
// A Bot holds the stored state and runs one strategy: human, virus, survival or arena. A strategy sets the priorities
// and delegates to components, each with one job. wiring.go connects them.
package bot

import (
	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// Bot plays one seat of one match. After a round trip through CBOR it continues exactly as it would have.
//
// Player, Level and Style must not change after the first tick. A Bot must not be copied after that either, because
// its components point into it.
type Bot struct {
	Player game.PlayerID `cbor:"Player"`
	Level  int           `cbor:"Level"` // the difficulty, from 0 to rules.MaxBotLevel
	Style  Style         `cbor:"Style"`
	Rand   world.Rand    `cbor:"Rand"`
	componentState

	context  tickContext
	strategy strategy // nil until the first tick after New or after decoding
}

// componentState is the stored state of all components. Each component gets a pointer to its own part. The embedded
// structs have no tag, so their fields are top-level keys of a stored Bot. Slices are replaced, never changed in place.
type componentState struct {
	schedulerState
	purchaserState
	attackState
	SiegeOrderCount int             `cbor:"Sieged"`    // owned by inventory
	EnemyHomes      []world.Pos     `cbor:"Cores"`     // owned by perception
	BlockedTargets  []blockedTarget `cbor:"Shunned"`   // owned by blocklist
	Movement        movementState   `cbor:"Walker"`    // owned by navigator and keyboard
	Task            task            `cbor:"Errand"`    // owned by taskTracker
	QueueDeadline   game.Ticks      `cbor:"CloggedAt"` // owned by virusGrowth
}

// strategy is the top-level behaviour of a bot in one mode and on one side.
type strategy interface {
	// runTick sends the commands for the View in the bot's tickContext.
	runTick()
}

// New returns a balanced bot for player, with level clamped to the valid range. The bot can start at any tick.
func New(player game.PlayerID, level int, seed uint64) *Bot {
	return &Bot{Player: player, Level: min(max(level, 0), rules.MaxBotLevel), Style: StyleBalanced, Rand: world.Rand(seed)}
}

// AppendCommands appends the bot's commands for this tick to commands, and returns the extended slice. It must be
// called once per tick, with the View of the bot's faction. It also advances the bot's state.
func (b *Bot) AppendCommands(view *game.View, commands []game.Command) []game.Command {
	self := view.FindPlayer(b.Player)
	if self == nil || view.IsOver() || b.Style == StyleIdle {
		return commands
	}
	if self.IsEliminated && !view.Mode.Info().AllowsRejoin {
		return commands
	}
	if b.strategy == nil {
		b.context = tickContext{level: b.Level, style: b.Style, skill: computeSkill(b.Level, self.Side), rng: &b.Rand}
		b.strategy = newStrategy(view.Mode.Info(), self.Side, &b.context, &b.componentState)
	}
	b.context.beginTick(view, self, commands)
	b.strategy.runTick()
	return b.context.endTick()
}
