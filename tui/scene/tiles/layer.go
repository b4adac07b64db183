package tiles

import (
	"image"

	"infection/game"
	"infection/tui/scene/canvas"
	"infection/world"
)

// Layer draws the terrain for one viewer. It is not safe for concurrent use.
type Layer struct {
	cache      *Cache
	mapCache   *mapCache       // acquired from cache; nil before the first Draw
	worldMap   *world.Map      // the map that tiles shows
	chunkRange image.Rectangle // the chunks that tiles covers
	tiles      []*tile         // one tile per chunk of chunkRange, in row-major order
}

// NewLayer returns a Layer that shares its tiles through cache. The caller must close it.
func NewLayer(cache *Cache) *Layer { return &Layer{cache: cache} }

// Close releases the layer's reference to the cached tiles. The Layer may be used again.
func (l *Layer) Close() {
	l.cache.releaseMapCache(l.mapCache)
	*l = Layer{cache: l.cache}
}

// Draw fills the window of c with the terrain of view.
func (l *Layer) Draw(c *canvas.Canvas, view *game.View) {
	l.updateTiles(view, c.Window(), c.Style())
	l.drawTilesWithAnimation(c, int(view.Tick))
}

// updateTiles makes l.tiles cover window. It acquires another mapCache if the match, the faction or style changed, and
// locks the mapCache only after that or a change of the map or the chunk range.
func (l *Layer) updateTiles(view *game.View, window image.Rectangle, style canvas.Style) {
	if key := (mapKey{view.MapInfo, view.Faction, style}); l.mapCache == nil || l.mapCache.mapKey != key {
		l.cache.releaseMapCache(l.mapCache)
		l.mapCache = l.cache.acquireMapCache(key, view.Map)
		l.worldMap = nil
	}
	chunkRange := image.Rect(
		window.Min.X>>tileColBits, window.Min.Y>>tileRowBits,
		(window.Max.X-1)>>tileColBits+1, (window.Max.Y-1)>>tileRowBits+1,
	)
	if view.Map != l.worldMap || chunkRange != l.chunkRange {
		l.worldMap = view.Map
		l.chunkRange = chunkRange
		l.tiles = l.mapCache.appendUpToDateTiles(l.tiles[:0], view, chunkRange)
	}
}

// drawTilesWithAnimation copies the visible part of l.tiles to c, with the animated cells of tick. It copies tile by
// tile instead of row by row, because the CPU prefetches within a tile's contiguous cells.
func (l *Layer) drawTilesWithAnimation(c *canvas.Canvas, tick int) {
	tilesPerRow := l.chunkRange.Dx()
	phase := uint8(tick / ticksPerPhase % phaseCount)
	for i, t := range l.tiles {
		origin := image.Pt((l.chunkRange.Min.X+i%tilesPerRow)*tileCols, (l.chunkRange.Min.Y+i/tilesPerRow)*tileRows)
		visible := image.Rectangle{origin, origin.Add(image.Pt(tileCols, tileRows))}.Intersect(c.Window())
		buffer, index, stride := c.LocateCellInBuffer(visible.Min.X, visible.Min.Y)
		t.copyRegion(buffer[index:], stride, visible.Sub(origin))
		if t.phaseMask>>phase&1 == 0 {
			continue
		}
		for _, animated := range t.animatedCells {
			if animated.phase == phase {
				c.SetCell(t.origin.X+int(animated.col), t.origin.Y+int(animated.row), animated.cell)
			}
		}
	}
}

// DrawUncached draws worldMap on c without a Cache and without animation, for a map that belongs to no match. Unowned
// flesh is drawn with pattern.
func DrawUncached(c *canvas.Canvas, worldMap *world.Map, mapInfo *game.MapInfo, pattern Pattern) {
	m := mapCache{mapKey: mapKey{mapInfo: mapInfo, style: c.Style()}, worldMap: worldMap, patterns: patternTable{pattern}}
	for i := range worldMap.Chunks() {
		t := m.getOrRenderTile(image.Pt(i%worldMap.SizeInChunks().X, i/worldMap.SizeInChunks().X))
		for row, cells := range t.cells {
			for col, cell := range cells {
				c.SetCell(t.origin.X+col, t.origin.Y+row, cell)
			}
		}
	}
}
