package canvas

import (
	"image"

	"infection/world"
)

// ToCell returns the cell that contains position.
func ToCell(position world.Vec) image.Point {
	return image.Pt((2 * position.X).ToBlocks(), position.Y.ToBlocks())
}

// ToPixel returns the pixel that contains position.
func ToPixel(position world.Vec) image.Point {
	return image.Pt((2 * position.X).ToBlocks(), (2 * position.Y).ToBlocks())
}

// ToColumnEdge returns the column whose left edge is nearest to position. Sprites and the camera must both round with
// it, or a sprite that the camera follows jitters on the screen.
func ToColumnEdge(position world.Vec) int { return (2*position.X + world.One/2).ToBlocks() }

// TraceLine calls visitPixel for each pixel of the line from start to end, with step counting from 0.
func TraceLine(start, end world.Vec, visitPixel func(step int, pixel image.Point)) {
	first, last := ToPixel(start), ToPixel(end)
	stepCount := max(world.Abs(last.X-first.X), world.Abs(last.Y-first.Y), 1)
	for step := range stepCount + 1 {
		visitPixel(step, ToPixel(start.Add(end.Sub(start).Scale(step, stepCount))))
	}
}

// cosinePercents holds 100 times the cosine of each direction from 0° to 90°.
var cosinePercents = [...]int{100, 98, 92, 83, 71, 56, 38, 20, 0}

// DirectionCount is the number of directions in a full circle. It is a power of two.
const DirectionCount = 4 * (len(cosinePercents) - 1)

// NewPolarVector returns the vector of the given length and direction. Directions count clockwise from the positive X
// axis, modulo DirectionCount.
func NewPolarVector(direction int, length world.Fixed) world.Vec {
	const rightAngle = DirectionCount / 4
	direction &= DirectionCount - 1
	v := world.Vec{
		X: length.Scale(cosinePercents[direction%rightAngle], 100),
		Y: length.Scale(cosinePercents[rightAngle-direction%rightAngle], 100),
	}
	for range direction / rightAngle {
		v = world.Vec{X: -v.Y, Y: v.X}
	}
	return v
}
