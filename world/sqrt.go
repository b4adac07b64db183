package world

import "math/bits"

// Sqrt returns the square root of n, rounded down, or 0 if n is negative.
func Sqrt(n int64) int64 {
	if n <= 0 {
		return 0
	}
	// Newton's method decreases monotonically from any initial estimate that is too high.
	root := int64(1) << ((bits.Len64(uint64(n)) + 1) / 2)
	for {
		next := (root + n/root) / 2
		if next >= root {
			return root
		}
		root = next
	}
}
