package physics_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"infection/world"
	"infection/world/physics"
	"infection/world/worldtest"
)

const (
	one           = world.One
	randomMapSize = 16 // the width and height of a random map, in blocks
)

func newVec(x, y world.Fixed) world.Vec { return world.Vec{X: x, Y: y} }

func newPos(x, y int) world.Pos { return world.Pos{X: x, Y: y} }

// newHumanBox returns a box of a human's size whose bottom left corner is (x, y).
func newHumanBox(x, y world.Fixed) world.Box {
	return world.Box{Min: newVec(x, y-one*3/2), Max: newVec(x+one*9/10, y)}
}

// generateRandomMap returns a map of air with up to 90 stone blocks at random positions.
func generateRandomMap(t *rapid.T) *world.MutableMap {
	m := world.NewMutableMap(randomMapSize, randomMapSize, world.Air)
	rng := world.Rand(rapid.Uint64().Draw(t, "seed"))
	for range rapid.IntRange(0, 90).Draw(t, "stone count") {
		m.Set(newPos(rng.IntN(randomMapSize), rng.IntN(randomMapSize)), world.Block{Kind: world.Stone})
	}
	return m
}

// generateVec returns a vector with coordinates from low to high. It is biased towards the edge cases: multiples of
// half a block, and the values one step on either side of them.
func generateVec(t *rapid.T, label string, low, high world.Fixed) world.Vec {
	coordinate := rapid.Custom(func(t *rapid.T) world.Fixed {
		n := world.Fixed(rapid.Int32Range(int32(low), int32(high)).Draw(t, "value"))
		if rapid.Bool().Draw(t, "is rounded") {
			n = n/(one/2)*(one/2) + rapid.SampledFrom([]world.Fixed{0, 0, -1, 1}).Draw(t, "offset")
		}
		return min(max(n, low), high)
	})
	return newVec(coordinate.Draw(t, label+".X"), coordinate.Draw(t, label+".Y"))
}

func generateBox(t *rapid.T, label string) world.Box {
	corner := generateVec(t, label, 0, (randomMapSize-3)*one)
	return world.Box{Min: corner, Max: corner.Add(generateVec(t, label+" size", 1, 3*one))}
}

func TestMoveBoxStopsAtSolidBlocks(t *testing.T) {
	m := worldtest.ParseMap(`
		.......
		.......
		.....#.
		.....#.
		#######
	`).Freeze()
	landing := physics.Collision{Y: 1}
	for _, c := range []struct {
		name                   string
		box                    world.Box
		velocity, displacement world.Vec
		collision              physics.Collision
	}{
		{"rests on the floor", newHumanBox(one, 4*one), newVec(0, 180), newVec(0, 0), landing},
		{"lands and slides", newHumanBox(0, 3*one), newVec(2*one, 2*one), newVec(2*one, one), landing},
		{"ends flush without colliding", newHumanBox(0, 3*one), newVec(0, one), newVec(0, one), physics.Collision{}},
		{"stops in a corner", newPos(0, 3).Box(), newVec(1<<30, 1<<30), newVec(4*one, 0), physics.Collision{X: 1, Y: 1}},
		{
			"stops at the map's edge",
			newPos(2, 2).Box(), newVec(-1<<31, -1<<31), newVec(-2*one, -2*one), physics.Collision{X: -1, Y: -1},
		},
		{"lands on an exact corner", newPos(3, 0).Box(), newVec(2*one, 2*one), newVec(2*one, one), landing},
		{"leaves a solid block", newPos(5, 2).Box(), newVec(0, -one), newVec(0, -one), physics.Collision{}},
	} {
		displacement, collision := physics.MoveBox(m, world.SolidKinds, c.box, c.velocity)
		assert.Equal(t, c.displacement, displacement, c.name)
		assert.Equal(t, c.collision, collision, c.name)
	}
}

// interpolateBox returns box at the time numerator/denominator of a move. Each axis moves at its full velocity until
// it reaches its displacement, so these two determine the whole trajectory.
func interpolateBox(box world.Box, velocity, displacement world.Vec, numerator, denominator world.Fixed) world.Box {
	computeOffset := func(speed, limit world.Fixed) world.Fixed {
		distance := int64(world.Abs(speed)) * int64(world.Abs(numerator)) / int64(world.Abs(denominator))
		return world.Fixed(int64(world.Sign(speed)) * min(distance, int64(world.Abs(limit))))
	}
	return box.Translate(newVec(computeOffset(velocity.X, displacement.X), computeOffset(velocity.Y, displacement.Y)))
}

