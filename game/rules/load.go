package rules

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

//go:embed rules.toml
var builtInTOML string

// BuiltInText returns the built-in rules file.
func BuiltInText() string { return builtInTOML }

// LoadDefault parses and returns the built-in rules.
func LoadDefault() *Rules {
	r, err := LoadLayers(nil)
	if err != nil {
		panic("rules: invalid built-in rules.toml: " + err.Error())
	}
	return r
}

// ApplyOverrides returns new rules in which the numbers set by file, a TOML text, replace those of r. An error names
// the line and the key where they are known.
func (r *Rules) ApplyOverrides(file []byte) (*Rules, error) {
	// Text that is pasted from a web page may contain no-break spaces.
	normaliseSpaces := runes.If(runes.In(unicode.Zs), runes.Map(func(rune) rune { return ' ' }), nil)
	normalise := transform.Chain(textunicode.BOMOverride(transform.Nop), normaliseSpaces)
	file, _, err := transform.Bytes(normalise, file)
	if err != nil {
		return nil, err
	}
	entries, err := parseAndValidateKeys(file)
	if err != nil {
		return nil, err
	}
	err = newTOMLDecoder(string(file)).Decode(new(Rules))
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		// The TOML decoder's error would name only the first byte of a non-ASCII character.
		if char, found := findNonASCII(file, line); found {
			return nil, fmt.Errorf("line %d: %#U is not allowed outside a comment; retype it in ASCII", line, char)
		}
		message := strings.TrimPrefix(decodeErr.Error(), "toml: ")
		return nil, fmt.Errorf("line %d: %s%s", line, entries.formatKeyPrefix(line), message)
	}
	if err != nil {
		return nil, err
	}
	overridden, err := LoadLayers(append(slices.Clone(r.layers), entries.formatAsDottedKeys()))
	if invalid, ok := errors.AsType[*validationError](err); ok {
		return nil, fmt.Errorf("%s%w", entries.formatLinePrefix(invalid.hasKey), err)
	}
	return overridden, err
}

// findNonASCII returns the first non-ASCII character on the 1-based line lineNumber of file, ignoring any comment.
func findNonASCII(file []byte, lineNumber int) (r rune, found bool) {
	lines := strings.Split(string(file), "\n")
	code, _, _ := strings.Cut(lines[min(lineNumber, len(lines))-1], "#")
	for _, r := range code {
		if r >= utf8.RuneSelf {
			return r, true
		}
	}
	return 0, false
}

// LoadLayers parses and validates rules from the result of Layers; later layers override earlier ones. The built-in
// file is always layer 0, so that rules stored by an earlier release gain the keys added since.
func LoadLayers(layers []string) (*Rules, error) {
	if len(layers) == 0 || layers[0] != builtInTOML {
		layers = append([]string{builtInTOML}, layers...)
	}
	r := &Rules{index: index{layers: layers}}
	for _, layer := range layers {
		if err := newTOMLDecoder(layer).Decode(r); err != nil {
			return nil, err
		}
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	return r, r.buildIndexAndResolveReferences()
}

// newTOMLDecoder returns a decoder that passes each number to its type's UnmarshalTOML, which converts the unit.
func newTOMLDecoder(text string) *toml.Decoder {
	return toml.NewDecoder(strings.NewReader(text)).EnableUnmarshalerInterface()
}
