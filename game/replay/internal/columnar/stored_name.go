package columnar

import (
	"fmt"
	"reflect"
	"unsafe"
)

// storedNameGetter is implemented by a string type whose stored form differs from its value in memory. Equal values
// must have equal stored names.
type storedNameGetter interface{ StoredName() string }

// storedNameSetter is the inverse of storedNameGetter. It is called on a zero value, with arbitrary input.
type storedNameSetter interface{ SetStoredName(name string) }

// hasStoredName reports whether t is a string type with the methods StoredName and SetStoredName. It panics if t has
// only one of them, because values would not survive a round trip.
func hasStoredName(t reflect.Type) bool {
	if t.Kind() != reflect.String {
		return false
	}
	hasGetter := t.Implements(reflect.TypeFor[storedNameGetter]())
	hasSetter := reflect.PointerTo(t).Implements(reflect.TypeFor[storedNameSetter]())
	if hasGetter != hasSetter {
		panic(fmt.Sprintf("columnar: type %v must have both StoredName and SetStoredName, or neither", t))
	}
	return hasGetter
}

// readStoredString returns the stored form of the string field f of row.
func (f *field) readStoredString(row unsafe.Pointer) string {
	if f.hasStoredName {
		return reflect.NewAt(f.valueType, f.locateValue(row)).Interface().(storedNameGetter).StoredName()
	}
	return f.readString(row)
}

// writeStoredString sets the string field f of row from its stored form.
func (f *field) writeStoredString(row unsafe.Pointer, stored string) {
	if f.hasStoredName {
		reflect.NewAt(f.valueType, f.locateValue(row)).Interface().(storedNameSetter).SetStoredName(stored)
		return
	}
	*(*string)(f.locateValue(row)) = stored
}
