package term

import (
	"slices"
	"unicode/utf8"
)

// Grid is a rectangle of cells. Drawing outside it is clipped. The zero Grid is empty.
type Grid struct {
	W, H  int // the width and height in cells; change them only with Resize
	cells []Cell
	// clusters holds the grapheme clusters that do not fit in a cell: emoji, and letters with combining marks.
	clusters []string
}

// ScrollHint specifies the rows that show a scrolling world and the position of its camera, so that the encoder can
// make the terminal move content instead of sending it again. A wrong hint costs bytes, but never corrupts the screen.
// The zero value means that nothing scrolls.
type ScrollHint struct {
	Top, Bottom      int // rows Top to Bottom-1 scroll
	CameraX, CameraY int // the camera's absolute position in cells, growing rightward and downward
}

// NewGrid returns a grid of width by height zero cells.
func NewGrid(width, height int) *Grid {
	g := new(Grid)
	g.Resize(width, height)
	return g
}

// Resize sets the grid's size, and reuses its memory if the capacity suffices. The cells are left with arbitrary
// values, so the caller must redraw all of them.
func (g *Grid) Resize(width, height int) {
	g.W, g.H = max(width, 0), max(height, 0)
	if n := g.W * g.H; n <= cap(g.cells) {
		g.cells = g.cells[:n]
	} else {
		g.cells = make([]Cell, n)
	}
	g.clusters = g.clusters[:0]
}

// Row returns the cells of row y, to read or write. Use [Grid.Blit] to copy text to another grid, because cluster
// indices are local to a grid.
func (g *Grid) Row(y int) []Cell { return g.cells[y*g.W : (y+1)*g.W : (y+1)*g.W] }

// Cells returns all cells in row-major order, to read or write.
func (g *Grid) Cells() []Cell { return g.cells }

// At returns the cell at x, y, or the zero Cell outside the grid.
func (g *Grid) At(x, y int) Cell {
	if !g.containsCell(x, y) {
		return 0
	}
	return g.cells[y*g.W+x]
}

// Set replaces the cell at x, y. It does nothing outside the grid.
func (g *Grid) Set(x, y int, c Cell) {
	if g.containsCell(x, y) {
		g.cells[y*g.W+x] = c
	}
}

func (g *Grid) containsCell(x, y int) bool { return uint(x) < uint(g.W) && uint(y) < uint(g.H) }

// Fill sets every cell to c, and discards the clusters.
func (g *Grid) Fill(c Cell) {
	g.clusters = g.clusters[:0]
	fillCells(g.cells, c)
}

// FillRect sets the width by height cells whose top left corner is x, y to c.
func (g *Grid) FillRect(x, y, width, height int, c Cell) {
	left, right := max(x, 0), min(x+width, g.W)
	for row := max(y, 0); row < min(y+height, g.H) && left < right; row++ {
		fillCells(g.Row(row)[left:right], c)
	}
}

// Blit copies all of src, which must be another grid, so that its top left corner is at x, y.
func (g *Grid) Blit(x, y int, src *Grid) {
	left, right := max(x, 0), min(x+src.W, g.W)
	for row := max(y, 0); row < min(y+src.H, g.H) && left < right; row++ {
		cells := g.Row(row)[left:right]
		copy(cells, src.Row(row - y)[left-x:])
		if len(src.clusters) == 0 {
			continue
		}
		for i, c := range cells {
			if c.isCluster() {
				cells[i] = c.withGlyph(g.internCluster(src.resolveGlyphText(c)))
			}
		}
	}
}

// internCluster returns the glyph for cluster in this grid, and adds it to g.clusters if necessary. It returns U+FFFD
// if g.clusters is full.
func (g *Grid) internCluster(cluster string) rune {
	i := slices.Index(g.clusters, cluster)
	if i < 0 {
		i = len(g.clusters)
		if firstClusterGlyph+i > lastClusterGlyph {
			return utf8.RuneError
		}
		g.clusters = append(g.clusters, cluster)
	}
	return rune(firstClusterGlyph + i)
}

// resolveGlyphText returns the text of c, which must be a cell of this grid.
func (g *Grid) resolveGlyphText(c Cell) string {
	if i := int(c.Rune() - firstClusterGlyph); i >= 0 && i < len(g.clusters) {
		return g.clusters[i]
	}
	return string(c.Rune())
}

// fillCells sets all of cells to c. It doubles the filled prefix with copy, which is faster than a loop.
func fillCells(cells []Cell, c Cell) {
	n := min(len(cells), 8)
	for i := range n {
		cells[i] = c
	}
	for ; n < len(cells); n *= 2 {
		copy(cells[n:], cells[:n])
	}
}
