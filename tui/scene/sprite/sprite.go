// Package sprite parses the embedded sprite sheets, and recolours and draws their frames.
package sprite

import (
	"infection/tui/scene/canvas"
	"infection/tui/term"
)

// Pose selects one animation of a sprite.
type Pose uint8

// The poses. A sprite that lacks one is drawn in PoseIdle.
const (
	PoseIdle Pose = iota
	PoseWalk
	PoseLeap
	PoseClimb
	PoseFire
	poseCount
)

// Sprite holds the animation frames of one entity definition, class or decoration. It is immutable.
type Sprite struct {
	frames [canvas.StyleCount][poseCount][]Frame
}

// Find returns the sprite of the entity definition, human class or decoration called name, or nil.
func Find(name string) *Sprite { return loadSprites()[name] }

// SelectFrame returns the frame of pose at frameIndex, modulo the number of frames. If the sprite lacks pose in style,
// it uses PoseIdle.
func (s *Sprite) SelectFrame(style canvas.Style, pose Pose, frameIndex int) *Frame {
	frames := s.frames[style][pose]
	if frames == nil {
		frames = s.frames[style][PoseIdle]
	}
	return &frames[uint(frameIndex)%uint(len(frames))]
}

// Frame is one image of a sprite, precompiled to cells.
type Frame struct {
	widthCols, heightPixels int
	// cells is indexed by facing (0 right, 1 left), then by vertical alignment (0 if the frame's bottom edge lies between
	// two rows, 1 if it lies in the middle of a row).
	cells [2][2][]frameCell
}

// Width returns the width of the frame in columns.
func (f *Frame) Width() int { return f.widthCols }

// Height returns the height of the frame in pixels.
func (f *Frame) Height() int { return f.heightPixels }

// frameCell is one cell of a Frame that is not fully transparent.
type frameCell struct {
	col, row int8 // offsets from the frame's bottom left cell, so row is at most 0
	glyph    rune
	fg, bg   term.ColourIndex // either colour may be a placeholder for a field of Colours; bg may be transparent
}
