// Package hashnoise derives stateless pseudo-random values from coordinates, so that every frame and every viewer gets
// the same texture.
package hashnoise

// Hash returns 32 pseudo-random bits that depend only on a and b.
func Hash(a, b int) uint32 {
	h := uint32(a)*0x9E3779B1 ^ uint32(b)*0x85EBCA77 + 0x27D4EB2F
	h = (h ^ h>>15) * 0x2C1B3C6D
	h = (h ^ h>>12) * 0x297A2D39
	return h ^ h>>15
}

// SampleCurve returns one-dimensional value noise at x, in [0, amplitude). It interpolates linearly between
// pseudo-random heights that lie period apart.
func SampleCurve(x, period, amplitude, seed int) int {
	x += period << 10 // keeps x positive, because division rounds negative numbers upward
	left, right := int(Hash(x/period, seed)%256), int(Hash(x/period+1, seed)%256)
	return (left*period + (right-left)*(x%period)) * amplitude / (256 * period)
}
