package loadtest

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
)

func TestParseRejectsInvalidLoadFlags(t *testing.T) {
	for flags, expectedText := range map[string]string{
		"--players=50001":        "from 1 to 50000",
		"--duration=3h":          "to 2h",
		"--window=79x24":         "from 80x24",
		"--window=120x40x3":      "from 80x24",
		"--mode=chess":           `unknown mode "chess"`,
		"--do=watch":             "--admin-key",
		"--do=chat --mode=arena": "requires a waiting room",
		"--resume --do=idle":     "--resume requires",
		"--rate=-1":              "--rate must",
		"--rate=NaN":             "--rate must",
		"--sample=101":           "--sample must",
	} {
		_, err := kong.Must(new(Command)).Parse(strings.Fields(flags))
		assert.ErrorContains(t, err, expectedText, flags)
	}
}
