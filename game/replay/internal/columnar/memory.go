package columnar

import (
	"reflect"
	"unsafe"
)

// viewBytes returns size bytes at address as a string that aliases them, so that they can be compared without copying.
func viewBytes(address unsafe.Pointer, size uintptr) string {
	return unsafe.String((*byte)(address), size)
}

// locateValue returns the address of f within row.
func (f *field) locateValue(row unsafe.Pointer) unsafe.Pointer { return unsafe.Add(row, f.offset) }

// viewBytes returns the memory of f within row, without copying.
func (f *field) viewBytes(row unsafe.Pointer) string { return viewBytes(f.locateValue(row), f.size) }

// readString returns the in-memory value of the string field f of row.
func (f *field) readString(row unsafe.Pointer) string { return *(*string)(f.locateValue(row)) }

// readInt returns the integer or bool field f of row.
func (f *field) readInt(row unsafe.Pointer) int64 {
	switch address := f.locateValue(row); f.kind {
	case reflect.Bool, reflect.Uint8:
		return int64(*(*uint8)(address))
	case reflect.Uint16:
		return int64(*(*uint16)(address))
	case reflect.Uint32:
		return int64(*(*uint32)(address))
	case reflect.Int8:
		return int64(*(*int8)(address))
	case reflect.Int16:
		return int64(*(*int16)(address))
	case reflect.Int32:
		return int64(*(*int32)(address))
	case reflect.Int64, reflect.Uint64:
		return *(*int64)(address)
	default: // int, uint and uintptr have the machine's word size
		return int64(*(*int)(address))
	}
}

// writeInt sets the integer or bool field f of row, truncating value to the field's size.
func (f *field) writeInt(row unsafe.Pointer, value int64) {
	switch address := f.locateValue(row); {
	case f.kind == reflect.Bool:
		*(*bool)(address) = value != 0
	case f.size == 1:
		*(*int8)(address) = int8(value)
	case f.size == 2:
		*(*int16)(address) = int16(value)
	case f.size == 4:
		*(*int32)(address) = int32(value)
	default:
		*(*int64)(address) = value
	}
}

// span is an untyped slice: rowCount rows that are contiguous in memory.
type span struct {
	firstRow unsafe.Pointer
	rowCount int
}

func newSpan[T any](rows []T) span { return span{unsafe.Pointer(unsafe.SliceData(rows)), len(rows)} }

// locateRow returns the address of the row at index in the array that starts at firstRow.
func (l *rowLayout) locateRow(firstRow unsafe.Pointer, index int) unsafe.Pointer {
	return unsafe.Add(firstRow, uintptr(index)*l.rowSize)
}

// readSpan returns the rows that the field f of row refers to. A pointer refers to one row, or none if it is nil.
func (f *listField) readSpan(row unsafe.Pointer) span {
	address := f.locateValue(row)
	if f.kind == reflect.Slice {
		return newSpan(*(*[]byte)(address)) // all slice types have the same header
	}
	if target := *(*unsafe.Pointer)(address); target != nil {
		return span{target, 1}
	}
	return span{}
}

// writeRows sets the field f of row to the non-empty slice rows, or to its first element if f is a pointer.
func (f *listField) writeRows(row unsafe.Pointer, rows reflect.Value) {
	if f.kind == reflect.Pointer {
		rows = rows.Index(0).Addr()
	}
	reflect.NewAt(f.valueType, f.locateValue(row)).Elem().Set(rows)
}
