package nav

import (
	"image"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/input"
	"infection/tui/ui"
)

// stubScreen is a Screen with one item. It counts the calls of BuildPage.
type stubScreen struct{ buildCount int }

func (s *stubScreen) BuildPage() ui.Page {
	s.buildCount++
	return ui.Page{Title: "Stub", Width: 30, Items: []ui.Item{{Label: "Item", OnActivate: func() {}}}}
}

func newTestStack() *Stack {
	stack := NewStack(func() {})
	stack.SetWindowSize(image.Pt(MinColumns, MinRows))
	return stack
}

// pressKey sends the key with code to the top screen of stack, and reports whether that screen handled it.
func pressKey(stack *Stack, code rune) bool {
	return stack.HandleInput(tea.KeyPressMsg{Code: code}, input.QWERTY)
}

func TestEscapeClosesTopScreenButNotRoot(t *testing.T) {
	stack := newTestStack()
	root := new(stubScreen)
	stack.Push(root, Options{IsRoot: true})
	stack.Push(new(stubScreen), Options{})
	pressKey(stack, tea.KeyEscape)
	require.True(t, stack.IsTop(root))

	pressKey(stack, tea.KeyEscape)
	stack.GoBack()
	assert.True(t, stack.IsTop(root))
}

func TestGoBackIfTopIgnoresScreenBelowTop(t *testing.T) {
	stack := newTestStack()
	bottom, top := new(stubScreen), new(stubScreen)
	stack.Push(bottom, Options{})
	stack.Push(top, Options{})
	stack.GoBackIfTop(bottom)
	require.True(t, stack.IsTop(top))

	stack.GoBackIfTop(top)
	assert.True(t, stack.IsTop(bottom))
}

func TestClearClosesAllScreensFromTopDown(t *testing.T) {
	stack := newTestStack()
	var closed []string
	stack.Push(new(stubScreen), Options{IsRoot: true, OnClose: func() { closed = append(closed, "root") }})
	stack.Push(new(stubScreen), Options{OnClose: func() { closed = append(closed, "top") }})
	stack.Clear()
	assert.True(t, stack.IsEmpty())
	assert.Equal(t, []string{"top", "root"}, closed)
}

func TestRenderTopRebuildsPageOnlyWhenDirty(t *testing.T) {
	stack := newTestStack()
	screen := new(stubScreen)
	stack.Push(screen, Options{})
	stack.RenderTop()
	initialBuildCount := screen.buildCount
	stack.RenderTop()
	require.Equal(t, initialBuildCount, screen.buildCount)

	stack.MarkDirty()
	stack.RenderTop()
	assert.Equal(t, initialBuildCount+1, screen.buildCount)
}

func TestNoticeIsClearedOnlyByHandledInput(t *testing.T) {
	stack := newTestStack()
	stack.Push(new(stubScreen), Options{})
	stack.SetNotice("notice")
	require.False(t, stack.HandleInput(tea.FocusMsg{}, input.QWERTY))
	require.Equal(t, "notice", stack.Notice())

	require.True(t, pressKey(stack, tea.KeyEnter))
	assert.Empty(t, stack.Notice())
}

func TestConfirmationDefaultsToCancel(t *testing.T) {
	stack := newTestStack()
	isConfirmed := false
	confirmation := Confirmation{ConfirmLabel: "Yes", OnConfirm: func() { isConfirmed = true }}
	stack.OpenConfirmation(confirmation)
	pressKey(stack, tea.KeyEnter)
	require.True(t, stack.IsEmpty())
	require.False(t, isConfirmed)

	stack.OpenConfirmation(confirmation)
	pressKey(stack, tea.KeyDown)
	pressKey(stack, tea.KeyEnter)
	assert.True(t, stack.IsEmpty())
	assert.True(t, isConfirmed)
}
