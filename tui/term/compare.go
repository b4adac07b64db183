package term

import "unsafe"

// areCellsEqual reports whether a and b are equal. It compares them as strings, which uses vector instructions.
func areCellsEqual(a, b []Cell) bool { return viewAsString(a) == viewAsString(b) }

// viewAsString returns the memory of cells as a string, without copying it.
func viewAsString(cells []Cell) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)*int(unsafe.Sizeof(Cell(0))))
}

// loadCellPair returns cells[i] and cells[i+1] as one value. It compiles to one 64-bit load.
func loadCellPair(cells *[8]Cell, i int) uint64 { return uint64(cells[i]) | uint64(cells[i+1])<<32 }

// findFirstMismatch returns the first index from i onward at which a and b differ, or len(a).
func findFirstMismatch(a, b []Cell, i int) int {
	b = b[:len(a)]
	for ; i+8 <= len(a); i += 8 {
		p, q := (*[8]Cell)(a[i:i+8]), (*[8]Cell)(b[i:i+8])
		if loadCellPair(p, 0)^loadCellPair(q, 0)|(loadCellPair(p, 2)^loadCellPair(q, 2))|
			(loadCellPair(p, 4)^loadCellPair(q, 4))|(loadCellPair(p, 6)^loadCellPair(q, 6)) != 0 {
			break
		}
	}
	for i < len(a) && a[i] == b[i] {
		i++
	}
	return i
}

// damage is the range of a row that must be repainted.
type damage struct {
	start, end int // the cells outside columns [start, end) are up to date
	cost       int // the estimated output bytes needed to repaint the range
}

// Approximate costs in output bytes, for choosing between encodings.
const (
	runCost          = 10 // the cost of moving the cursor to a run of cells and selecting its first colour
	colourChangeCost = 8  // the extra cost of a cell that differs from its left neighbour
	shiftCost        = 5
	scrollCost       = 20
)

// measureDamage returns the range in which next, a row's new cells, differs from current, and the cost of repainting
// it. Once the cost exceeds maxCost it stops, and the range is incomplete.
func measureDamage(next, current []Cell, maxCost int) damage {
	if areCellsEqual(next, current) {
		return damage{}
	}
	current = current[:len(next)]
	x := findFirstMismatch(next, current, 0)
	d := damage{start: x}
	for x < len(next) && d.cost <= maxCost {
		d.cost += runCost
		for x++; x < len(next) && next[x] != current[x] && d.cost <= maxCost; x++ {
			d.cost++
			if next[x] != next[x-1] {
				d.cost += colourChangeCost
			}
		}
		d.end = x
		x = findFirstMismatch(next, current, x)
	}
	return d
}

// measureShiftedDamage returns the result of measureDamage as if current were shifted left by dx cells, or right if dx
// is negative. The range and the cost include the shift and the cells that it uncovers.
func measureShiftedDamage(next, current []Cell, dx, maxCost int) damage {
	width := len(next)
	var d damage
	if dx >= 0 {
		d = measureDamage(next[:width-dx], current[dx:], maxCost)
	} else {
		d = measureDamage(next[-dx:], current[:width+dx], maxCost)
	}
	switch {
	case dx == 0:
		return d
	case dx < 0:
		d.start = 0
		d.end -= dx
	case d.cost == 0:
		d.start = width - dx
		d.end = width
	default:
		d.end = width
	}
	d.cost += shiftCost + runCost + abs(dx)
	return d
}

func abs(n int) int { return max(n, -n) }
