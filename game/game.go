// Package game is the public model of a match: the Commands that players send, and the Views that screens, bots and
// replays read. The simulation that turns one into the other is package sim.
package game

import "infection/game/rules"

// Ticks is a time or a duration in simulation steps, 30 per second.
type Ticks = rules.Ticks

// Amount is a fixed-point quantity of energy, stone, iron or health.
type Amount = rules.Amount
