package columnar

import (
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"
)

// tableEncoder encodes the changes to all lists of one table into its Streams.
type tableEncoder struct {
	layout    *rowLayout
	predictor predictor
	nested    []*tableEncoder // nested[i] encodes the table of layout.lists[i]
	output    Streams

	stringIndices   map[string]int
	lastAddedValues []int64 // the column values of the latest added row, which predict those of the next

	// Scratch buffers for the row that is being encoded.
	values, residuals   []int64
	mispredictedColumns []byte
}

// encodedList mirrors the state that the decoder will have for one list.
type encodedList struct {
	source            span // the rows last encoded; they are immutable, so an equal span has equal content
	rows              []encodedRow
	isChangePredicted bool // whether any of rows is predicted to change in the next frame
}

// encodedRow mirrors the state that the decoder will have for one row.
type encodedRow struct {
	source            unsafe.Pointer
	cells             []int64
	lists             []encodedList
	isChangePredicted bool // whether this row or a nested one is predicted to change in the next frame
}

func newTableEncoder(layout *rowLayout) *tableEncoder {
	columnCount := len(layout.columns)
	return &tableEncoder{
		layout:          layout,
		predictor:       newPredictor(layout.columns),
		output:          Streams{Residuals: make([][]byte, columnCount)},
		stringIndices:   map[string]int{"": 0},
		lastAddedValues: make([]int64, columnCount),
		values:          make([]int64, columnCount),
		residuals:       make([]int64, columnCount),
	}
}

// takeStreams returns the buffered output and resets the buffers. The string table is kept.
func (t *tableEncoder) takeStreams() Streams {
	streams := t.output
	t.output = Streams{Residuals: make([][]byte, len(t.layout.columns))}
	return streams
}

// internString returns the index of s in the string table, adding it if necessary.
func (t *tableEncoder) internString(s string) int {
	index, ok := t.stringIndices[s]
	if !ok {
		index = len(t.stringIndices)
		t.stringIndices[s] = index
		t.output.NewStrings = append(t.output.NewStrings, s)
	}
	return index
}

// writeEdit writes an edit that follows *predictedCount correctly predicted rows, and resets that count.
func (t *tableEncoder) writeEdit(edit editType, predictedCount *int) {
	t.output.Edits = binary.AppendUvarint(t.output.Edits, uint64(*predictedCount)<<editTypeBits|uint64(edit))
	*predictedCount = 0
}

// encodeList writes the edits that turn list into source, and updates list.
func (t *tableEncoder) encodeList(list *encodedList, source span) {
	if list.source != source || list.isChangePredicted {
		t.encodeRowEdits(list, source)
	}
	t.output.Edits = append(t.output.Edits, byte(editEnd))
}

// encodeRowEdits writes the edits that turn list into source, except the final editEnd, and updates list.
func (t *tableEncoder) encodeRowEdits(list *encodedList, source span) {
	list.source = source
	list.isChangePredicted = false
	predictedCount := 0
	// The list is updated in place: rows[:i] belong to the new frame, and rows[oldIndex:] to the previous one. Removed
	// rows leave a gap between the two.
	oldIndex := 0
	for i := range source.rowCount {
		sourceRow := t.layout.locateRow(source.firstRow, i)
		if removedCount := t.findRowByKey(list.rows[oldIndex:], sourceRow); removedCount < 0 {
			if oldIndex == i {
				list.rows = slices.Insert(list.rows, i, encodedRow{})
				oldIndex++
			}
			t.writeEdit(editAdd, &predictedCount)
			t.encodeAddedRow(&list.rows[i], sourceRow)
		} else {
			for range removedCount {
				t.writeEdit(editRemove, &predictedCount)
			}
			oldIndex += removedCount + 1
			if oldIndex > i+1 {
				list.rows[i] = list.rows[oldIndex-1]
			}
			t.encodeExistingRow(&list.rows[i], sourceRow, &predictedCount)
		}
		list.isChangePredicted = list.isChangePredicted || list.rows[i].isChangePredicted
	}
	for range list.rows[oldIndex:] {
		t.writeEdit(editRemove, &predictedCount)
	}
	list.rows = slices.Delete(list.rows, source.rowCount, len(list.rows))
}

