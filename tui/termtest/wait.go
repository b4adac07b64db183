package termtest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// WaitForText waits until the screen contains text. After t.Timeout it fails tb and prints the screen.
func (t *Terminal) WaitForText(tb testing.TB, text string) {
	tb.Helper()
	t.WaitUntil(tb, fmt.Sprintf("%q", text), func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitUntilTextAbsent waits until the screen does not contain text. After t.Timeout it fails tb and prints the screen.
func (t *Terminal) WaitUntilTextAbsent(tb testing.TB, text string) {
	tb.Helper()
	description := fmt.Sprintf("%q to disappear", text)
	t.WaitUntil(tb, description, func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitUntil calls condition with the screen's text, immediately and after each write, until it returns true. After
// t.Timeout it fails tb with description and the screen. The condition may call the terminal's methods.
func (t *Terminal) WaitUntil(tb testing.TB, description string, condition func(screen string) bool) {
	tb.Helper()
	hasTimedOut := false
	defer time.AfterFunc(t.Timeout, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		hasTimedOut = true
		t.changed.Broadcast()
	}).Stop()
	for isLastAttempt := false; ; {
		checkedBytes := t.BytesWritten()
		screen := t.Text()
		if condition(screen) {
			return
		}
		if isLastAttempt {
			tb.Fatalf("timed out after %v waiting for %s; the screen shows:\n%s", t.Timeout, description, screen)
		}
		t.mu.Lock()
		for t.bytesWritten == checkedBytes && !hasTimedOut {
			t.changed.Wait()
		}
		isLastAttempt = hasTimedOut
		t.mu.Unlock()
	}
}
