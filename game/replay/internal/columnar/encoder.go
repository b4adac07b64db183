package columnar

import "unsafe"

// Encoder collects the output of one or more ListEncoders. The zero value is ready to use. It is not safe for
// concurrent use.
type Encoder struct {
	tables []*tableEncoder
}

// TakeStreams returns the output since the previous call, with one element for each table: in the order of the
// NewListEncoder calls, and each table before its nested tables.
func (e *Encoder) TakeStreams() []Streams {
	streams := make([]Streams, len(e.tables))
	for i, table := range e.tables {
		streams[i] = table.takeStreams()
	}
	return streams
}

// addTable appends encoders for the table of layout and for its nested tables to e, and returns the first.
func (e *Encoder) addTable(layout *rowLayout) *tableEncoder {
	table := newTableEncoder(layout)
	e.tables = append(e.tables, table)
	for _, list := range layout.lists {
		table.nested = append(table.nested, e.addTable(list.element))
	}
	return table
}

// ListEncoder encodes the successive frames of one list of T.
type ListEncoder[T any] struct {
	table    *tableEncoder
	previous encodedList
}

// NewListEncoder adds the tables of layout to e, and returns the encoder of their outermost list.
func NewListEncoder[T any](e *Encoder, layout Layout[T]) *ListEncoder[T] {
	return &ListEncoder[T]{table: e.addTable(layout.root)}
}

// EncodeRows encodes the next frame. The encoder keeps pointers into rows and treats equal addresses as equal content,
// so nothing reachable from rows may be modified afterwards.
func (e *ListEncoder[T]) EncodeRows(rows []T) { e.table.encodeList(&e.previous, newSpan(rows)) }

// EncodeRow calls EncodeRows with a frame of exactly one row, which must not be nil.
func (e *ListEncoder[T]) EncodeRow(row *T) { e.EncodeRows(unsafe.Slice(row, 1)) }
