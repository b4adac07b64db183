package schematest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// failureRecorder collects the failures that a helper reports.
type failureRecorder struct {
	testing.TB
	failures strings.Builder
}

func (r *failureRecorder) Errorf(format string, args ...any) {
	fmt.Fprintf(&r.failures, format, args...)
}
func (r *failureRecorder) Fatalf(format string, args ...any) { r.Errorf(format, args...) }

func (r *failureRecorder) assertFailureContains(text string) {
	r.Helper()
	assert.Contains(r.TB, r.failures.String(), text)
}

type sample struct {
	Resources []uint16 `cbor:"Wallet"`
	Untagged  bool
}

func TestListPathsUsesTagsAndReportsUntaggedFields(t *testing.T) {
	recorder := &failureRecorder{TB: t}
	paths := ListPaths[sample](recorder, Format{TagKeys: []string{"cbor"}}, "root")
	assert.Equal(t, []string{"root.Wallet[] int"}, paths)
	recorder.assertFailureContains("sample.Untagged")
}

func TestAssertPathsPinnedReportsRemovedNameEvenWhenAppending(t *testing.T) {
	t.Setenv(appendEnvVar, "1")
	goldenFile := filepath.Join(t.TempDir(), "names.txt")
	require.NoError(t, os.WriteFile(goldenFile, []byte("root.Wallet int\r\n"), 0o600))
	recorder := &failureRecorder{TB: t}
	AssertPathsPinned(recorder, goldenFile, []string{"root.Resources int"})
	recorder.assertFailureContains("root.Wallet int")
}

func TestDecodeStrictlyReportsUnknownKey(t *testing.T) {
	recorder := &failureRecorder{TB: t}
	DecodeStrictly(recorder, []byte("\xa1\x61x\x00"), new(sample))
	recorder.assertFailureContains("unknown field")
}
