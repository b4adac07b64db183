package logtest_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/keys/logtest"
)

func TestBufferKeepsConcurrentRecords(t *testing.T) {
	const writerCount = 20
	var buffer logtest.Buffer
	require.Empty(t, buffer.String())
	var writers sync.WaitGroup
	for range writerCount {
		writers.Go(func() { buffer.NewLogger().Info("started") })
	}
	writers.Wait()
	assert.Equal(t, writerCount, strings.Count(buffer.String(), "msg=started\n"))
}
