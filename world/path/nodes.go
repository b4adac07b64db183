package path

import "infection/world"

type nodeState uint8

const (
	stateUndiscovered nodeState = iota
	stateQueued
	stateVisited
)

// node holds the best known path to one block.
type node struct {
	cost, heuristic int32
	turnCount       uint16
	direction       uint8 // the direction of the step into this block, as computeStepOffset encodes it
	state           nodeState
}

const (
	turnCountBits = 10
	maxTurnCount  = 1<<turnCountBits - 1
)

// computePriority returns the queue priority of n; lower is earlier. It orders by estimated total cost, then by
// heuristic, which reduces the number of visited nodes, and then by the number of turns.
func (n *node) computePriority() uint64 {
	heuristic := uint64(n.heuristic)
	const maxHeuristic = 1<<(32-turnCountBits) - 1
	return (uint64(n.cost)+heuristic)<<32 | min(heuristic, maxHeuristic)<<turnCountBits | uint64(n.turnCount)
}

// nodePage holds the nodes of one chunk.
type nodePage struct {
	nodes      [len(world.Chunk{})]node
	chunkIndex int
}

// nodePool allocates a page for each chunk that a search reaches, and reuses the pages in later searches.
type nodePool struct {
	pagesByChunk  []*nodePage
	chunksPerRow  int
	pages         []*nodePage // all allocated pages; the current search uses the first usedPageCount
	usedPageCount int
}

// reset marks all pages as unused and prepares for a search on m.
func (pool *nodePool) reset(m *world.Map) {
	for _, page := range pool.pages[:pool.usedPageCount] {
		pool.pagesByChunk[page.chunkIndex] = nil
	}
	pool.usedPageCount = 0
	pool.chunksPerRow = m.SizeInChunks().X
	if chunkCount := len(m.Chunks()); len(pool.pagesByChunk) < chunkCount {
		pool.pagesByChunk = make([]*nodePage, chunkCount)
	}
}

// getOrAllocateNode returns the node of p, which must be on the map, and allocates its page if necessary. The node is
// zero until the current search modifies it.
func (pool *nodePool) getOrAllocateNode(p world.Pos) *node {
	chunkPos := p.ChunkPos()
	chunkIndex := chunkPos.Y*pool.chunksPerRow + chunkPos.X
	page := pool.pagesByChunk[chunkIndex]
	if page == nil {
		page = pool.allocatePage(chunkIndex)
	}
	return &page.nodes[p.IndexInChunk()]
}

func (pool *nodePool) allocatePage(chunkIndex int) *nodePage {
	if pool.usedPageCount == len(pool.pages) {
		pool.pages = append(pool.pages, new(nodePage))
	}
	page := pool.pages[pool.usedPageCount]
	pool.usedPageCount++
	*page = nodePage{chunkIndex: chunkIndex}
	pool.pagesByChunk[chunkIndex] = page
	return page
}
