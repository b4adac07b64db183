package columnar

import (
	"reflect"
	"slices"
	"unsafe"
)

// tableDecoder decodes the Streams of one table according to its stored schema, and builds values of the current row
// type from the result.
type tableDecoder struct {
	decoder   *Decoder
	predictor predictor
	nested    []nestedTable // one element for each of Schema.NestedTables, in the same order
	input     Streams

	layout   *rowLayout // the layout of the current row type; nil if no current type has this table
	bindings []columnBinding

	strings         []string
	lastAddedValues []int64 // the column values of the latest added row, which predict those of the next
	residuals       []int64 // the buffer that readResiduals reuses
}

// nestedTable connects a stored nested table to the field of the parent row that receives its rows.
type nestedTable struct {
	table *tableDecoder
	field *listField // nil if the current row type has no such field
}

// columnBinding connects a stored column to the field that receives its value.
type columnBinding struct {
	columnIndex int
	field       *field
	remap       func(uint64) uint64 // converts a stored value to the current one; nil if it needs no conversion
}

// decodedList is the state of one list in the current frame.
type decodedList struct {
	rows        []decodedRow
	cachedSlice reflect.Value // the result of buildSlice; invalid if rows have changed since
}

type decodedRow struct {
	cells []int64
	lists []decodedList
}

// countCells returns what r counts towards maxCellCount, without its nested rows.
func (r decodedRow) countCells() int { return len(r.cells) + overheadCellCount*(1+len(r.lists)) }

func newTableDecoder(decoder *Decoder, columns []Column, layout *rowLayout) *tableDecoder {
	t := &tableDecoder{
		decoder:         decoder,
		predictor:       newPredictor(columns),
		layout:          layout,
		strings:         []string{""},
		lastAddedValues: make([]int64, len(columns)),
		residuals:       make([]int64, len(columns)),
	}
	if layout == nil {
		return t
	}
	for i := range layout.fields {
		f := &layout.fields[i]
		if columnIndex := findColumn(columns, f.path); columnIndex >= 0 {
			t.bindings = append(t.bindings, columnBinding{columnIndex, f, decoder.remappers[f.valueType]})
		}
	}
	return t
}

// lookupString returns the string table's entry at index. If there is none, it records an error and returns "".
func (t *tableDecoder) lookupString(index uint64) string {
	if index >= uint64(len(t.strings)) {
		t.decoder.recordError("string index is %d, expected less than %d", index, len(t.strings))
		return ""
	}
	return t.strings[index]
}

// decodeList advances list by one frame, by applying edits up to and including editEnd.
func (t *tableDecoder) decodeList(list *decodedList) {
	// The list is updated in place: rows[:newCount] belong to the new frame, and rows[oldIndex:] to the previous one.
	newCount, oldIndex := 0, 0
	for t.decoder.err == nil {
		edit, predictedCount, ok := t.readEdit(len(list.rows) - oldIndex)
		if !ok {
			return
		}
		predictedRows := list.rows[oldIndex : oldIndex+predictedCount]
		t.advancePredictedRows(list, predictedRows)
		if newCount != oldIndex {
			copy(list.rows[newCount:], predictedRows)
		}
		newCount += predictedCount
		oldIndex += predictedCount

		switch edit {
		case editEnd:
			list.rows = slices.Delete(list.rows, newCount, len(list.rows))
			return
		case editRemove:
			t.subtractRowFromCellCount(list.rows[oldIndex])
			oldIndex++
		case editChange:
			list.rows[newCount] = list.rows[oldIndex]
			t.predictor.applyPredictionAndResiduals(list.rows[newCount].cells, t.readResiduals())
			t.decodeNestedLists(list.rows[newCount])
			newCount++
			oldIndex++
		case editAdd:
			if newCount == oldIndex {
				list.rows = slices.Insert(list.rows, newCount, decodedRow{})
				oldIndex++
			}
			list.rows[newCount] = t.decodeAddedRow()
			newCount++
		}
		list.cachedSlice = reflect.Value{}
	}
}

