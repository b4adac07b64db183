package term

// cellRun is columns [start, end) of row y, which can be written with one pair of colours.
type cellRun struct {
	y, start, end        uint16
	fg, bg               colourID
	hasGlyphs, isWritten bool  // if hasGlyphs is false, all cells are spaces and fg is irrelevant
	next                 uint8 // the index in runBatch.runs of the next run with the same bg, or 0 if none
}

// runBatch holds runs that are waiting to be written. A colour change costs more bytes than a cursor move, so the runs
// are written grouped by colour instead of by row.
type runBatch struct {
	runs                [128]cellRun // index 0 is unused, so that 0 can mean no run
	firstByBG, lastByBG [256]uint8   // the head and tail of the list of runs for each background
	runCount            uint8
	cellCount           int
}

// computeMaxOutputBytes returns an upper bound on the output for the queued runs.
func (b *runBatch) computeMaxOutputBytes() int {
	const maxMoveBytes, maxColourBytes, maxGlyphBytes = 10, 36, 3
	return int(b.runCount)*maxMoveBytes + b.cellCount*(maxColourBytes+maxGlyphBytes)
}

// addCell queues the cell at x, y, by extending the last run or starting a new one. It reports false if the batch is
// full.
func (b *runBatch) addCell(x, y int, cell appearance) bool {
	hasGlyph := cell.glyph != ' '
	run := &b.runs[b.runCount]
	if b.runCount == 0 || int(run.y) != y || int(run.end) != x || run.bg != cell.bg ||
		hasGlyph && run.hasGlyphs && run.fg != cell.fg {
		if int(b.runCount) == len(b.runs)-1 {
			return false
		}
		b.runCount++
		if b.firstByBG[cell.bg] == 0 {
			b.firstByBG[cell.bg] = b.runCount
		} else {
			b.runs[b.lastByBG[cell.bg]].next = b.runCount
		}
		b.lastByBG[cell.bg] = b.runCount
		run = &b.runs[b.runCount]
		*run = cellRun{y: uint16(y), start: uint16(x), bg: cell.bg}
	}
	run.end = uint16(x + 1)
	if hasGlyph {
		run.fg = cell.fg
		run.hasGlyphs = true
	}
	b.cellCount++
	return true
}

// selectNextRun returns the index of the run that is cheapest to write after the run at lastIndex. It prefers one in
// the writer's current colours, then run lastIndex+1 if it starts at the cursor, then one with the current background.
// It returns 0 if there is none of these. It unlinks the written runs that it traverses.
func (b *runBatch) selectNextRun(lastIndex uint8, writer *sequenceWriter) uint8 {
	var sameBGIndex uint8
	for link := &b.firstByBG[colourID(writer.bg)]; *link != 0; {
		switch run := &b.runs[*link]; {
		case run.isWritten:
			*link = run.next
		case !run.hasGlyphs || int(run.fg) == writer.fg:
			return *link
		default:
			if sameBGIndex == 0 {
				sameBGIndex = *link
			}
			link = &run.next
		}
	}
	if lastIndex < b.runCount {
		if run := &b.runs[lastIndex+1]; !run.isWritten && int(run.y) == writer.y && int(run.start) == writer.x {
			return lastIndex + 1
		}
	}
	return sameBGIndex
}

// queueCell adds the cell at x, y to batch, and first flushes the batch if it is full.
func (e *Encoder) queueCell(batch *runBatch, grid *Grid, x, y int, cell appearance) {
	for !batch.addCell(x, y, cell) {
		e.flushBatch(batch, grid)
	}
}

// flushBatch writes the runs of batch, and empties it.
func (e *Encoder) flushBatch(batch *runBatch, grid *Grid) {
	if batch.runCount == 0 {
		return
	}
	i, firstUnwritten := uint8(0), uint8(1)
	for range batch.runCount {
		i = batch.selectNextRun(i, &e.sequenceWriter)
		if i == 0 {
			for batch.runs[firstUnwritten].isWritten {
				firstUnwritten++
			}
			i = firstUnwritten
		}
		run := &batch.runs[i]
		run.isWritten = true
		row := grid.Row(int(run.y))
		e.moveCursorOrRewriteCells(row, int(run.start), int(run.y))
		for x := run.start; x < run.end; x++ {
			e.writeCell(e.computeAppearance(row[x]), row[x+1:])
		}
		if e.x == grid.W {
			e.trackCursorAtRightEdge(e.target.IsOversized)
		}
	}
	batch.firstByBG = [256]uint8{}
	batch.runCount = 0
	batch.cellCount = 0
}
