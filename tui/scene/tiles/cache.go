// Package tiles renders terrain one chunk at a time, and caches the tiles so that the viewers of a match share them.
//
// A server has one Cache, and each viewer one Layer.
package tiles

import (
	"image"
	"sync"

	"infection/game"
	"infection/tui/scene/canvas"
	"infection/world"
)

// Cache holds the rendered terrain of every match that has a viewer. It is safe for concurrent use.
type Cache struct {
	mu   sync.Mutex
	maps map[mapKey]*mapCache
}

// NewCache returns an empty Cache.
func NewCache() *Cache { return &Cache{maps: map[mapKey]*mapCache{}} }

// Len returns the number of maps cached: one for each match, faction and style that has an open Layer.
func (c *Cache) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.maps)
}

// acquireMapCache returns the mapCache for key and increments its reference count. If there is none, it creates one
// sized for worldMap.
func (c *Cache) acquireMapCache(key mapKey, worldMap *world.Map) *mapCache {
	c.mu.Lock()
	defer c.mu.Unlock()
	m := c.maps[key]
	if m == nil {
		size := worldMap.SizeInChunks()
		bounds := image.Rect(0, 0, size.X, size.Y).Inset(-marginChunks)
		m = &mapCache{mapKey: key, bounds: bounds, entries: make([]*cacheEntry, bounds.Dx()*bounds.Dy())}
		c.maps[key] = m
	}
	m.refCount++
	return m
}

// releaseMapCache decrements the reference count of m, which may be nil, and evicts m when the count reaches 0.
func (c *Cache) releaseMapCache(m *mapCache) {
	if m == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	m.refCount--
	if m.refCount == 0 {
		delete(c.maps, m.mapKey)
	}
}

// marginChunks is the width of the cached border outside the map. It covers all that the largest window can show.
const marginChunks = 9

// mapKey is equal for viewers who see the same terrain.
type mapKey struct {
	mapInfo *game.MapInfo // identifies the match by pointer equality
	faction game.Faction
	style   canvas.Style
}

// mapCache holds the tiles of one match's map, as visible to one faction. Each tile is rendered on first use.
type mapCache struct {
	mapKey
	refCount int             // the number of Layers that use this mapCache; guarded by Cache.mu
	bounds   image.Rectangle // the cached area, in chunks

	mu       sync.Mutex    // guards the fields below
	entries  []*cacheEntry // one entry per chunk of bounds, in row-major order
	worldMap *world.Map    // the map of the latest request
	version  int           // incremented whenever worldMap is replaced
	patterns patternTable
}

// cacheEntry is a tile and the inputs from which it was rendered.
type cacheEntry struct {
	tile    *tile
	version int // the latest mapCache.version for which tile was validated
	chunks  chunkNeighbourhood
	blocks  paddedChunk
}

// appendUpToDateTiles appends to dst the up-to-date tile of each chunk of view in chunkRange, in row-major order.
func (m *mapCache) appendUpToDateTiles(dst []*tile, view *game.View, chunkRange image.Rectangle) []*tile {
	m.mu.Lock()
	defer m.mu.Unlock()
	if view.Map != m.worldMap {
		m.worldMap = view.Map
		m.version++
		if patterns := buildPatternTable(view); patterns != m.patterns {
			m.patterns = patterns
			clear(m.entries)
		}
	}
	for y := chunkRange.Min.Y; y < chunkRange.Max.Y; y++ {
		for x := chunkRange.Min.X; x < chunkRange.Max.X; x++ {
			dst = append(dst, m.getOrRenderTile(image.Pt(x, y)))
		}
	}
	return dst
}

// getOrRenderTile returns the up-to-date tile of chunk, rendering it if necessary. A chunk outside m.bounds is never
// cached.
func (m *mapCache) getOrRenderTile(chunk image.Point) *tile {
	if !chunk.In(m.bounds) {
		return m.refreshEntry(new(cacheEntry), chunk)
	}
	slot := &m.entries[(chunk.Y-m.bounds.Min.Y)*m.bounds.Dx()+chunk.X-m.bounds.Min.X]
	if *slot == nil {
		*slot = new(cacheEntry)
	}
	return m.refreshEntry(*slot, chunk)
}

// refreshEntry returns entry.tile, after rendering it again if its inputs changed. It compares the inputs in order of
// cost: the map version, the chunk pointers, then the blocks.
func (m *mapCache) refreshEntry(entry *cacheEntry, chunk image.Point) *tile {
	if entry.tile != nil && entry.version == m.version {
		return entry.tile
	}
	entry.version = m.version
	chunks := collectNeighbourhood(m.worldMap, chunk)
	if entry.tile != nil && chunks == entry.chunks {
		return entry.tile
	}
	entry.chunks = chunks
	renderer := tileRenderer{
		mapInfo:     m.mapInfo,
		style:       m.style,
		patterns:    &m.patterns,
		originBlock: world.PosFromChunk(world.Pos(chunk), 0),
	}
	renderer.loadBlocks(&chunks)
	if entry.tile == nil || renderer.blocks != entry.blocks {
		entry.tile = renderer.renderTile(entry.tile, &entry.blocks)
		entry.blocks = renderer.blocks
	}
	return entry.tile
}

// chunkNeighbourhood is a chunk and its eight neighbours in row-major order, with nil for a chunk outside the map.
type chunkNeighbourhood [9]*world.Chunk

// collectNeighbourhood returns the 3×3 chunks of worldMap around the chunk centre.
func collectNeighbourhood(worldMap *world.Map, centre image.Point) (neighbourhood chunkNeighbourhood) {
	size := worldMap.SizeInChunks()
	chunks := worldMap.Chunks()
	for y := max(centre.Y-1, 0); y <= min(centre.Y+1, size.Y-1); y++ {
		for x := max(centre.X-1, 0); x <= min(centre.X+1, size.X-1); x++ {
			neighbourhood[(y-centre.Y+1)*3+x-centre.X+1] = chunks[y*size.X+x]
		}
	}
	return neighbourhood
}
