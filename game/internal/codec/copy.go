package codec

import "reflect"

// CopyOverrides maps a type to the function that DeepCopy applies to each value of that type, instead of copying what
// the value refers to. A nil function leaves the value shared.
type CopyOverrides map[reflect.Type]func(reflect.Value)

// DeepCopy returns v with everything that its exported and embedded fields refer to by pointer, slice or map copied,
// except as overrides specifies. It finds the fields by reflection, so that a new field cannot be omitted.
func DeepCopy[T any](v T, overrides CopyOverrides) T {
	if copyInPlace := overrides.buildInPlaceCopier(reflect.TypeFor[T]()); copyInPlace != nil {
		copyInPlace(reflect.ValueOf(&v).Elem())
	}
	return v
}

// inPlaceCopier turns a shallow copy into a deep copy, in place. A nil value means that a shallow copy is sufficient.
type inPlaceCopier func(reflect.Value)

// buildInPlaceCopier returns the inPlaceCopier for values of type t.
func (o CopyOverrides) buildInPlaceCopier(t reflect.Type) inPlaceCopier {
	if override, ok := o[t]; ok {
		return override
	}
	switch t.Kind() {
	case reflect.Struct:
		return o.buildInPlaceFieldCopier(t)
	case reflect.Array:
		return o.buildInPlaceElementCopier(t)
	case reflect.Slice:
		copyElements := o.buildInPlaceElementCopier(t)
		return func(v reflect.Value) {
			original := v.Slice(0, v.Len())
			v.SetZero()
			v.Grow(original.Len())
			v.SetLen(original.Len())
			reflect.Copy(v, original)
			if copyElements != nil {
				copyElements(v)
			}
		}
	case reflect.Pointer:
		copyTarget := o.buildCopier(t.Elem())
		return func(v reflect.Value) {
			if !v.IsNil() {
				v.Set(copyTarget(v.Elem()).Addr())
			}
		}
	case reflect.Map:
		copyKey, copyElement := o.buildCopier(t.Key()), o.buildCopier(t.Elem())
		return func(v reflect.Value) {
			clone := reflect.MakeMapWithSize(t, v.Len())
			for key, element := range v.Seq2() {
				clone.SetMapIndex(copyKey(key), copyElement(element))
			}
			v.Set(clone)
		}
	}
	return nil
}

// buildCopier returns a function that returns an addressable deep copy of a value of type t.
func (o CopyOverrides) buildCopier(t reflect.Type) func(reflect.Value) reflect.Value {
	copyInPlace := o.buildInPlaceCopier(t)
	return func(v reflect.Value) reflect.Value {
		clone := reflect.New(t).Elem()
		clone.Set(v)
		if copyInPlace != nil {
			copyInPlace(clone)
		}
		return clone
	}
}

// buildInPlaceElementCopier returns the inPlaceCopier for all elements of the array or slice type t.
func (o CopyOverrides) buildInPlaceElementCopier(t reflect.Type) inPlaceCopier {
	copyInPlace := o.buildInPlaceCopier(t.Elem())
	if copyInPlace == nil {
		return nil
	}
	return func(v reflect.Value) {
		for i := range v.Len() {
			copyInPlace(v.Index(i))
		}
	}
}

// buildInPlaceFieldCopier returns the inPlaceCopier for the exported and embedded fields of the struct type t.
func (o CopyOverrides) buildInPlaceFieldCopier(t reflect.Type) inPlaceCopier {
	var fieldIndices []int
	var fieldCopiers []inPlaceCopier
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() || field.Anonymous {
			if copyInPlace := o.buildInPlaceCopier(field.Type); copyInPlace != nil {
				fieldIndices = append(fieldIndices, i)
				fieldCopiers = append(fieldCopiers, copyInPlace)
			}
		}
	}
	if fieldCopiers == nil {
		return nil
	}
	return func(v reflect.Value) {
		for i, copyInPlace := range fieldCopiers {
			copyInPlace(v.Field(fieldIndices[i]))
		}
	}
}
