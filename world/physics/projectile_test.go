package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"infection/world"
	"infection/world/physics"
)

func TestSweepBoxesReturnsTimeOfImpact(t *testing.T) {
	for _, c := range []struct {
		name                 string
		positionB            world.Pos
		velocityA, velocityB world.Vec
		hitTime              world.Fixed
		isHit                bool
	}{
		{"initially overlapping", newPos(0, 0), newVec(0, 0), newVec(0, 0), 0, true},
		{"opposite velocities", newPos(3, 0), newVec(2*one, 0), newVec(-2*one, 0), one / 2, true},
		{"no tunnelling at high speed", newPos(0, -5), newVec(0, -64*one), newVec(0, 0), one / 16, true},
		{"equal velocities", newPos(2, 0), newVec(9*one, 0), newVec(9*one, 0), 0, false},
		{"only touching at the end", newPos(2, 0), newVec(one, 0), newVec(0, 0), 0, false},
		{"sliding along an edge", newPos(2, 1), newVec(9*one, 0), newVec(0, 0), 0, false},
		{"separating", newPos(1, 0), newVec(-one, 0), newVec(0, 0), 0, false},
	} {
		hitTime, isHit := physics.SweepBoxes(newPos(0, 0).Box(), c.velocityA, c.positionB.Box(), c.velocityB)
		assert.Equal(t, c.hitTime, hitTime, c.name)
		assert.Equal(t, c.isHit, isHit, c.name)
	}
}

func TestSweepBoxesMatchesSubstepping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := generateBox(t, "a"), generateBox(t, "b")
		// Velocities are whole blocks per tick, so that each of the world.One substeps is exact.
		stepA, stepB := generateVec(t, "step a", -20, 20), generateVec(t, "step b", -3, 3)
		hitTime, isHit := physics.SweepBoxes(a, stepA.Scale(int(one), 1), b, stepB.Scale(int(one), 1))
		for substep := range one + 1 {
			if a.Overlaps(b) && (!isHit || substep < hitTime) {
				t.Fatalf("the boxes overlap at time %d, but hitTime = %d and isHit = %v", substep, hitTime, isHit)
			}
			if isHit && substep == hitTime && !a.Expand(24).Overlaps(b) {
				t.Fatalf("the boxes are still apart at hitTime = %d", hitTime)
			}
			a, b = a.Translate(stepA), b.Translate(stepB)
		}
	})
}

func TestLaunchVelocityReachesTargetInExpectedTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		position, target := generateVec(t, "start", 0, 30*one), generateVec(t, "target", 0, 30*one)
		speed := world.Fixed(rapid.IntRange(int(one/4), int(2*one)).Draw(t, "speed"))
		gravity := world.Fixed(rapid.IntRange(1, 400).Draw(t, "gravity"))
		velocity := physics.ComputeLaunchVelocity(position, target, speed, gravity)
		expectedTick := target.Sub(position).Len() / speed
		for tick := world.Fixed(1); tick <= expectedTick+1; tick++ {
			velocity.Y += gravity
			position = position.Add(velocity)
			if tick >= expectedTick && position.IsWithin(target, one/16) {
				return
			}
		}
		t.Fatalf("position after %d ticks is %v, expected %v", expectedTick+1, position, target)
	})
}

func TestLaunchVelocityWithoutGravityHasExactSpeed(t *testing.T) {
	assert.Equal(t, newVec(300, -400), physics.ComputeLaunchVelocity(newVec(10, 10), newVec(13, 6), 500, 0))
}
