package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tableNumberCount is the entry.numberCount of a key that names a table.
const tableNumberCount = -1

// entry is one occurrence of a key in a TOML file.
type entry struct {
	key         string // the full dotted path
	line        int
	numberCount int    // how many numbers the value holds; 0 if it is read-only, tableNumberCount for a table
	valueText   string // the value as formatValue prints it; "" for a table
}

// entryList holds the entries of one file, in file order.
type entryList []entry

// parseAndValidateKeys returns the entries of file. It returns an error for a key that the built-in file lacks, a
// changed read-only value, or a value of the wrong type. The TOML decoder alone would accept a misspelt table name as a
// new definition.
func parseAndValidateKeys(file []byte) (entryList, error) {
	builtInEntries := parseEntries([]byte(builtInTOML))
	entries := parseEntries(file)
	for _, actual := range entries {
		i := slices.IndexFunc(builtInEntries, func(e entry) bool { return e.key == actual.key })
		if i < 0 {
			return nil, fmt.Errorf("line %d: unknown key %q; `infection rules` lists the keys", actual.line, actual.key)
		}
		switch expected := builtInEntries[i]; {
		case expected.numberCount == 0 && (actual.numberCount != 0 || actual.valueText != expected.valueText):
			return nil, fmt.Errorf("line %d: %s is read-only: expected %s, actual %s",
				actual.line, actual.key, expected.describeValue(), actual.describeValue())
		case expected.numberCount != actual.numberCount:
			return nil, fmt.Errorf("line %d: %s: expected %s, actual %s",
				actual.line, actual.key, expected.describeType(), actual.describeValue())
		}
	}
	return entries, nil
}

// describeType returns the type of e's value for an error message. The value must not be read-only.
func (e entry) describeType() string {
	switch e.numberCount {
	case tableNumberCount:
		return "a table"
	case 1:
		return "a number"
	}
	return fmt.Sprintf("an array of %d numbers", e.numberCount)
}

// describeValue returns e's value for an error message.
func (e entry) describeValue() string {
	switch e.numberCount {
	case tableNumberCount:
		return "a table"
	case 0:
		return strconv.Quote(e.valueText)
	}
	return e.valueText
}

// parseEntries returns an entry for each component of each key in file. It stops at a syntax error, which the TOML
// decoder reports later.
func parseEntries(file []byte) (entries entryList) {
	var parser unstable.Parser
	// visitNode appends the entries of node, whose parent table has the given key, and returns the full key of node.
	var visitNode func(key string, node *unstable.Node) string
	visitNode = func(key string, node *unstable.Node) string {
		for components := node.Key(); components.Next(); {
			key = strings.TrimPrefix(key+"."+string(components.Node().Data), ".")
			line := parser.Shape(components.Node().Raw).Start.Line
			entries = append(entries, entry{key: key, line: line, numberCount: tableNumberCount})
		}
		switch {
		case node.Kind != unstable.KeyValue:
		case node.Value().Kind == unstable.InlineTable:
			for children := node.Value().Children(); children.Next(); {
				visitNode(key, children.Node())
			}
		default:
			e := &entries[len(entries)-1]
			e.numberCount = countNumbers(node.Value())
			e.valueText = formatValue(node.Value())
			// A slot is read-only, because key bindings, menus and bots depend on the order of slots.
			if strings.HasSuffix(key, ".slot") {
				e.numberCount = 0
			}
		}
		return key
	}
	tableKey := ""
	for parser.Reset(file); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visitNode(tableKey, node)
		} else {
			tableKey = visitNode("", node)
		}
	}
	return entries
}

// countNumbers returns how many integers and floats node and its descendants contain.
func countNumbers(node *unstable.Node) (count int) {
	if node.Kind == unstable.Integer || node.Kind == unstable.Float {
		return 1
	}
	for children := node.Children(); children.Next(); {
		count += countNumbers(children.Node())
	}
	return count
}

// formatValue returns a scalar or an array on one line, without quotes around strings.
func formatValue(node *unstable.Node) string {
	if node.Kind != unstable.Array {
		return string(node.Data)
	}
	var elements []string
	for children := node.Children(); children.Next(); {
		elements = append(elements, formatValue(children.Node()))
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

// formatAsDottedKeys returns TOML that sets each number in l by its full key. This form is safe to use as a layer,
// whereas an inline table would replace all entries of the corresponding map.
func (l entryList) formatAsDottedKeys() string {
	var text strings.Builder
	for _, e := range l {
		if e.numberCount > 0 {
			fmt.Fprintf(&text, "%s = %s\n", e.key, e.valueText)
		}
	}
	return text.String()
}

// formatKeyPrefix returns an error prefix that names the numeric keys set on line, or "" if there are none.
func (l entryList) formatKeyPrefix(line int) string {
	var keys []string
	for _, e := range l {
		if e.line == line && e.numberCount > 0 {
			keys = append(keys, e.key)
		}
	}
	if keys == nil {
		return ""
	}
	return strings.Join(keys, " or ") + ": "
}

// formatLinePrefix returns an error prefix with the line of the first entry whose key satisfies isRelevant, or "" if
// there is none.
func (l entryList) formatLinePrefix(isRelevant func(key string) bool) string {
	for _, e := range l {
		if isRelevant(e.key) {
			return fmt.Sprintf("line %d: ", e.line)
		}
	}
	return ""
}
