package terrain

import "infection/world"

const (
	maxVentJitter    = 3  // a vent's maximum random offset from even spacing, in columns
	minCoreSpacing   = 8  // the minimum distance between two cores, in columns, if the map is wide enough
	maxCoreSlotWidth = 24 // columns reserved for each core, if the map is wide enough
	maxCoreJitter    = 15 // the maximum number of columns from which a core's column is picked at random
	coreEdgeMargin   = 5  // minimum columns from a core's centre to the map's edge
)

// placeVents positions the vents in mirrored pairs, so that neither half of the map has an advantage. Vents are deepest
// below the Lander and shallower towards the edges, so those nearest to the humans need the most digging.
func (g *generator) placeVents() {
	g.result.Vents = make([]world.Pos, g.VentCount)
	topRow, bottomRow := g.VentRowRange[0], g.VentRowRange[1]
	for i := range (g.VentCount + 1) / 2 {
		mirrorIndex := g.VentCount - 1 - i
		x := g.Width*(2*i+1)/(2*g.VentCount) - 1
		if i != mirrorIndex {
			x = max(x+g.rng.IntBetween(-maxVentJitter, maxVentJitter), 1)
		}
		y := bottomRow - (bottomRow-topRow)*g.computeLanderDistance(x)/g.result.Lander.X + g.rng.IntBetween(-2, 1)
		y = min(max(y, topRow), bottomRow)
		y = min(max(y, g.SurfaceRow+maxHillHeight+minRoofRows+ventClearanceRows), g.Height-4)
		g.result.Vents[i] = world.Pos{X: x, Y: y}
		g.result.Vents[mirrorIndex] = world.Pos{X: g.Width - 2 - x, Y: y}
	}
}

// placeCores positions the cores on alternating sides of the Lander, each within its own range of columns.
func (g *generator) placeCores() {
	if g.CoreCount == 0 {
		return
	}
	maxDistance := g.result.Lander.X - 1 - coreEdgeMargin
	minDistance := min(g.MinCoreDistance, maxDistance)
	// The outermost slot needs no spacing after it.
	slotWidth := min(maxCoreSlotWidth, (maxDistance-minDistance+minCoreSpacing)/((g.CoreCount+1)/2))
	jitter := min(max(slotWidth-minCoreSpacing+1, 1), maxCoreJitter)
	direction := 2*g.rng.IntN(2) - 1
	for i := range g.CoreCount {
		distance := min(minDistance+i/2*slotWidth+g.rng.IntN(jitter), maxDistance)
		y := g.rng.IntBetween(g.CoreRowRange[0], g.CoreRowRange[1])
		y = min(max(y, g.SurfaceRow+maxHillHeight+minRoofRows), g.Height-3)
		g.result.Cores = append(g.result.Cores, world.Pos{X: g.result.Lander.X + direction*distance, Y: y})
		direction = -direction
	}
}
