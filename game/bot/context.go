package bot

import (
	"infection/game"
	"infection/world"
)

// tickContext is the input and output that all components of one bot share. Each component embeds a pointer to it.
type tickContext struct {
	level int
	style Style
	skill skill
	rng   *world.Rand // the bot's only random number generator; reordering its draws changes behaviour

	// Valid between beginTick and endTick.
	view      *game.View
	self      *game.Player
	commands  []game.Command
	isIndexed bool // whether perception.refreshIndexes has run for this view
}

func (c *tickContext) beginTick(view *game.View, self *game.Player, commands []game.Command) {
	c.view = view
	c.self = self
	c.commands = commands
	c.isIndexed = false
}

// endTick returns the command slice, and drops the references to it and to the View.
func (c *tickContext) endTick() []game.Command {
	commands := c.commands
	c.view = nil
	c.self = nil
	c.commands = nil
	return commands
}

// sendCommand appends command to this tick's output, with Player set to the bot's ID.
func (c *tickContext) sendCommand(command game.Command) {
	command.Player = c.self.ID
	c.commands = append(c.commands, command)
}

// sampleBool returns true with a probability of percent in 100.
func (c *tickContext) sampleBool(percent int) bool { return c.rng.IntN(100) < percent }

// sampleSign returns -1 or 1, with equal probability.
func (c *tickContext) sampleSign() int { return c.rng.IntN(2)*2 - 1 }

// applyAimError returns aim or, with a probability of skill.missPercent, aim offset by 2 blocks on each axis.
func (c *tickContext) applyAimError(aim world.Pos) world.Pos {
	if c.sampleBool(c.skill.missPercent) {
		return aim.Add(2*c.sampleSign(), 2*c.sampleSign())
	}
	return aim
}
