package noise_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"infection/world"
	"infection/world/noise"
)

func TestNoiseIsBoundedAndContinuous(t *testing.T) {
	const step = world.One / 64
	rapid.Check(t, func(t *rapid.T) {
		rng := world.Rand(rapid.Uint64().Draw(t, "seed"))
		field := noise.New(&rng)
		coordinate := rapid.IntRange(-300, 300)
		point := world.Pos{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y")}.TopLeft()
		for range 200 {
			next := point.Add(world.Vec{X: step, Y: step / 2})
			value, nextValue := field.SampleAt(point), field.SampleAt(next)
			if world.Abs(value) > world.One || world.Abs(value-nextValue) > 4*step {
				t.Fatalf("value is %d at %v and %d one step further; expected a magnitude <= %d and a change <= %d",
					value, point, nextValue, world.One, 4*step)
			}
			point = next
		}
	})
}

func TestNoiseIsSymmetricAndDependsOnSeed(t *testing.T) {
	rng := world.Rand(1)
	field, otherField := noise.New(&rng), noise.New(&rng)
	var highCount, lowCount, equalCount int
	for i := range 10000 {
		point := world.Pos{X: i % 100, Y: i / 100}.TopLeft().Scale(3, 7)
		value := field.SampleAt(point)
		if value > world.One/4 {
			highCount++
		} else if value < -world.One/4 {
			lowCount++
		}
		if value == otherField.SampleAt(point) {
			equalCount++
		}
	}
	assert.InDelta(t, 1700, highCount, 500, "samples above 1/4")
	assert.InDelta(t, 1700, lowCount, 500, "samples below -1/4")
	assert.LessOrEqual(t, equalCount, 100, "samples that are equal in both fields")
}
