package pages

import (
	"strings"
	"unicode"

	"infection/tui/input"
	"infection/tui/modeui"
	"infection/tui/ui"
)

// FormatKeyTable lays out bindings in two columns, with the keys as they are labelled in layout.
func FormatKeyTable(bindings []modeui.KeyBinding, layout input.Layout) string {
	rowCount := (len(bindings) + 1) / 2
	var columns [2][]string
	for i, binding := range bindings {
		keyLabels := ui.HighlightKeys("[" + translateKeyLabels(binding.Keys, layout) + "]")
		columns[i/rowCount] = append(columns[i/rowCount], ui.ColumnWidths{10, 23}.FormatRow(keyLabels, binding.Action))
	}
	return ui.JoinHorizontal(ui.JoinLines(columns[0]...), "  ", ui.JoinLines(columns[1]...))
}

// translateKeyLabels replaces each single capital letter in qwertyLabels with the label of the same key in layout.
func translateKeyLabels(qwertyLabels string, layout input.Layout) string {
	labels := strings.Fields(qwertyLabels)
	for i, label := range labels {
		if len(label) == 1 && unicode.IsUpper(rune(label[0])) {
			labels[i] = ui.FormatKey(layout.FromQWERTY(unicode.ToLower(rune(label[0]))))
		}
	}
	return strings.Join(labels, " ")
}