func TestMoveBoxNeverEntersSolidAndStopsOnlyAtSolid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := generateRandomMap(t)
		box := generateBox(t, "box")
		for p := range box.Blocks {
			m.Set(p, world.Block{Kind: world.Air})
		}
		overlapsSolid := func(b world.Box) bool { return physics.OverlapsSolid(&m.Map, world.SolidKinds, b) }
		for range 10 {
			maxSpeed := rapid.SampledFrom([]world.Fixed{one, 8 * one, 1 << 30}).Draw(t, "max speed")
			velocity := generateVec(t, "velocity", -maxSpeed, maxSpeed)
			displacement, collision := physics.MoveBox(&m.Map, world.SolidKinds, box, velocity)
			if (collision.X == 0) != (displacement.X == velocity.X) ||
				(collision.Y == 0) != (displacement.Y == velocity.Y) {
				t.Fatalf("collision %v contradicts displacement %v at velocity %v", collision, displacement, velocity)
			}

			interpolate := func(numerator, denominator world.Fixed) world.Box {
				return interpolateBox(box, velocity, displacement, numerator, denominator)
			}
			for i := range world.Fixed(129) {
				for _, sample := range []world.Box{
					interpolate(i, 128),
					interpolate(displacement.X*i/128, velocity.X|1),
					interpolate(displacement.Y*i/128, velocity.Y|1),
				} {
					if overlapsSolid(sample) {
						t.Fatalf("the trajectory overlaps a solid block at %v", sample)
					}
				}
			}
			if collision.X != 0 {
				probe := interpolate(displacement.X, velocity.X).Translate(newVec(world.Fixed(collision.X), 0)).Expand(1)
				require.True(t, overlapsSolid(probe), "X collision without a solid block after %v", displacement)
			}
			if collision.Y != 0 {
				probe := interpolate(displacement.Y, velocity.Y).Translate(newVec(0, world.Fixed(collision.Y))).Expand(1)
				require.True(t, overlapsSolid(probe), "Y collision without a solid block after %v", displacement)
			}

			box = box.Translate(displacement)
			leadingCorner := map[int8]world.Vec{-1: box.Min, 1: box.Max}
			if leadingCorner[collision.X].X%one != 0 || leadingCorner[collision.Y].Y%one != 0 {
				t.Fatalf("box %v is not on a grid line after collision %v", box, collision)
			}
		}
	})
}

func TestMoveBoxSlidesAcrossBlockBoundaries(t *testing.T) {
	wall := strings.Repeat("#", 18)
	m := worldtest.ParseMap(wall + strings.Repeat("\n#................#", 16) + "\n" + wall).Freeze()
	rapid.Check(t, func(t *rapid.T) {
		halfSize := generateVec(t, "half size", 1, one)
		tangent := generateVec(t, "tangential velocity", -5*one, 5*one)
		normal := generateVec(t, "normal velocity", 1, 50*one)
		centre := generateVec(t, "centre", 7*one, 11*one)
		for _, c := range []struct{ centre, velocity, expected world.Vec }{
			{newVec(centre.X, 17*one-halfSize.Y), newVec(tangent.X, normal.Y), newVec(tangent.X, 0)},
			{newVec(centre.X, one+halfSize.Y), newVec(tangent.X, -normal.Y), newVec(tangent.X, 0)},
			{newVec(17*one-halfSize.X, centre.Y), newVec(normal.X, tangent.Y), newVec(0, tangent.Y)},
			{newVec(one+halfSize.X, centre.Y), newVec(-normal.X, tangent.Y), newVec(0, tangent.Y)},
		} {
			actual, _ := physics.MoveBox(m, world.SolidKinds, world.NewCentredBox(c.centre, halfSize), c.velocity)
			require.Equal(t, c.expected, actual, "centre %v, velocity %v", c.centre, c.velocity)
		}
	})
}

func TestOverlapsSolidRespectsEdgesAndKinds(t *testing.T) {
	m := worldtest.ParseMap(".f").Freeze()
	box := newPos(0, 0).Box()
	assert.False(t, physics.OverlapsSolid(m, world.SolidKinds, box), "touching is not overlapping")
	box = box.Translate(newVec(1, 0))
	assert.True(t, physics.OverlapsSolid(m, world.SolidKinds, box), "flesh is solid")
	assert.False(t, physics.OverlapsSolid(m, world.MineralKinds, box), "flesh is not mineral")
}

func BenchmarkMoveBox(b *testing.B) {
	m := worldtest.ParseMap("....\n....\n####").Freeze()
	for name, velocity := range map[string]world.Vec{"resting": newVec(0, 180), "running": newVec(1230, 180)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				physics.MoveBox(m, world.SolidKinds, newHumanBox(one, 2*one), velocity)
			}
		})
	}
}
