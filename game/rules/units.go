package rules

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"infection/world"
)

// The rules file uses seconds, blocks and points. Each type in this file converts such a number to the simulation's
// integer unit, and limits its range to prevent overflow in the simulation.

// Ticks is a duration or a point in time, in simulation steps.
type Ticks int32

// Second is the number of ticks per second.
const Second Ticks = 30

// Amount is a quantity of energy, stone, iron or health, in 1/3000 of a point.
type Amount int32

// OnePoint is the Amount of one point. This resolution makes 0.01 points per second an integer Rate.
const OnePoint Amount = 3000

// Rate is an Amount per tick.
type Rate Amount

// Length is a distance in fixed-point blocks.
type Length world.Fixed

// Speed is a Length per tick.
type Speed world.Fixed

// Acceleration is a change of Speed per tick.
type Acceleration world.Fixed

// Percent is a ratio in hundredths of a percent.
type Percent int32

// HundredPercent is the Percent that equals a ratio of 1.
const HundredPercent Percent = 10000

// Count is a non-negative integer.
type Count int

const (
	ticksPerSecond = float64(Second)
	unitsPerBlock  = float64(world.One)
)

// parseScaled parses text as a number from 0 to maxValue, and sets *target to it times scale, rounded.
func parseScaled[T ~int32 | ~int](target *T, text []byte, scale, maxValue float64) error {
	n, err := strconv.ParseFloat(strings.ReplaceAll(string(text), "_", ""), 64)
	if err != nil || math.IsNaN(n) || n < 0 || n > maxValue {
		return unstable.NewParserError(text, "expected a number from 0 to %g, actual %s", maxValue, text)
	}
	*target = T(math.Round(n * scale))
	return nil
}

// formatScaled returns value divided by scale, with at most two decimal places.
func formatScaled[T ~int32](value T, scale float64) string {
	return strconv.FormatFloat(math.Round(float64(value)/scale*100)/100, 'f', -1, 64)
}

// UnmarshalTOML parses seconds.
func (t *Ticks) UnmarshalTOML(text []byte) error {
	return parseScaled(t, text, ticksPerSecond, 7200)
}

// UnmarshalTOML parses points.
func (a *Amount) UnmarshalTOML(text []byte) error {
	return parseScaled(a, text, float64(OnePoint), 20000)
}

// UnmarshalTOML parses points per second.
func (r *Rate) UnmarshalTOML(text []byte) error {
	return parseScaled(r, text, float64(OnePoint)/ticksPerSecond, 20000)
}

// UnmarshalTOML parses blocks.
func (l *Length) UnmarshalTOML(text []byte) error {
	return parseScaled(l, text, unitsPerBlock, 64)
}

// UnmarshalTOML parses blocks per second.
func (s *Speed) UnmarshalTOML(text []byte) error {
	return parseScaled(s, text, unitsPerBlock/ticksPerSecond, 200)
}

// UnmarshalTOML parses blocks per second squared.
func (a *Acceleration) UnmarshalTOML(text []byte) error {
	return parseScaled(a, text, unitsPerBlock/ticksPerSecond/ticksPerSecond, 400)
}

// UnmarshalTOML parses a percentage.
func (p *Percent) UnmarshalTOML(text []byte) error {
	return parseScaled(p, text, float64(HundredPercent)/100, 400)
}

// UnmarshalTOML parses an integer.
func (c *Count) UnmarshalTOML(text []byte) error {
	if strings.Contains(string(text), ".") {
		return unstable.NewParserError(text, "expected an integer, actual %s", text)
	}
	return parseScaled(c, text, 1, 10000)
}

func (t Ticks) String() string   { return formatScaled(t, ticksPerSecond) }
func (a Amount) String() string  { return formatScaled(a, float64(OnePoint)) }
func (r Rate) String() string    { return formatScaled(r, float64(OnePoint)/ticksPerSecond) }
func (l Length) String() string  { return formatScaled(l, unitsPerBlock) }
func (p Percent) String() string { return formatScaled(p, float64(HundredPercent)/100) }
func (s Speed) String() string {
	return formatScaled(int32(math.Round(float64(s)*ticksPerSecond/unitsPerBlock*10)), 10)
}

// FormatClock formats t as minutes and seconds, such as "3:07".
func (t Ticks) FormatClock() string { return fmt.Sprintf("%d:%02d", t/Second/60, t/Second%60) }

// Points returns a in whole points, rounded towards zero.
func (a Amount) Points() int { return int(a / OnePoint) }

// PerTick returns the Amount that r adds up to in one tick.
func (r Rate) PerTick() Amount { return Amount(r) }

// Fixed returns l as a world.Fixed.
func (l Length) Fixed() world.Fixed { return world.Fixed(l) }

// ToBlocks returns l in whole blocks, rounded down.
func (l Length) ToBlocks() int { return l.Fixed().ToBlocks() }

// Fixed returns the distance covered in one tick.
func (s Speed) Fixed() world.Fixed { return world.Fixed(s) }

// Fixed returns the speed gained in one tick.
func (a Acceleration) Fixed() world.Fixed { return world.Fixed(a) }

// ApplyPercent returns the fraction p of n, rounded towards zero.
func ApplyPercent[T ~int32 | ~int](n T, p Percent) T {
	return T(int64(n) * int64(p) / int64(HundredPercent))
}

// MultiplyByBoost returns n × (100% + boost).
func MultiplyByBoost[T ~int32](n T, boost Percent) T { return ApplyPercent(n, HundredPercent+boost) }

// DivideByBoost returns n ÷ (100% + boost), rounded towards zero. It reduces a duration, damage or cost by a boost.
func DivideByBoost[T ~int32](n T, boost Percent) T {
	return T(int64(n) * int64(HundredPercent) / int64(HundredPercent+boost))
}