// readEdit returns the next edit and the number of correctly predicted rows before it. If the edit needs more than
// remainingCount rows of the previous frame, it records an error and returns ok = false.
func (t *tableDecoder) readEdit(remainingCount int) (edit editType, predictedCount int, ok bool) {
	encoded := t.decoder.readUvarint(&t.input.Edits)
	edit = editType(encoded & (1<<editTypeBits - 1))
	if edit == editEnd {
		return edit, remainingCount, true
	}
	rowOffset := encoded >> editTypeBits
	if rowOffset > uint64(remainingCount) || rowOffset == uint64(remainingCount) && edit != editAdd {
		t.decoder.recordError("edit at row offset %d is out of range for %d remaining rows", rowOffset, remainingCount)
		return edit, 0, false
	}
	return edit, int(rowOffset), true
}

// advancePredictedRows applies the prediction to rows, which are part of list.
func (t *tableDecoder) advancePredictedRows(list *decodedList, rows []decodedRow) {
	if !t.predictor.canPredictChange() {
		return
	}
	for _, row := range rows {
		if t.predictor.isChangePredicted(row.cells) {
			t.predictor.applyPredictionAndResiduals(row.cells, nil)
			list.cachedSlice = reflect.Value{}
		}
	}
}

// decodeAddedRow reads the operands of an editAdd and returns the new row.
func (t *tableDecoder) decodeAddedRow() decodedRow {
	for i, residual := range t.readResiduals() {
		t.lastAddedValues[i] += residual
	}
	row := decodedRow{t.predictor.newCells(t.lastAddedValues), make([]decodedList, len(t.nested))}
	t.decoder.cellCount += row.countCells()
	if t.decoder.cellCount > maxCellCount {
		t.decoder.recordError("rows have %d cells, expected at most %d", t.decoder.cellCount, maxCellCount)
	}
	t.decodeNestedLists(row)
	return row
}

// subtractRowFromCellCount subtracts row and its nested rows from the decoder's cell count.
func (t *tableDecoder) subtractRowFromCellCount(row decodedRow) {
	t.decoder.cellCount -= row.countCells()
	for i, nested := range t.nested {
		for _, nestedRow := range row.lists[i].rows {
			nested.table.subtractRowFromCellCount(nestedRow)
		}
	}
}

func (t *tableDecoder) decodeNestedLists(row decodedRow) {
	for i, nested := range t.nested {
		nested.table.decodeList(&row.lists[i])
	}
}

// readResiduals reads one row's residual for each column. The result is valid until the next call.
func (t *tableDecoder) readResiduals() []int64 {
	clear(t.residuals)
	mispredictedColumns := []byte(t.lookupString(t.decoder.readUvarint(&t.input.Edits)))
	for len(mispredictedColumns) > 0 && t.decoder.err == nil {
		index := t.decoder.readUvarint(&mispredictedColumns)
		if index >= uint64(len(t.residuals)) {
			t.decoder.recordError("column index is %d, expected less than %d", index, len(t.residuals))
			break
		}
		zigzag := t.decoder.readUvarint(&t.input.Residuals[index])
		t.residuals[index] = int64(zigzag>>1) ^ -int64(zigzag&1)
	}
	return t.residuals
}

// buildSlice returns list as a slice of the current row type. It returns the same slice until list changes.
func (t *tableDecoder) buildSlice(list *decodedList) reflect.Value {
	if !list.cachedSlice.IsValid() {
		list.cachedSlice = reflect.MakeSlice(t.layout.sliceType, len(list.rows), len(list.rows))
		firstRow := list.cachedSlice.UnsafePointer()
		for i, row := range list.rows {
			t.fillRow(t.layout.locateRow(firstRow, i), row)
		}
	}
	return list.cachedSlice
}

// fillRow writes the columns and nested lists of row to the zeroed value at destination.
func (t *tableDecoder) fillRow(destination unsafe.Pointer, row decodedRow) {
	for _, binding := range t.bindings {
		switch value := row.cells[binding.columnIndex]; {
		case binding.field.kind == reflect.String:
			binding.field.writeStoredString(destination, t.lookupString(uint64(value)))
		case binding.remap != nil:
			binding.field.writeInt(destination, int64(binding.remap(uint64(value))))
		default:
			binding.field.writeInt(destination, value)
		}
	}
	for i, nested := range t.nested {
		if nested.field != nil && len(row.lists[i].rows) > 0 {
			nested.field.writeRows(destination, nested.table.buildSlice(&row.lists[i]))
		}
	}
}
