// Package columnar is a delta codec for a sequence of frames, each of which is a slice of immutable structs.
//
// A struct type is treated as a table: each integer, bool or string in it is a column, and each slice or pointer is a
// list of the rows of a nested table. For each frame the encoder stores only how the columns differ from a prediction.
// Fields are found once by reflection and then accessed by offset, so that a frame costs microseconds.
//
// Columns are matched by name when decoding, so fields may be added, removed and reordered. A field's name is that in
// its `replay` tag, or else that in its `cbor` tag. The `replay` tag may have one option, which affects only the size
// of the output:
//
//	key      the field identifies its row from frame to frame; without a key, rows are matched by index
//	steady   the field is predicted to change by as much as it did in the previous frame
//	by=NAME  the field is predicted to change by the new value of the field stored as NAME
//
// A string type with the methods StoredName() string and SetStoredName(string), the latter on its pointer, is stored
// through them, so that its values in memory can change while stored data does not.
package columnar

// Schema describes a table as it was encoded.
type Schema struct {
	Name         string   `cbor:"Name"` // path of the field that holds the table; empty for an outermost table
	Columns      []Column `cbor:"Columns"`
	NestedTables []Schema `cbor:"Lists"`
}

// Column names a column and selects its prediction. By default its value is predicted not to change.
type Column struct {
	Name string `cbor:"Name"`
	// whether the value is predicted to change by as much as in the previous frame
	IsSteady bool `cbor:"Steady,omitempty"`
	// the column by whose new value this one is predicted to change; "" for none
	DeltaColumn string `cbor:"MovesBy,omitempty"`
}

// Streams is the encoded output of one table for a run of frames. Each stream holds one kind of value, which
// compresses better than interleaving them.
type Streams struct {
	// NewStrings extends the table's string table. Each string is stored once and then referred to by its index.
	// Index 0 is the empty string, which is never stored.
	NewStrings []string `cbor:"Words,omitempty"`
	// Edits holds the edits that turn each list into that of the next frame. editChange and editAdd are followed by
	// the index of a string, which consists of the indices of the mispredicted columns as varints.
	Edits []byte `cbor:"Edits,omitempty"`
	// Residuals holds, for each column, the non-zero differences between value and prediction, as signed varints.
	Residuals [][]byte `cbor:"Misses"`
}

// editType is the low editTypeBits of an edit. An edit is a varint whose remaining bits count the rows before it that
// match their prediction. The edits of a row's nested lists directly follow its editChange or editAdd.
type editType uint64

const (
	editEnd    editType = iota // all remaining rows match their prediction
	editChange                 // the next row differs from its prediction
	editRemove                 // the next row is removed
	editAdd                    // a row is inserted, predicted to equal the table's previously inserted row

	editTypeBits = 2
)
