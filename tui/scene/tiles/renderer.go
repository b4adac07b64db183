package tiles

import (
	"image"

	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/term"
	"infection/world"
)

// paddedChunk is the blocks of a chunk and a border of one block. No other block affects the chunk's tile.
type paddedChunk [world.ChunkSize + 2][world.ChunkSize + 2]world.Block

// tileRenderer renders one tile. renderTile sets the current cell, and the other render methods return its content.
type tileRenderer struct {
	mapInfo     *game.MapInfo
	style       canvas.Style
	patterns    *patternTable
	originBlock world.Pos // the chunk's top left block
	blocks      paddedChunk
	tile        *tile // the tile being rendered

	// The remaining fields describe the current cell.
	col, row       int    // the current cell's position, in world coordinates
	blockX, blockY int    // the indices in blocks of the block that contains the current cell
	cellSide       int    // -1 for the block's left cell, 1 for the right one
	hash           uint32 // pseudo-random bits derived from col and row
}

// loadBlocks fills r.blocks from chunks. Outside the map, blocks are air above the surface and world.Unknown below it.
func (r *tileRenderer) loadBlocks(chunks *chunkNeighbourhood) {
	const size = world.ChunkSize
	for y := range r.blocks {
		for x := range r.blocks[y] {
			position := r.originBlock.Add(x-1, y-1)
			if chunk := chunks[(y+size-1)/size*3+(x+size-1)/size]; chunk != nil {
				r.blocks[y][x] = chunk[position.IndexInChunk()]
			} else if position.Y < r.findSurfaceRow(position.X) {
				r.blocks[y][x].Kind = world.Air
			}
		}
	}
}

// renderTile returns a new tile for r.blocks. If previous is not nil, it reuses the cells that the differences from
// previousBlocks cannot affect.
func (r *tileRenderer) renderTile(previous *tile, previousBlocks *paddedChunk) *tile {
	t := &tile{origin: image.Pt(2*r.originBlock.X, r.originBlock.Y)}
	var reusable [tileRows]uint16 // per row, a bit is set for each block whose cells are kept from previous
	if previous != nil {
		t.cells = previous.cells
		reusable = r.findReusableBlocks(previousBlocks)
		for _, animated := range previous.animatedCells {
			if reusable[animated.row]>>(animated.col/2)&1 != 0 {
				t.addAnimatedCell(animated)
			}
		}
	}
	r.tile = t
	for row := range tileRows {
		for col := range tileCols {
			if reusable[row]>>(col/2)&1 == 0 {
				r.col, r.row = t.origin.X+col, t.origin.Y+row
				r.blockX, r.blockY = col/2+1, row+1
				r.cellSide = col&1*2 - 1
				r.hash = hashnoise.Hash(r.col, r.row)
				t.cells[row][col] = r.renderCell()
			}
		}
	}
	return t
}

// findReusableBlocks returns a bit mask per row. A bit is set if the block and its eight neighbours equal previous.
func (r *tileRenderer) findReusableBlocks(previous *paddedChunk) (masks [tileRows]uint16) {
	var dirty [len(previous)]uint16 // per row of previous, a bit is set for each column within one block of a change
	for y := range previous {
		for x := range previous[y] {
			if previous[y][x] != r.blocks[y][x] {
				dirty[y] |= 7 << x >> 2
			}
		}
	}
	for y := range masks {
		masks[y] = ^(dirty[y] | dirty[y+1] | dirty[y+2])
	}
	return masks
}

// renderCell returns the current cell for r.style and the block's kind, with cracks if the block is damaged.
func (r *tileRenderer) renderCell() term.Cell {
	block := r.blockAt(0, 0)
	var cell term.Cell
	switch {
	case r.style == canvas.StyleASCII:
		cell = r.renderASCIICell(block)
	case world.LivingKinds.Has(block.Kind):
		cell = r.renderLivingBlock(block)
	case r.style == canvas.StyleConsole:
		cell = r.renderConsoleCell(block)
	case block.Kind == world.Unknown:
		cell = r.renderUnexploredCell()
	case world.MineralKinds.Has(block.Kind):
		cell = r.blendAdjacentFlesh(r.renderMineralCell(block.Kind), block.Kind)
	default:
		cell = r.blendAdjacentFlesh(r.renderPassableCell(block.Kind), block.Kind)
	}
	if block.DamageLevel > 0 {
		cell = canvas.OverlayCrack(cell, r.style, int(block.DamageLevel), r.cellSide, palette.Void)
	}
	return cell
}

// addCellAnimation adds an animated cell to r.tile: replacement replaces the current cell during phase, modulo
// phaseCount.
func (r *tileRenderer) addCellAnimation(phase int, replacement term.Cell) {
	col, row := uint8(r.col&(tileCols-1)), uint8(r.row&(tileRows-1))
	r.tile.addAnimatedCell(animatedCell{replacement, col, row, uint8(phase & (phaseCount - 1))})
}

// blockAt returns the block at offset dx, dy from the current one. Each offset must be -1, 0 or 1.
func (r *tileRenderer) blockAt(dx, dy int) world.Block { return r.blocks[r.blockY+dy][r.blockX+dx] }

// hasKindAt reports whether the block at offset dx, dy from the current one is of one of kinds.
func (r *tileRenderer) hasKindAt(dx, dy int, kinds world.BlockKindSet) bool {
	return kinds.Has(r.blockAt(dx, dy).Kind)
}

// findSurfaceRow returns the top ground row of block column x in the map as generated. It clamps x to the map.
func (r *tileRenderer) findSurfaceRow(x int) int {
	return r.mapInfo.SurfaceRows[min(max(x, 0), len(r.mapInfo.SurfaceRows)-1)]
}

// computeDepthBelowSurface returns the number of rows from the surface down to the current cell. It is negative above
// ground.
func (r *tileRenderer) computeDepthBelowSurface() int { return r.row - r.findSurfaceRow(r.col>>1) }

// isSampledOneIn reports whether the current cell is in a fixed pseudo-random sample of one in n cells.
func (r *tileRenderer) isSampledOneIn(n uint32) bool { return r.hash%n == 0 }

// selectRandomRune returns one of runes, chosen by the high bits of r.hash to avoid correlation with isSampledOneIn.
func (r *tileRenderer) selectRandomRune(runes ...rune) rune {
	return runes[r.hash>>16%uint32(len(runes))]
}

// selectRuneByCellSide returns left for a block's left cell and right for its right cell.
func (r *tileRenderer) selectRuneByCellSide(left, right rune) rune {
	if r.cellSide < 0 {
		return left
	}
	return right
}
