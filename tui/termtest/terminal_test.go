package termtest

import (
	"fmt"
	"io"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// failureRecorder is a testing.TB that records a failure instead of failing the test.
type failureRecorder struct {
	testing.TB
	message string
}

func (r *failureRecorder) Errorf(format string, args ...any) {
	r.message = fmt.Sprintf(format, args...)
}

// Fatalf records the failure, and panics with r to stop the caller.
func (r *failureRecorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	panic(r)
}

func TestGoldenComparisonDetectsColourChange(t *testing.T) {
	screen := New(8, 2)
	fmt.Fprint(screen, "\x1b[31;48;5;19mhi▄█\x1b[m\r\n\x1b[38;2;1;2;3m界")
	screen.AssertGolden(t, "sample")
	if *updateFlag {
		return
	}
	fmt.Fprint(screen, "\x1b[H\x1b[32;48;5;19mh")
	recorder := &failureRecorder{TB: t}
	screen.AssertGolden(recorder, "sample")
	assert.Contains(t, recorder.message, "sample.golden:8")
}

func TestWaitTimeoutFailsAndPrintsScreen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := New(8, 2)
		fmt.Fprint(screen, "hello")
		recorder := &failureRecorder{TB: t}
		assert.PanicsWithValue(t, recorder, func() { screen.WaitForText(recorder, "goodbye") })
		assert.Contains(t, recorder.message, "hello")
	})
}

func TestReadReturnsQueryRepliesAndMouseReports(t *testing.T) {
	screen := NewKittyProfile().NewTerminal(10, 2)
	fmt.Fprint(screen, "\x1b[c\x1b[?2026$p\n界 play")
	screen.ClickText(t, "play")
	screen.Close()
	input, err := io.ReadAll(screen)
	require.NoError(t, err)
	assert.Equal(t, "\x1b[?2026;2$y\x1b[<0;4;2M\x1b[<0;4;2m", string(input))
}
