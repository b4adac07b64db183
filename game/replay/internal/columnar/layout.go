package columnar

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Layout describes the table of row type T and its nested tables. It is immutable.
type Layout[T any] struct{ root *rowLayout }

// NewLayout returns the layout of T, skipping fields of the excluded types. It panics if any other field has no stored
// name, or a type that cannot be encoded.
func NewLayout[T any](excluded ...reflect.Type) Layout[T] {
	return Layout[T]{newRowLayout(reflect.TypeFor[T](), excluded)}
}

// BuildSchema returns the description that NewListDecoder needs to read data encoded with l.
func (l Layout[T]) BuildSchema() Schema { return l.root.buildSchema("") }

// rowLayout holds the memory offsets of the fields of one row type.
type rowLayout struct {
	rowType       reflect.Type
	sliceType     reflect.Type
	rowSize       uintptr
	excludedTypes []reflect.Type

	fields  []field  // the row's integer, bool and string fields
	columns []Column // columns[i] describes fields[i]
	lists   []listField
	key     field // the field that identifies a row across frames; if its size is 0, rows are matched by index
}

// field locates one value within a row.
type field struct {
	path          string // stored names joined by dots, such as "Pos.X"
	valueType     reflect.Type
	kind          reflect.Kind
	offset, size  uintptr
	hasStoredName bool // whether valueType implements storedNameGetter and storedNameSetter
}

// listField is a slice or pointer field, which holds rows of a nested table.
type listField struct {
	field
	element *rowLayout
}

// hint is the parsed option of a field's `replay` tag.
type hint struct {
	isKey     bool   // the tag has the option "key"
	isSteady  bool   // the tag has the option "steady"
	deltaPath string // NAME in the option "by=NAME"; "" without that option
}

// parseTags returns the stored name of f, from its `replay` tag or else its `cbor` tag, and its hint.
func parseTags(f reflect.StructField) (storedName string, h hint) {
	replayName, option, _ := strings.Cut(f.Tag.Get("replay"), ",")
	cborName, _, _ := strings.Cut(f.Tag.Get("cbor"), ",")
	h = hint{isKey: option == "key", isSteady: option == "steady"}
	if path, found := strings.CutPrefix(option, "by="); found {
		h.deltaPath = path
	}
	return cmp.Or(replayName, cborName), h
}

// deriveMemberHint returns the hint that the named member of a struct or array inherits from h.
func (h hint) deriveMemberHint(name string) hint {
	if h.deltaPath != "" {
		h.deltaPath = joinPath(h.deltaPath, name)
	}
	h.isKey = false
	return h
}

func joinPath(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func newRowLayout(rowType reflect.Type, excludedTypes []reflect.Type) *rowLayout {
	l := &rowLayout{
		rowType: rowType, sliceType: reflect.SliceOf(rowType), rowSize: rowType.Size(), excludedTypes: excludedTypes,
	}
	l.addField("", rowType, 0, hint{})
	return l
}

// addField adds the columns and lists of a value of type t at offset within the row, flattening structs and arrays.
func (l *rowLayout) addField(path string, t reflect.Type, offset uintptr, h hint) {
	if slices.Contains(l.excludedTypes, t) {
		return
	}
	f := field{path: path, valueType: t, kind: t.Kind(), offset: offset, size: t.Size(), hasStoredName: hasStoredName(t)}
	if h.isKey {
		l.key = f
	}
	switch f.kind {
	case reflect.Struct:
		l.addStructMembers(f, h)
	case reflect.Array:
		for i := range t.Len() {
			name := strconv.Itoa(i)
			l.addField(joinPath(path, name), t.Elem(), offset+uintptr(i)*t.Elem().Size(), h.deriveMemberHint(name))
		}
	case reflect.Slice, reflect.Pointer:
		l.lists = append(l.lists, listField{f, newRowLayout(t.Elem(), l.excludedTypes)})
	default:
		zero := reflect.Zero(t)
		if !zero.CanInt() && !zero.CanUint() && f.kind != reflect.Bool && f.kind != reflect.String {
			panic(fmt.Sprintf("columnar: field %s of %v has unsupported type %v", path, l.rowType, t))
		}
		l.fields = append(l.fields, f)
		l.columns = append(l.columns, Column{Name: path, IsSteady: h.isSteady, DeltaColumn: h.deltaPath})
	}
}

// addStructMembers adds each member of the struct field parent. An embedded struct adds nothing to the path, so that a
// field can move into or out of it without changing its stored name.
func (l *rowLayout) addStructMembers(parent field, parentHint hint) {
	for member := range parent.valueType.Fields() {
		storedName, memberHint := parseTags(member)
		offset := parent.offset + member.Offset
		switch {
		case member.Anonymous && member.Type.Kind() == reflect.Struct:
			l.addField(parent.path, member.Type, offset, parentHint)
		case storedName == "":
			panic(fmt.Sprintf("columnar: field %s of %v has no cbor or replay tag", member.Name, parent.valueType))
		default:
			memberHint = cmp.Or(memberHint, parentHint.deriveMemberHint(storedName))
			l.addField(joinPath(parent.path, storedName), member.Type, offset, memberHint)
		}
	}
}

// findList returns the list field with the given path, or nil.
func (l *rowLayout) findList(path string) *listField {
	i := slices.IndexFunc(l.lists, func(f listField) bool { return f.path == path })
	if i < 0 {
		return nil
	}
	return &l.lists[i]
}

func (l *rowLayout) buildSchema(name string) Schema {
	schema := Schema{Name: name, Columns: l.columns}
	for _, list := range l.lists {
		schema.NestedTables = append(schema.NestedTables, list.element.buildSchema(list.path))
	}
	return schema
}
