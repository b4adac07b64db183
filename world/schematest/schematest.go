// Package schematest checks against golden files the names under which struct fields are stored, sent to other nodes or
// typed by users.
package schematest

import (
	"encoding"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
)

// appendEnvVar names the environment variable that makes AssertPathsPinned append new paths to its golden file.
const appendEnvVar = "INFECTION_APPEND_STORED_NAMES"

// Format describes how an encoder names fields.
type Format struct {
	TagKeys     []string       // the struct tag keys that hold a field's name, in order of precedence
	OpaqueTypes []reflect.Type // types that encode themselves, besides those that implement encoding.TextUnmarshaler
}

// ListPaths returns one line for each leaf value that is reachable from T: its path of stored names, and its type
// without integer width or sign. It fails the test for each exported, non-embedded field that has no name in a tag.
func ListPaths[T any](tb testing.TB, format Format, rootName string) []string {
	tb.Helper()
	c := pathCollector{tb: tb, format: format}
	c.visitType(rootName, reflect.TypeFor[T]())
	return c.paths
}

type pathCollector struct {
	tb     testing.TB
	format Format
	paths  []string
}

func (c *pathCollector) visitType(path string, t reflect.Type) {
	switch kind := t.Kind(); {
	case slices.Contains(c.format.OpaqueTypes, t),
		reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		c.paths = append(c.paths, path+" custom")
	case kind == reflect.Pointer:
		c.visitType(path, t.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		c.visitType(path+"[]", t.Elem())
	case kind == reflect.Map:
		c.visitType(path+"{key}", t.Key())
		c.visitType(path+"{}", t.Elem())
	case kind == reflect.Struct:
		c.visitFields(path, t)
	default: // the width and sign of an integer are not stored
		class := strings.TrimRight(strings.TrimPrefix(kind.String(), "u"), "0123456789")
		c.paths = append(c.paths, path+" "+class)
	}
}

func (c *pathCollector) visitFields(path string, t reflect.Type) {
	if t.NumField() == 0 {
		c.paths = append(c.paths, path+" empty")
	}
	for field := range t.Fields() {
		name := c.findStoredName(field)
		_, isFlagGroup := field.Tag.Lookup("embed")
		switch {
		case name == "-", !field.IsExported() && !field.Anonymous:
		case name != "":
			c.visitType(path+"."+name, field.Type)
		case field.Anonymous, isFlagGroup:
			c.visitType(path, field.Type)
		default:
			c.tb.Errorf("%v.%s, under %s, has no %s tag with a name", t, field.Name, path, c.format.TagKeys[0])
		}
	}
}

func (c *pathCollector) findStoredName(field reflect.StructField) string {
	for _, key := range c.format.TagKeys {
		if tag := field.Tag.Get(key); tag != "" {
			name, _, _ := strings.Cut(tag, ",")
			return name
		}
	}
	return ""
}

// AssertPathsPinned fails the test unless paths equal the lines of goldenFile, in any order. If appendEnvVar is set, it
// appends new paths to the file instead. It never removes a line, because released data still contains that name.
func AssertPathsPinned(tb testing.TB, goldenFile string, paths ...[]string) {
	tb.Helper()
	text, err := os.ReadFile(goldenFile)
	if err != nil {
		tb.Fatal(err)
	}
	pinned := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	actual := slices.Concat(paths...)
	if removed := subtractLines(pinned, actual); len(removed) > 0 {
		tb.Errorf("%s pins names that the code no longer has; "+
			"restore their tags, or migrate the data and delete the lines:\n%s",
			goldenFile, strings.Join(removed, "\n"))
	}
	added := subtractLines(actual, pinned)
	switch {
	case len(added) == 0:
	case os.Getenv(appendEnvVar) == "":
		tb.Errorf("%s lacks these names; %s=1 appends them:\n%s", goldenFile, appendEnvVar, strings.Join(added, "\n"))
	default:
		text = fmt.Appendln(text, strings.Join(added, "\n"))
		if err := os.WriteFile(goldenFile, text, 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

// subtractLines returns the elements of lines that are not in excluded.
func subtractLines(lines, excluded []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(excluded, line) })
}

// DecodeStrictly decodes the first CBOR value of data into target and returns the remaining bytes. It fails the test
// on a key that target has no field for.
func DecodeStrictly(tb testing.TB, data []byte, target any) (rest []byte) {
	tb.Helper()
	mode, err := cbor.DecOptions{
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		UTF8:              cbor.UTF8DecodeInvalid,
	}.DecMode()
	if err == nil {
		rest, err = mode.UnmarshalFirst(data, target)
	}
	if err != nil {
		tb.Fatalf("decode %T: %v", target, err)
	}
	return rest
}
