package columnar

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
)

// These limits keep a few bytes of corrupt input from allocating much memory. Real data stays far below them.
const (
	maxFieldsPerTable = 512     // the limit on columns plus nested tables
	maxCellCount      = 1 << 22 // the limit on cells in all current rows of a Decoder
	overheadCellCount = 8       // cells counted towards maxCellCount for the overhead of each row and each list
)

// Remappers maps an integer type to the function that converts its stored values to current ones.
type Remappers map[reflect.Type]func(stored uint64) uint64

// Decoder holds the input, the memory limit and the error that one or more ListDecoders share. It accepts arbitrary
// input, and is not safe for concurrent use.
type Decoder struct {
	tables    []*tableDecoder
	remappers Remappers
	cellCount int
	err       error // the first error; decoding may safely continue after it
}

// NewDecoder returns a Decoder that applies remappers, which may be nil, to the fields of the rows that it builds.
func NewDecoder(remappers Remappers) *Decoder { return &Decoder{remappers: remappers} }

// Err returns the first error in the schemas or streams. After an error, decoded rows are meaningless.
func (d *Decoder) Err() error { return d.err }

// LoadStreams replaces the input with the next result of Encoder.TakeStreams, and extends the string tables. It records
// an error if the table or column counts differ from the schemas. It does not modify streams.
func (d *Decoder) LoadStreams(streams []Streams) {
	if len(streams) != len(d.tables) {
		d.recordError("streams for %d tables, expected %d", len(streams), len(d.tables))
		return
	}
	for i, table := range d.tables {
		if actual, expected := len(streams[i].Residuals), table.predictor.columnCount; actual != expected {
			d.recordError("table %d has %d residual streams, expected %d", i, actual, expected)
			return
		}
		table.input = streams[i]
		// Decoding reslices the elements of Residuals, so clone it to leave the caller's streams unmodified.
		table.input.Residuals = slices.Clone(streams[i].Residuals)
		table.strings = append(table.strings, streams[i].NewStrings...)
	}
}

// addTable appends decoders for the table of schema and for its nested tables to d, and returns the first. It matches
// columns and lists to layout by name. If layout is nil, the table is decoded but its rows cannot be built.
func (d *Decoder) addTable(schema Schema, layout *rowLayout) *tableDecoder {
	if fieldCount := len(schema.Columns) + len(schema.NestedTables); fieldCount > maxFieldsPerTable {
		d.recordError("table has %d fields, expected at most %d", fieldCount, maxFieldsPerTable)
		schema = Schema{}
	}
	table := newTableDecoder(d, schema.Columns, layout)
	d.tables = append(d.tables, table)
	for _, nestedSchema := range schema.NestedTables {
		var nested nestedTable
		var nestedLayout *rowLayout
		if layout != nil {
			nested.field = layout.findList(nestedSchema.Name)
		}
		if nested.field != nil {
			nestedLayout = nested.field.element
		}
		nested.table = d.addTable(nestedSchema, nestedLayout)
		table.nested = append(table.nested, nested)
	}
	return table
}

// recordError sets d.err, unless there is an earlier error.
func (d *Decoder) recordError(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// readUvarint consumes one varint from *stream. If there is none, it records an error and returns 0.
func (d *Decoder) readUvarint(stream *[]byte) uint64 {
	value, size := binary.Uvarint(*stream)
	if size <= 0 {
		d.recordError("truncated or invalid varint, with %d bytes left in the stream", len(*stream))
		return 0
	}
	*stream = (*stream)[size:]
	return value
}

// ListDecoder decodes the successive frames of one list of T.
type ListDecoder[T any] struct {
	table   *tableDecoder
	current decodedList
}

// NewListDecoder adds the tables of the stored schema to d, and returns the decoder of their outermost list. Calls must
// be in the order of the NewListEncoder calls. Columns that layout lacks are skipped, and fields that schema lacks stay
// zero.
func NewListDecoder[T any](d *Decoder, layout Layout[T], schema Schema) *ListDecoder[T] {
	return &ListDecoder[T]{table: d.addTable(schema, layout.root)}
}

// DecodeFrame advances the list by one frame, without building its rows. Decoder.Err reports a failure.
func (d *ListDecoder[T]) DecodeFrame() { d.table.decodeList(&d.current) }

// Len returns the number of rows in the current frame.
func (d *ListDecoder[T]) Len() int { return len(d.current.rows) }

// BuildRows returns the rows of the current frame, or nil if there are none. A list, nested or not, keeps its address
// from call to call while it is unchanged, and the decoder never modifies a row that it has returned.
func (d *ListDecoder[T]) BuildRows() []T {
	if d.Len() == 0 {
		return nil
	}
	return d.table.buildSlice(&d.current).Interface().([]T)
}
