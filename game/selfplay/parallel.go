package selfplay

import (
	"iter"
	"runtime"
)

// RunSeedsInOrder calls run in parallel for seedCount consecutive seeds from firstSeed, and yields the results in order
// of seed. If the consumer stops early, the calls that have started finish in the background.
func RunSeedsInOrder[T any](firstSeed uint64, seedCount int, run func(seed uint64) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		// Two calls per CPU keep all CPUs busy while the consumer waits for one long call.
		maxPendingCount := 2 * runtime.GOMAXPROCS(0)
		var pending []chan T
		for startedCount := 0; startedCount < seedCount || len(pending) > 0; pending = pending[1:] {
			for ; startedCount < seedCount && len(pending) < maxPendingCount; startedCount++ {
				result := make(chan T, 1)
				seed := firstSeed + uint64(startedCount)
				pending = append(pending, result)
				go func() { result <- run(seed) }()
			}
			if !yield(<-pending[0]) {
				return
			}
		}
	}
}
