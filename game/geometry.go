package game

import (
	"infection/game/rules"
	"infection/world"
	"infection/world/physics"
)

// BarrierKinds returns the block kinds that stop the attacks and units of side. The virus passes through flesh.
func BarrierKinds(side rules.Side) world.BlockKindSet {
	if side == rules.Virus {
		return world.MineralKinds
	}
	return world.SolidKinds
}

// FindClearLine casts rays from origin to box's centre and to its nearest point. It returns the end of the first ray
// that no block in solid obstructs, and whether there is one. Blocks that overlap box are not obstructions.
func FindClearLine(m *world.Map, solid world.BlockKindSet, origin world.Vec, box world.Box) (world.Vec, bool) {
	centre := box.Min.Add(box.Max).Scale(1, 2)
	for _, target := range [...]world.Vec{centre, box.Expand(-world.One / 16).ClampPoint(origin)} {
		if point, block, isHit := physics.CastRay(m, solid, origin, target); !isHit || block.Box().Overlaps(box) {
			return point, true
		}
	}
	return world.Vec{}, false
}

// HasBlockNear reports whether a block in kinds lies within radius blocks of pos on both axes.
func HasBlockNear(m *world.Map, pos world.Pos, radius int, kinds world.BlockKindSet) bool {
	for y := radius; y >= -radius; y-- { // bottom row first, where ground is most likely
		for x := -radius; x <= radius; x++ {
			if p := pos.Add(x, y); m.Contains(p) && m.HasKindAt(p, kinds) {
				return true
			}
		}
	}
	return false
}

// IsUnderSky reports whether at least one column of box has only open blocks above it.
func IsUnderSky(m *world.Map, box world.Box) bool {
	first, last := box.ComputeBlockRange()
	for x := first.X; x <= last.X; x++ {
		y := first.Y - 1
		for y >= 0 && m.HasKindAt(world.Pos{X: x, Y: y}, world.OpenKinds) {
			y--
		}
		if y < 0 {
			return true
		}
	}
	return false
}
