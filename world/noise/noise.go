// Package noise implements Perlin's improved noise in fixed point, on the plane z = 0.
package noise

import "infection/world"

// Field is one two-dimensional noise function. Its period is 256 × world.One on both axes.
type Field struct {
	permutation [256]uint8
	// gradients holds the gradient vector for each lattice point hash, with the last permutation lookup already
	// applied.
	gradients [256]struct{ x, y int8 }
	origin    world.Vec
}

// New returns a field whose permutation and origin are drawn from rng.
func New(rng *world.Rand) *Field {
	f := new(Field)
	for i := range f.permutation {
		j := rng.IntN(i + 1)
		f.permutation[i] = f.permutation[j]
		f.permutation[j] = uint8(i)
	}
	// Perlin's twelve gradients, which point to the edges of a cube, without their z component.
	edges := [12]struct{ x, y int8 }{
		{1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {1, 0}, {-1, 0},
		{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0, 1}, {0, -1},
	}
	for i, hash := range f.permutation {
		f.gradients[i] = edges[int(hash)%len(edges)]
	}
	// Noise is zero at lattice points, so a random origin keeps those from coinciding for all seeds.
	f.origin = world.Vec{X: world.Fixed(rng.IntN(int(world.One))), Y: world.Fixed(rng.IntN(int(world.One)))}
	return f
}

// SampleAt returns the noise value at v, from -world.One to world.One. Its features are about world.One wide.
func (f *Field) SampleAt(v world.Vec) world.Fixed {
	v = v.Add(f.origin)
	latticePos := v.BlockPos()
	offset := v.Sub(latticePos.TopLeft())
	leftHash := f.permutation[uint8(latticePos.X)] + uint8(latticePos.Y)
	rightHash := f.permutation[uint8(latticePos.X+1)] + uint8(latticePos.Y)
	weightX := applySmootherstep(offset.X)
	topLeft := f.computeGradientDotProduct(leftHash, offset.X, offset.Y)
	topRight := f.computeGradientDotProduct(rightHash, offset.X-world.One, offset.Y)
	bottomLeft := f.computeGradientDotProduct(leftHash+1, offset.X, offset.Y-world.One)
	bottomRight := f.computeGradientDotProduct(rightHash+1, offset.X-world.One, offset.Y-world.One)
	top := interpolateLinearly(topLeft, topRight, weightX)
	bottom := interpolateLinearly(bottomLeft, bottomRight, weightX)
	return interpolateLinearly(top, bottom, applySmootherstep(offset.Y))
}

// computeGradientDotProduct returns the dot product of the offset (dx, dy) and the gradient of the lattice point with
// the given hash.
func (f *Field) computeGradientDotProduct(hash uint8, dx, dy world.Fixed) world.Fixed {
	gradient := f.gradients[hash]
	return world.Fixed(gradient.x)*dx + world.Fixed(gradient.y)*dy
}

// applySmootherstep returns 6t⁵ − 15t⁴ + 10t³ for t from 0 to world.One.
func applySmootherstep(t world.Fixed) world.Fixed {
	const one = uint64(world.One)
	u := uint64(t)
	return world.Fixed(u * u * u * (6*u*u + 10*one*one - 15*u*one) / (one * one * one * one))
}

// interpolateLinearly interpolates linearly from a at t = 0 to b at t = world.One.
func interpolateLinearly(a, b, t world.Fixed) world.Fixed {
	return a + world.Fixed(((b - a) * t).ToBlocks())
}
