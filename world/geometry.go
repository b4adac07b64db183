// Package world defines blocks, chunked maps and fixed-point geometry. It uses no floating point, clock or I/O, so a
// seed produces the same results on every CPU. Y increases downwards.
package world

// Fixed is a fixed-point number with 12 fractional bits. Its unit is blocks, or blocks per tick.
type Fixed int32

const (
	fractionBits = 12
	// One is the fixed-point 1: the side length of a block.
	One Fixed = 1 << fractionBits
)

// FromBlocks returns the length of n blocks.
func FromBlocks(n int) Fixed { return Fixed(n) << fractionBits }

// ToBlocks returns f in whole blocks, rounded down.
func (f Fixed) ToBlocks() int { return int(f >> fractionBits) }

// Scale returns f × numerator / denominator, computed in 64 bits.
func (f Fixed) Scale(numerator, denominator int) Fixed {
	return Fixed(int64(f) * int64(numerator) / int64(denominator))
}

// Abs returns the absolute value of n.
func Abs[T ~int | ~int32](n T) T { return max(n, -n) }

// Sign returns -1, 0 or 1 for a negative, zero or positive n.
func Sign[T ~int | ~int32](n T) int { return int(min(max(n, -1), 1)) }

// Pos is a pair of integer coordinates: the position of a block, unless stated otherwise.
type Pos struct {
	X int `cbor:"X"`
	Y int `cbor:"Y"`
}

// Add returns p offset by dx and dy.
func (p Pos) Add(dx, dy int) Pos { return Pos{p.X + dx, p.Y + dy} }

// TopLeft returns the top left point of the block at p.
func (p Pos) TopLeft() Vec { return Vec{FromBlocks(p.X), FromBlocks(p.Y)} }

// Centre returns the centre point of the block at p.
func (p Pos) Centre() Vec { return p.TopLeft().Add(Vec{One / 2, One / 2}) }

// Box returns the area that the block at p covers.
func (p Pos) Box() Box { return Box{p.TopLeft(), p.Add(1, 1).TopLeft()} }

// Neighbours returns the four positions that share an edge with p: up, left, right and down.
func (p Pos) Neighbours() [4]Pos {
	return [4]Pos{p.Add(0, -1), p.Add(-1, 0), p.Add(1, 0), p.Add(0, 1)}
}

// DistanceSquared returns the squared Euclidean distance from p to q.
func (p Pos) DistanceSquared(q Pos) int { return (p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y) }

// ManhattanDistance returns the sum of the horizontal and vertical distances from p to q.
func (p Pos) ManhattanDistance(q Pos) int { return Abs(p.X-q.X) + Abs(p.Y-q.Y) }

// Vec is a fixed-point vector: a point, an offset or a velocity.
type Vec struct {
	X Fixed `cbor:"X"`
	Y Fixed `cbor:"Y"`
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v × numerator / denominator.
func (v Vec) Scale(numerator, denominator int) Vec {
	return Vec{v.X.Scale(numerator, denominator), v.Y.Scale(numerator, denominator)}
}

// BlockPos returns the position of the block that contains the point v.
func (v Vec) BlockPos() Pos { return Pos{v.X.ToBlocks(), v.Y.ToBlocks()} }

// LenSquared returns the squared length of v, which allows comparisons without a square root.
func (v Vec) LenSquared() int64 { return int64(v.X)*int64(v.X) + int64(v.Y)*int64(v.Y) }

// Len returns the length of v, rounded down.
func (v Vec) Len() Fixed { return Fixed(Sqrt(v.LenSquared())) }

// WithLen returns v scaled to the given length. The zero vector is returned unchanged.
func (v Vec) WithLen(length Fixed) Vec {
	currentLength := v.Len()
	if currentLength == 0 {
		return Vec{}
	}
	return v.Scale(int(length), int(currentLength))
}

// IsWithin reports whether the distance from v to w is at most radius.
func (v Vec) IsWithin(w Vec, radius Fixed) bool {
	return v.Sub(w).LenSquared() <= int64(radius)*int64(radius)
}

// Box is an axis-aligned rectangle that includes Min and excludes Max, so boxes that only touch do not overlap.
type Box struct{ Min, Max Vec }

// NewCentredBox returns the box that extends halfSize from centre in both directions of each axis.
func NewCentredBox(centre, halfSize Vec) Box { return Box{centre.Sub(halfSize), centre.Add(halfSize)} }

// Translate returns b moved by offset.
func (b Box) Translate(offset Vec) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// Expand returns b with each side moved outwards by margin, or inwards if margin is negative.
func (b Box) Expand(margin Fixed) Box {
	return Box{b.Min.Sub(Vec{margin, margin}), b.Max.Add(Vec{margin, margin})}
}

// Overlaps reports whether b and other share any area.
func (b Box) Overlaps(other Box) bool {
	return b.Min.X < other.Max.X && other.Min.X < b.Max.X && b.Min.Y < other.Max.Y && other.Min.Y < b.Max.Y
}

// ClampPoint returns the point inside b that is closest to v.
func (b Box) ClampPoint(v Vec) Vec {
	return Vec{min(max(v.X, b.Min.X), b.Max.X-1), min(max(v.Y, b.Min.Y), b.Max.Y-1)}
}

// ComputeBlockRange returns the top left and bottom right blocks that b overlaps.
func (b Box) ComputeBlockRange() (first, last Pos) {
	return b.Min.BlockPos(), b.Max.Sub(Vec{1, 1}).BlockPos()
}

// Blocks yields each block that b overlaps, in row-major order.
func (b Box) Blocks(yield func(Pos) bool) {
	first, last := b.ComputeBlockRange()
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			if !yield(Pos{x, y}) {
				return
			}
		}
	}
}