// findRowByKey returns the index of the first of rows that has the same key as source, or -1.
func (t *tableEncoder) findRowByKey(rows []encodedRow, source unsafe.Pointer) int {
	keyField := &t.layout.key
	key := keyField.viewBytes(source)
	for i := range rows {
		if keyField.viewBytes(rows[i].source) == key {
			return i
		}
	}
	return -1
}

// encodeAddedRow initialises row from source and writes the operands of its editAdd.
func (t *tableEncoder) encodeAddedRow(row *encodedRow, source unsafe.Pointer) {
	t.loadColumnValues(source, nil)
	for i, value := range t.values {
		t.residuals[i] = value - t.lastAddedValues[i]
		t.lastAddedValues[i] = value
	}
	*row = encodedRow{source: source, cells: t.predictor.newCells(t.values), lists: make([]encodedList, len(t.nested))}
	t.writeResidualsAndNestedLists(row)
}

// encodeExistingRow advances row to source. It writes an editChange if source differs from the prediction or a nested
// list may have changed, and otherwise increments *predictedCount.
func (t *tableEncoder) encodeExistingRow(row *encodedRow, source unsafe.Pointer, predictedCount *int) {
	if row.isChangePredicted || viewBytes(source, t.layout.rowSize) != viewBytes(row.source, t.layout.rowSize) {
		t.loadColumnValues(source, row)
		t.predictor.computeResidualsAndAdvance(row.cells, t.values, t.residuals)
		if hasNonZero(t.residuals) || t.hasDirtyList(row, source) {
			row.source = source
			t.writeEdit(editChange, predictedCount)
			t.writeResidualsAndNestedLists(row)
			return
		}
		row.isChangePredicted = t.predictor.isChangePredicted(row.cells)
	}
	row.source = source
	*predictedCount++
}

// hasDirtyList reports whether a nested list of row has another address or length in source, or is predicted to change.
func (t *tableEncoder) hasDirtyList(row *encodedRow, source unsafe.Pointer) bool {
	for i := range row.lists {
		if row.lists[i].isChangePredicted || row.lists[i].source != t.layout.lists[i].readSpan(source) {
			return true
		}
	}
	return false
}

// loadColumnValues reads the columns of source into t.values, strings as their string table indices. If previous is not
// nil, an unchanged string reuses its index, which saves a map lookup.
func (t *tableEncoder) loadColumnValues(source unsafe.Pointer, previous *encodedRow) {
	fields := t.layout.fields
	for i := range fields {
		switch f := &fields[i]; {
		case f.kind != reflect.String:
			t.values[i] = f.readInt(source)
		case previous != nil && f.readString(previous.source) == f.readString(source):
			t.values[i] = previous.cells[i]
		default:
			t.values[i] = int64(t.internString(f.readStoredString(source)))
		}
	}
}

// writeResidualsAndNestedLists writes t.residuals and then the edits of the nested lists of row, and updates
// row.isChangePredicted.
func (t *tableEncoder) writeResidualsAndNestedLists(row *encodedRow) {
	t.mispredictedColumns = t.mispredictedColumns[:0]
	for i, residual := range t.residuals {
		if residual != 0 {
			t.mispredictedColumns = binary.AppendUvarint(t.mispredictedColumns, uint64(i))
			t.output.Residuals[i] = binary.AppendVarint(t.output.Residuals[i], residual)
		}
	}
	// Converting the bytes within the map lookup does not allocate, whereas passing them to internString does.
	index, ok := t.stringIndices[string(t.mispredictedColumns)]
	if !ok {
		index = t.internString(string(t.mispredictedColumns))
	}
	t.output.Edits = binary.AppendUvarint(t.output.Edits, uint64(index))

	row.isChangePredicted = t.predictor.isChangePredicted(row.cells)
	for i, nested := range t.nested {
		nested.encodeList(&row.lists[i], t.layout.lists[i].readSpan(row.source))
		row.isChangePredicted = row.isChangePredicted || row.lists[i].isChangePredicted
	}
}
