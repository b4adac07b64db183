package tiles

import (
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/term"
	"infection/world"
)

// HorizonAltitude is the altitude of the brightest band of the sky gradient. An altitude is a number of rows above the
// ground at the Lander.
const HorizonAltitude = 3

// The sky is fixed in world coordinates, without parallax, so that the terminal can scroll it with the terrain. Offsets
// are measured from the Lander's column.
const (
	cloudAltitude      = 9
	minStarAltitude    = 14
	skyPeriodCols      = 256 // the horizontal distance at which the sun and the moon repeat
	sunOffsetCols      = -26
	sunRadiusPixels    = 7
	sunAltitudeEighths = 46
	moonOffsetCols     = -52
	moonAltitude       = 16
)

// renderBackground renders the layer behind the current block: the landscape above the surface, or a cave's back wall.
func (r *tileRenderer) renderBackground() term.Cell {
	switch {
	case r.computeDepthBelowSurface() >= 0:
		return canvas.NewSolidCell(palette.Cave)
	case r.style == canvas.StyleConsole:
		return r.renderConsoleLandscape()
	}
	return r.renderLandscape()
}

// computeAltitude returns the number of rows by which the current cell is above the ground at the Lander.
func (r *tileRenderer) computeAltitude() int { return r.mapInfo.LanderPos.Y - r.row }

// ComputeSkyColour returns the colour of the sky gradient at altitude, clamped to the first and last band.
func ComputeSkyColour(altitude int) term.ColourIndex {
	const lastBand = palette.SkyBandCount - 1
	return palette.Sky + term.ColourIndex(min(max(lastBand+HorizonAltitude-altitude, 0), lastBand))
}

// computeWrappedLanderOffset returns the current column minus the Lander's, wrapped to within half of skyPeriodCols.
func (r *tileRenderer) computeWrappedLanderOffset() int {
	return (r.col-2*r.mapInfo.LanderPos.X+skyPeriodCols/2)&(skyPeriodCols-1) - skyPeriodCols/2
}

// computeMountainHeight returns the altitude of the distant mountains at the current column, in eighths of a row. It
// dips near the sun, to keep the sun visible.
func (r *tileRenderer) computeMountainHeight() int {
	height := 18 + hashnoise.SampleCurve(r.col, 17, 44, 1) + hashnoise.SampleCurve(r.col, 5, 8, 2)
	return min(height, 26+world.Abs(r.computeWrappedLanderOffset()-sunOffsetCols)*3/2)
}

// renderMountain renders the snow-capped mountains against skyColour, for a cell whose bottom edge is at altitude
// baseEighths.
func (r *tileRenderer) renderMountain(baseEighths int, skyColour term.ColourIndex) term.Cell {
	top := r.computeMountainHeight() - baseEighths
	snowLine := 44 + hashnoise.SampleCurve(r.col, 2, 14, 6) - baseEighths
	switch {
	case top >= 8:
		return canvas.NewSplitCell(snowLine, palette.Peak, palette.PeakLit)
	case 2*snowLine < top:
		return canvas.NewSplitCell(top, palette.PeakLit, skyColour)
	}
	return canvas.NewSplitCell(top, palette.Peak, skyColour)
}

// computeHillHeight returns the altitude of the foreground hills at the current column, in eighths of a row.
func (r *tileRenderer) computeHillHeight() int {
	return 10 + hashnoise.SampleCurve(r.col, 29, 16, 3) + hashnoise.SampleCurve(r.col, 11, 5, 4)
}

// renderLandscape renders the frontmost layer that covers the current cell: hills, mountains, then the sky and its
// stars.
func (r *tileRenderer) renderLandscape() term.Cell {
	altitude := r.computeAltitude()
	if altitude < minStarAltitude {
		baseEighths := 8 * altitude
		sky := r.renderSky(altitude)
		mountain := r.renderMountain(baseEighths, canvas.FindDominantColour(sky, canvas.TopHalf))
		if hillHeight := r.computeHillHeight() - baseEighths; hillHeight > 0 {
			return canvas.NewSplitCell(hillHeight, palette.Hill, canvas.FindDominantColour(mountain, canvas.TopHalf))
		}
		if r.computeMountainHeight() > baseEighths {
			return mountain
		}
		return sky
	}
	cell := r.renderSky(altitude)
	if cell.Rune() != ' ' || cell.BG() != ComputeSkyColour(altitude) || !r.isSampledOneIn(47) {
		return cell
	}
	if r.hash>>8%4 == 0 {
		r.addCellAnimation(int(r.hash>>12), canvas.OverlayRune(cell, '+', palette.Star))
		return canvas.OverlayRune(cell, '·', palette.Star)
	}
	return canvas.OverlayRune(cell, r.selectRandomRune('.', '·'), palette.StarDim)
}

// renderSky renders the sky gradient at altitude, with the sun, the moon and the clouds.
func (r *tileRenderer) renderSky(altitude int) term.Cell {
	skyColour := ComputeSkyColour(altitude)
	x := r.computeWrappedLanderOffset()
	if dx := 2*(x-sunOffsetCols) + 1; world.Abs(dx) < 2*sunRadiusPixels {
		halfHeight := 2 * int(world.Sqrt(int64(4*sunRadiusPixels*sunRadiusPixels-dx*dx)))
		if top := sunAltitudeEighths + halfHeight - 8*altitude; top > 0 {
			return canvas.NewSplitCell(top, palette.Sun, skyColour)
		}
	}
	dx, dy := x-moonOffsetCols, moonAltitude+1-altitude
	if dx >= 0 && dx < len(moonImage[0]) && dy >= 0 && dy < len(moonImage) {
		switch glyph := moonImage[dy][dx]; {
		case glyph > '▟' || glyph < '▀': // not a block element: the disc's interior
			return term.NewCell(glyph, palette.MoonShade, palette.Moon)
		case dy == len(moonImage)-1:
			return term.NewCell(glyph, skyColour, palette.Moon)
		default:
			return term.NewCell(glyph, palette.Moon, skyColour)
		}
	}
	return r.renderCloud(altitude, skyColour)
}

// moonImage is a disc with craters. Its last row has foreground and background swapped, because the eighth blocks fill
// only from the bottom.
var moonImage = [][]rune{[]rune("▂▆▇▇▆▂"), []rune(" ●  • "), []rune("▆▂▁▁▂▆")}

// renderCloud renders skyColour, and at cloudAltitude one flat cloud per periodCols that is thickest in the middle.
func (r *tileRenderer) renderCloud(altitude int, skyColour term.ColourIndex) term.Cell {
	const periodCols = 64
	if altitude != cloudAltitude {
		return canvas.NewSolidCell(skyColour)
	}
	hash := int(hashnoise.Hash(r.col>>6, altitude) >> 8)
	length := 12 + hash%18
	offset := r.col&(periodCols-1) - hash>>8%(periodCols-length)
	return canvas.NewSplitCell(min((offset+1)/2, (length-offset+2)/3, 6), palette.Cloud, skyColour)
}
