package world

import "math/bits"

// Rand is a SplitMix64 pseudo-random generator. It is a plain integer, so a state that contains it can be copied,
// hashed and stored.
type Rand uint64

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// IntN returns a random integer from 0 to n-1. n must be positive.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// IntBetween returns a random integer from low to high, inclusive.
func (r *Rand) IntBetween(low, high int) int { return low + r.IntN(high-low+1) }
