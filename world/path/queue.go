package path

import "infection/world"

type queueEntry struct {
	priority uint64
	x, y     int32
}

// priorityQueue is a binary min-heap ordered by priority. It replaces container/heap, which would allocate for each
// entry.
type priorityQueue []queueEntry

func (q *priorityQueue) push(e queueEntry) {
	*q = append(*q, e)
	q.siftUp(len(*q)-1, e)
}

// siftUp stores e at the vacant index i, or at the ancestor of i that restores the heap order.
func (q priorityQueue) siftUp(i int, e queueEntry) {
	for i > 0 && e.priority < q[(i-1)/2].priority {
		q[i] = q[(i-1)/2]
		i = (i - 1) / 2
	}
	q[i] = e
}

// pop removes the entry with the smallest priority value and returns its position.
func (q *priorityQueue) pop() world.Pos {
	heap := *q
	root := heap[0]
	lastIndex := len(heap) - 1
	// Moving the vacancy down to a leaf first costs one comparison per level instead of two.
	vacancy := 0
	for child := 1; child < lastIndex; child = 2*vacancy + 1 {
		rightOffset := 0
		if heap[child+1].priority < heap[child].priority {
			rightOffset = 1
		}
		heap[vacancy] = heap[child+rightOffset]
		vacancy = child + rightOffset
	}
	heap.siftUp(vacancy, heap[lastIndex])
	*q = heap[:lastIndex]
	return world.Pos{X: int(root.x), Y: int(root.y)}
}
