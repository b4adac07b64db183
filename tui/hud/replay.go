package hud

import (
	"infection/game"
	"infection/tui/palette"
)

// drawReplayTimeline writes a replay's progress bar at tick, and nothing in a live match. A click on one of its ten
// segments is equivalent to the digit key that seeks there.
func (s *State) drawReplayTimeline(w *rowWriter, tick game.Ticks) {
	if s.ReplayLength == 0 {
		return
	}
	const segmentCount, segmentWidth = 10, 2
	filledWidth := computeFilledWidth(tick, s.ReplayLength, segmentCount*segmentWidth)
	for segment := range segmentCount {
		startX := w.x
		w.writeBar(min(max(filledWidth-segment*segmentWidth, 0), segmentWidth), segmentWidth, palette.Gold)
		w.hitTestKey('0'+rune(segment), startX)
	}
	w.writeSpaces(2)
}

// drawReplayResult writes the timeline and the result at the end of a replay, and reports whether it did. It writes
// nothing while the map is open or a notice other than the caption is shown.
func (s *State) drawReplayResult(w *rowWriter, view *game.View) bool {
	if s.ReplayLength == 0 || !view.IsOver() || s.IsMapOpen || s.Notice != "" && s.Notice != s.Caption {
		return false
	}
	s.drawReplayTimeline(w, view.Tick)
	w.writeText("The end: ", palette.Text)
	switch result := view.Result; {
	case len(result.Ranking) > 0:
		w.writeText(view.FindPlayerInfo(result.Ranking[0]).Name, palette.Human)
		w.writeText(" wins", palette.Text)
	case result.Winner == game.FactionHumans:
		w.writeText("the humans win", palette.Human)
	case result.Winner == game.FactionVirus:
		w.writeText("the virus wins", palette.Virus)
	default:
		w.writeText("a draw", palette.Text)
	}
	if view.Result.EndReason == game.EndByConcession {
		w.writeText(" by concession", palette.Text)
	}
	w.writeText(". 0 rewinds.", palette.Muted)
	return true
}
