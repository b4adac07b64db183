package scene

import (
	"image"

	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/sprite"
	"infection/tui/term"
	"infection/world"
)

// computeFootprintAnchor returns the sprite anchor of a footprint of size whose top left block is topLeft.
func computeFootprintAnchor(topLeft world.Pos, size world.Vec) image.Point {
	return canvas.ToPixel(topLeft.TopLeft().Add(world.Vec{X: size.X / 2, Y: size.Y}))
}

// drawAllyJobsAndRallyFlags draws the running and queued jobs, and the rally flags, of the viewer and the viewer's
// allies.
func (f *frame) drawAllyJobsAndRallyFlags() {
	for player := range f.View.Allies {
		for i := range player.Jobs {
			if job := &player.Jobs[i]; f.canvas.IsNearWindow(job.Pos.TopLeft(), 2) {
				f.drawJob(job, palette.SelectSideColour(player.Side))
			}
		}
		if player.HasRallyFlag {
			anchor := image.Pt(2*player.RallyFlag.X+1, 2*player.RallyFlag.Y+2)
			flagFrame := sprite.Find("flag").SelectFrame(f.canvas.Style(), sprite.PoseIdle, f.tick/idleFrameTicks)
			flagFrame.Draw(&f.canvas, anchor, 1, &sprite.Colours{Accent: selectPlayerColour(player.PlayerInfo)})
		}
	}
}

// growthGlyphs holds the left and right cell of a growing flesh block at each stage of its job.
var growthGlyphs = [3][2]canvas.Glyph{
	{{'•', '·', '.'}, {'·', '·', '.'}},
	{{'●', '•', 'o'}, {'•', '•', '.'}},
	{{'▐', '▐', 'o'}, {'▌', '▌', 'o'}},
}

// drawJob draws a queued build job as a ghost, and any other queued job as a dot. It draws a running dig or grow job at
// one of three stages of progress, and a running wall or harden job as a shaded block.
func (f *frame) drawJob(job *game.Job, colour term.ColourIndex) {
	if !job.HasStarted() {
		if job.Type == game.JobBuild {
			f.drawBuildingPreview(f.View.Rules.EntityDef(job.Item), job.Pos, palette.Faint)
		} else {
			f.canvas.DrawGlyph(2*job.Pos.X, job.Pos.Y, canvas.Glyph{'∙', '·', '\''}, colour)
		}
		return
	}
	stage := min(max((f.tick-int(job.StartedAt))*3/max(int(job.EndsAt-job.StartedAt), 1), 0), 2)
	switch job.Type {
	case game.JobDig:
		for colOffset := range 2 {
			if cell := f.canvas.CellAt(2*job.Pos.X+colOffset, job.Pos.Y); cell != nil {
				*cell = canvas.OverlayCrack(*cell, f.canvas.Style(), stage+1, 2*colOffset-1, palette.White)
			}
		}
	case game.JobGrow:
		f.canvas.DrawBlockGlyphs(job.Pos, growthGlyphs[stage][0], growthGlyphs[stage][1], palette.FleshLit)
	case game.JobWall, game.JobHarden:
		f.canvas.DrawBlockGlyphs(job.Pos, canvas.Glyph{'▒', '▒', '='}, canvas.Glyph{'▒', '▒', '='}, colour)
	}
}

// drawBuildingPreview draws a single-colour preview of the building def, with its top left block at topLeft.
func (f *frame) drawBuildingPreview(def *rules.EntityDef, topLeft world.Pos, colour term.ColourIndex) {
	anchor := computeFootprintAnchor(topLeft, def.HalfSize().Scale(2, 1))
	f.sprites.selectIdleFrame(def, f.canvas.Style()).Draw(&f.canvas, anchor, 1, &sprite.Colours{Override: colour})
}

// drawOrderPreview draws the tendril route or the building that a click at the cursor would order.
func (f *frame) drawOrderPreview() {
	for _, block := range f.Route {
		f.canvas.DrawBlockGlyphs(block, canvas.Glyph{'•', '•', '+'}, canvas.Glyph{'·', '·', '+'}, palette.FleshPale)
	}
	if f.Ghost == nil {
		return
	}
	colour := palette.Success
	if !f.IsActionAllowed {
		colour = palette.Danger
	}
	f.drawBuildingPreview(f.Ghost, f.GhostPosition, colour)
}

// drawCursor draws brackets on the cursor's block, if f.ShowCursor is set. If the action is not allowed, they have a
// red background in canvas.StyleUnicode, and become "><" in the other styles.
func (f *frame) drawCursor() {
	if !f.ShowCursor {
		return
	}
	style := f.canvas.Style()
	for colOffset, r := range [...]rune{'[', ']'} {
		cell := f.canvas.CellAt(2*f.Cursor.X+colOffset, f.Cursor.Y)
		if cell == nil {
			continue
		}
		if style != canvas.StyleUnicode && !f.IsActionAllowed {
			r = rune("><"[colOffset])
		}
		switch {
		case style == canvas.StyleUnicode && f.IsActionAllowed:
			*cell = term.NewCell(r, palette.White, palette.Glass)
		case style == canvas.StyleUnicode:
			*cell = term.NewCell(r, palette.White, palette.Ember)
		case cell.BG() == palette.Virus: // ASCII flesh is already in reverse video
			*cell = term.NewCell(r, palette.Text, palette.Background)
		default:
			*cell = term.NewCell(r, palette.Background, palette.Text)
		}
	}
}
