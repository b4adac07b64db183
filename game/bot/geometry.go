package bot

import (
	"infection/game"
	"infection/world"
)

// unlimitedRadius is a radius, in blocks, that covers any map.
const unlimitedRadius = 2048

// isWithin reports whether the Euclidean distance between a and b is at most radius blocks.
func isWithin(a, b world.Pos, radius int) bool { return a.DistanceSquared(b) <= radius*radius }

// findNearest returns the entity nearest to origin that is within radius blocks and passes filter, or nil. A nil filter
// accepts every entity. On a tie, the first in entities wins.
func findNearest(entities []*game.Entity, origin world.Pos, radius int, filter func(*game.Entity) bool) *game.Entity {
	var nearest *game.Entity
	minDistanceSquared := radius*radius + 1
	for _, entity := range entities {
		distanceSquared := entity.Pos.BlockPos().DistanceSquared(origin)
		if distanceSquared < minDistanceSquared && (filter == nil || filter(entity)) {
			nearest = entity
			minDistanceSquared = distanceSquared
		}
	}
	return nearest
}

// hasEntityNear reports whether the centre of one of entities is within radius blocks of origin.
func hasEntityNear(entities []*game.Entity, origin world.Pos, radius int) bool {
	return findNearest(entities, origin, radius, nil) != nil
}

// locateFeet returns the block that contains the bottom edge of body.
func locateFeet(body *game.Entity) world.Pos {
	return world.Pos{X: body.Pos.X.ToBlocks(), Y: (body.Pos.Y + body.HalfSize.Y - 1).ToBlocks()}
}

// locateSurface returns the block above the generated ground in column x. x is clamped to exclude the map's border.
func locateSurface(view *game.View, x int) world.Pos {
	x = min(max(x, 1), view.Map.Width-2)
	return world.Pos{X: x, Y: view.MapInfo.SurfaceRows[x] - 1}
}

// countNeighbours returns how many of the four blocks that share an edge with position are in mask.
func countNeighbours(mask *world.Mask, position world.Pos) int {
	count := 0
	for _, neighbour := range position.Neighbours() {
		if mask.Has(neighbour) {
			count++
		}
	}
	return count
}
