package scene

import (
	"image"
	"strings"

	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/term"
	"infection/world"
)

const (
	menuCols, menuRows = 40, 12
	logoHeightPixels   = 10 // the logo's height at its smallest scale
)

// logoBitmap has one character per pixel. Each row starts with a newline.
const logoBitmap = `
## ##   ## ###### ######  ##### ###### ##  #####  ##   ##
## ###  ## ###### ###### ###### ###### ## ####### ###  ##
## ###  ## ##     ##     ##       ##   ## ##   ## ###  ##
## #### ## ##     ##     ##       ##   ## ##   ## #### ##
## ####### #####  #####  ##       ##   ## ##   ## #######
## ####### #####  #####  ##       ##   ## ##   ## #######
## ## #### ##     ##     ##       ##   ## ##   ## ## ####
## ##  ### ##     ##     ##       ##   ## ##   ## ##  ###
## ##  ### ##     ###### ######   ##   ## ####### ##  ###
## ##   ## ##     ######  #####   ##   ##  #####  ##   ##`

// DrawTitle fills grid, which must be at least 80×24, with the background of the home screen, and draws the logo if
// withLogo is set. It returns the area reserved for a menu, and the first row below the logo. The result depends only
// on the size of grid, depth and withLogo, so callers should cache it.
func DrawTitle(grid *term.Grid, depth term.ColourDepth, withLogo bool) (menuArea image.Rectangle, rowBelowLogo int) {
	scaleHalves := max(min(grid.W/36, grid.H/12), 2) // twice the logo's scale factor
	logoCols := computeLogoWidth(scaleHalves)
	logoRows := (logoHeightPixels*scaleHalves/2 + 1) / 2
	freeRows := max(grid.H-logoRows-menuRows, 0)
	logoTop := freeRows / 6
	rowBelowLogo = logoTop + logoRows
	menuArea = image.Rect(0, 0, menuCols, menuRows).Add(image.Pt((grid.W-menuCols)/2, rowBelowLogo+max(freeRows/4, 2)))
	groundRow := min(max(menuArea.Max.Y-2, grid.H*7/10), grid.H-4)

	area := image.Rect(0, 0, grid.W, grid.H)
	sceneCanvas := canvas.New(grid, area, image.Pt(2, 0), depth) // the offset hides the map's left edge
	drawTitleScene(&sceneCanvas, groundRow, menuArea.Max.X/2+2, world.Pos{X: (grid.W + logoCols) / 4, Y: rowBelowLogo - 1})
	if withLogo {
		logoCanvas := canvas.New(grid, area, image.Point{}, depth)
		drawLogo(&logoCanvas, image.Pt((grid.W-logoCols)/2, 2*logoTop), scaleHalves)
	}
	return menuArea, rowBelowLogo
}

// computeLogoWidth returns the width in columns of the logo, scaled by scaleHalves/2.
func computeLogoWidth(scaleHalves int) int {
	return ((len(logoBitmap)/logoHeightPixels-1)*scaleHalves + 1) / 2
}

// drawLogo draws the logo from the pixel topLeft, scaled by scaleHalves/2. Its left part has a steel gradient, and its
// right part a flesh gradient with drips below.
func drawLogo(c *canvas.Canvas, topLeft image.Point, scaleHalves int) {
	rows := strings.Split(logoBitmap, "\n")[1:]
	width, height := computeLogoWidth(scaleHalves), logoHeightPixels*scaleHalves/2
	for x := range width {
		for y := range height {
			if rows[y*2/scaleHalves][x*2/scaleHalves] != '#' {
				continue
			}
			if c.Style() == canvas.StyleUnicode {
				c.DrawPixel(topLeft.Add(image.Pt(x+1, y+1)), palette.Void, ' ') // drop shadow
			}
			gradient := [...]term.ColourIndex{palette.White, palette.White, palette.Shield, palette.Human, palette.Glass}
			asciiRune := ' '
			isInfected := x+y*3/2+hashnoise.SampleCurve(y, 2, 3*scaleHalves, 7) > width*3/5
			if isInfected {
				gradient = [...]term.ColourIndex{palette.FleshPale, palette.Pink, palette.Virus, palette.Virus, palette.FleshLit}
				asciiRune = 'o'
			}
			pixel := topLeft.Add(image.Pt(x, y))
			c.DrawPixel(pixel, gradient[y*len(gradient)/height], asciiRune)
			if c.Style() == canvas.StyleASCII {
				c.SetCell(pixel.X, pixel.Y>>1, term.NewCell(asciiRune, palette.Background, palette.Text))
			}
			if hash := int(hashnoise.Hash(x, 11) >> 8); isInfected && y == height-1 && hash%3 == 0 {
				for dy := range 1 + hash>>4%(scaleHalves+1) {
					c.DrawPixel(topLeft.Add(image.Pt(x, height+dy)), palette.FleshLit, '|')
				}
			}
		}
	}
}
