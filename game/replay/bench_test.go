package replay

import (
	"testing"
	"time"

	"infection/game"
	"infection/game/rules"
	"infection/world"
)

// BenchmarkLongMatch records and reads a 4v4 of bots at the maximum level, whose truce lasts until the time limit. It
// runs with the default income, and with a high income that raises the unit counts.
func BenchmarkLongMatch(b *testing.B) {
	const longTruce = "clock = {truce = 900, drain = 900, collapse = 895, collapse_time = 5}\n"
	const highIncome = "economy = {start = {stone = 9000, iron = 9000}, income = {energy = 12}}"
	b.Run("default income", func(b *testing.B) { measureReplay(b, newBotMatch(b, 1, longTruce)) })
	b.Run("high income", func(b *testing.B) { measureReplay(b, newBotMatch(b, 1, longTruce+highIncome)) })
}

// measureReplay records m to its end, and then runs sub-benchmarks for seeking and playback.
func measureReplay(b *testing.B, m *botMatch) {
	var recorder Recorder
	var addTime, flushTime time.Duration
	store := new(segmentStore)
	entityCount := 0
	for !m.IsOver() {
		snapshot := m.runTick()
		entityCount += len(snapshot.Entities)
		start := time.Now()
		recorder.AddSnapshot(snapshot)
		addTime += time.Since(start)
		if (m.Tick+1)%flushInterval == 0 || m.IsOver() {
			start = time.Now()
			store.saveSegment(b, recorder.Flush())
			flushTime += time.Since(start)
		}
	}
	totalBytes := 0
	for _, segment := range store.segments {
		totalBytes += len(segment.Data)
	}
	knownRules := m.Snapshot().Rules

	b.Run("seek", func(b *testing.B) { // worst case: the last tick of a segment that is not loaded
		rng := world.Rand(1)
		for b.Loop() {
			segment := store.segments[rng.IntN(len(store.segments))]
			mustReadSnapshot(b, NewReader(store.fetchSegment, knownRules), segment.LastTick)
		}
		b.ReportMetric(float64(totalBytes)/1e6, "MB")
		b.ReportMetric(float64(m.Tick)/float64(60*rules.Second), "minutes")
		b.ReportMetric(float64(entityCount)/float64(m.Tick), "entities")
		b.ReportMetric(float64(addTime)/float64(m.Tick), "ns/add")
		b.ReportMetric(float64(flushTime)/float64(m.Tick/flushInterval), "ns/flush")
	})
	for name, ticksPerRead := range map[string]game.Ticks{"1x": 1, "16x": 16} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			reader := NewReader(store.fetchSegment, knownRules)
			tick := m.Tick / 2
			for b.Loop() {
				tick = (tick + ticksPerRead) % m.Tick
				mustReadSnapshot(b, reader, tick)
			}
		})
	}
}
