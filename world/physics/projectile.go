package physics

import "infection/world"

// SweepBoxes returns the time at which two moving boxes start to overlap, as a fraction of one tick from 0 to
// world.One. Boxes that only touch do not hit.
func SweepBoxes(a world.Box, velocityA world.Vec, b world.Box, velocityB world.Vec) (t world.Fixed, isHit bool) {
	relativeVelocity := velocityA.Sub(velocityB)
	overlap := timeInterval{start: fraction{0, 1}, end: fraction{1, 1}}
	if !overlap.clipToAxis(b.Min.X-a.Max.X, b.Max.X-a.Min.X, relativeVelocity.X) ||
		!overlap.clipToAxis(b.Min.Y-a.Max.Y, b.Max.Y-a.Min.Y, relativeVelocity.Y) {
		return 0, false
	}
	return world.Fixed(overlap.start.numerator * int64(world.One) / overlap.start.denominator), true
}

// fraction is an exact fraction of a tick. Its denominator is positive.
type fraction struct{ numerator, denominator int64 }

func (f fraction) isLessThan(other fraction) bool {
	return f.numerator*other.denominator < other.numerator*f.denominator
}

// timeInterval is the part of a tick during which two boxes may overlap.
type timeInterval struct{ start, end fraction }

// clipToAxis restricts i to the times at which the displacement at velocity is strictly between low and high, and
// reports whether i is still non-empty.
func (i *timeInterval) clipToAxis(low, high, velocity world.Fixed) bool {
	if velocity == 0 {
		return low < 0 && high > 0
	}
	if velocity < 0 {
		low, high = -high, -low
		velocity = -velocity
	}
	if entryTime := (fraction{int64(low), int64(velocity)}); i.start.isLessThan(entryTime) {
		i.start = entryTime
	}
	if exitTime := (fraction{int64(high), int64(velocity)}); exitTime.isLessThan(i.end) {
		i.end = exitTime
	}
	return i.start.isLessThan(i.end)
}

// ComputeLaunchVelocity returns the initial velocity of a projectile that travels from start to target in about
// distance/speed ticks, given that each tick adds gravity to its Y velocity and then moves it. If gravity is 0, the
// result is the offset to target, scaled to the length speed.
func ComputeLaunchVelocity(start, target world.Vec, speed, gravity world.Fixed) world.Vec {
	offset := target.Sub(start)
	if gravity == 0 {
		return offset.WithLen(speed)
	}
	tickCount := max(int64((offset.Len()+speed/2)/max(speed, 1)), 1)
	dropDistance := int64(gravity) * tickCount * (tickCount + 1) / 2
	return world.Vec{
		X: world.Fixed(int64(offset.X) / tickCount),
		Y: world.Fixed((int64(offset.Y) - dropDistance) / tickCount),
	}
}
