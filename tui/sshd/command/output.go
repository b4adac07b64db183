package command

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"infection/keys"
)

const maxCellRunes = 300

// formatFlags select the output format of a command that prints data.
type formatFlags struct {
	JSON bool `name:"json" help:"Print JSON instead of a table."`
}

// printList prints items as a JSON array, or as a table with one column for each word of heading. In place of an empty
// table it prints emptyMessage.
func printList[T any](
	cc *commandContext, format formatFlags, items []T, emptyMessage, heading string, buildRow func(T) []any,
) error {
	switch {
	case format.JSON:
		return cc.printJSON(append([]T{}, items...)) // an empty list is encoded as [], not null
	case len(items) == 0:
		return cc.printLine("%s", emptyMessage)
	}
	rows := make([][]any, 1, 1+len(items))
	for title := range strings.FieldsSeq(heading) {
		rows[0] = append(rows[0], title)
	}
	for _, item := range items {
		rows = append(rows, buildRow(item))
	}
	return cc.printTable(rows)
}

func (cc *commandContext) printJSON(value any) error { return json.NewEncoder(cc.Out).Encode(value) }

// printLine prints one formatted line, sanitised like a table cell.
func (cc *commandContext) printLine(format string, args ...any) error {
	return cc.printTable([][]any{{fmt.Sprintf(format, args...)}})
}

// printTable prints rows, which must not be empty, in aligned columns. It measures display width, because
// text/tabwriter counts a wide glyph as one cell.
func (cc *commandContext) printTable(rows [][]any) error {
	widths := make([]int, len(rows[0]))
	texts := make([][]string, len(rows))
	for y, row := range rows {
		for x, value := range row {
			texts[y] = append(texts[y], formatCell(value))
			widths[x] = max(widths[x], ansi.StringWidth(texts[y][x]))
		}
	}
	var out strings.Builder
	for _, row := range texts {
		lastColumn := len(row) - 1
		for x, text := range row[:lastColumn] {
			out.WriteString(text + strings.Repeat(" ", widths[x]-ansi.StringWidth(text)+2))
		}
		out.WriteString(row[lastColumn] + "\n")
	}
	_, err := io.WriteString(cc.Out, out.String())
	return err
}

// formatCell formats a time in UTC, a bool as "yes" or "no", and any other value as sanitised text of at most
// maxCellRunes, or "-" if that is empty.
func formatCell(value any) string {
	switch value := value.(type) {
	case time.Time:
		return value.UTC().Format("2006-01-02T15:04Z")
	case bool:
		if value {
			return "yes"
		}
		return "no"
	}
	return cmp.Or(keys.SanitiseText(fmt.Sprint(value), maxCellRunes), "-")
}
