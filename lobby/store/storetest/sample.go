package storetest

import (
	"compress/gzip"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// UnpackSample decompresses the gzipped database sampleFile to path.
func UnpackSample(t testing.TB, sampleFile, path string) {
	t.Helper()
	file, err := os.Open(sampleFile)
	require.NoError(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	require.NoError(t, err)
	data, err := io.ReadAll(reader)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	require.NoError(t, err)
}
