package match

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/game/rules"
	"infection/tui/scene"
	"infection/tui/scene/tiles"
	"infection/tui/term"
)

func TestCameraPositionIsIndependentOfPaintCount(t *testing.T) {
	views := simulateMatchViews(20 * rules.Second)
	tickIndexes := []int{0, 1, 2, 8, 20, 21, 60, 61, 30, 299, 250, 251}
	// trackCamera follows playerID, paints each of tickIndexes paintCount times, and returns the camera after each
	// tick.
	trackCamera := func(playerID game.PlayerID, paintCount int) (cameras []scene.Camera) {
		var view *game.View
		faction := views[0][game.FactionHumans].FindPlayer(playerID).Faction
		renderer := NewFrameRenderer(tiles.NewCache(), func() *game.View { return view }, func() time.Duration { return 0 })
		frame := NewSpectator(renderer, playerID).Frame()
		grid := term.NewGrid(80, 24)
		for _, tickIndex := range tickIndexes {
			view = views[tickIndex][faction]
			for range paintCount {
				frame.Paint(grid, term.Colours256)
			}
			cameras = append(cameras, renderer.camera)
		}
		return cameras
	}
	for playerID := game.PlayerID(1); playerID <= 8; playerID++ {
		assert.Equal(t, trackCamera(playerID, 1), trackCamera(playerID, 3), "cameras of player %d", playerID)
	}
}
