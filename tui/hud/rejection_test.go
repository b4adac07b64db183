package hud

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game"
)

// parseRejectReasons returns the reasons that package game declares. It reads the source, so that a new constant
// cannot be missed.
func parseRejectReasons(t *testing.T) (reasons []game.RejectReason) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "../../game/reject.go", nil, 0)
	require.NoError(t, err)
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			reasons = append(reasons, game.RejectReason(strings.Trim(literal.Value, `"`)))
		}
	}
	return reasons
}

func TestEveryReportedRejectReasonHasText(t *testing.T) {
	reasons := parseRejectReasons(t)
	require.Contains(t, reasons, game.RejectNeedsEnergy)
	for _, reason := range reasons {
		if reason != game.RejectRedundant {
			assert.NotEmpty(t, rejectionTexts[reason], "text of %q", reason)
		}
	}
}

func TestDescribeRejectReasonReturnsUnknownReasonUnchanged(t *testing.T) {
	assert.Equal(t, "Not enough energy", describeRejectReason(game.RejectNeedsEnergy))
	assert.Equal(t, "from_another_release", describeRejectReason("from_another_release"))
}
