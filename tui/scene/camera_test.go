package scene

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/world"
)

func TestCameraFollowsTarget(t *testing.T) {
	worldMap := world.NewMutableMap(128, 72, world.Air).Freeze()
	var camera Camera
	for _, step := range []struct {
		name      string
		target    world.Pos
		tickCount int
		expected  image.Point
	}{
		{"centres on the first target", world.Pos{X: 60, Y: 30}, 1, image.Pt(81, 20)},
		{"ignores a move within the dead zone", world.Pos{X: 62, Y: 32}, 9, image.Pt(81, 20)},
		{"eases after a move beyond the dead zone", world.Pos{X: 72, Y: 30}, 1, image.Pt(86, 20)},
		{"converges on the dead zone's edge", world.Pos{X: 72, Y: 30}, 20, image.Pt(100, 20)},
		{"snaps to a target outside the viewport", world.Pos{X: 30, Y: 50}, 1, image.Pt(21, 40)},
		{"clamps to the sky margin", world.Pos{}, 1, image.Pt(0, -skyMarginRows)},
		{"clamps to the bottom right corner", world.Pos{X: 127, Y: 71}, 1, image.Pt(176, 52)},
	} {
		for range step.tickCount {
			camera.FollowTarget(step.target.Centre(), camera.tick+1, 80, 20, worldMap)
		}
		assert.Equal(t, step.expected, image.Pt(camera.X, camera.Y), step.name)
	}
	camera.FollowTarget(world.Vec{}, camera.tick+1, 400, 120, worldMap)
	assert.Equal(t, image.Pt(-72, -28), image.Pt(camera.X, camera.Y), "centres a map smaller than the viewport")
}

func TestEntitiesAtViewerSpeedDoNotJitter(t *testing.T) {
	worldMap := world.NewMutableMap(512, 72, world.Air).Freeze()
	var camera Camera
	velocity := world.Vec{X: world.One * 3 / 10}
	viewer := game.Entity{Pos: toBlockCentre(100, 30), Vel: velocity}
	ally := game.Entity{Pos: toBlockCentre(105, 30).Add(velocity), Vel: velocity}
	f := frame{viewerBody: &viewer}
	screenColumns := map[[2]int]bool{}
	for tick := range 200 {
		viewer.Pos = viewer.Pos.Add(velocity)
		ally.Pos = ally.Pos.Add(velocity)
		camera.FollowTarget(viewer.Pos, camera.tick+1, 120, 36, worldMap)
		if tick > 30 {
			screenColumns[[2]int{f.computeSpriteAnchor(&viewer).X - camera.X, f.computeSpriteAnchor(&ally).X - camera.X}] = true
		}
	}
	assert.Len(t, screenColumns, 1, "distinct screen columns of the viewer and the ally")
}

func TestCameraBlockToCellConversionRoundTrips(t *testing.T) {
	for _, camera := range []Camera{{X: 7, Y: 3}, {X: -9, Y: -8}} {
		for _, block := range []world.Pos{{X: -2, Y: -1}, {}, {X: 31, Y: 9}} {
			col, row := camera.ConvertBlockToCell(block)
			assert.Equal(t, block, camera.BlockAt(col, row), "left cell, camera %v", camera)
			assert.Equal(t, block, camera.BlockAt(col+1, row), "right cell, camera %v", camera)
		}
	}
}
