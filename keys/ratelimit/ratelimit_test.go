package ratelimit

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestBucketIsSharedByAnAddressGroup(t *testing.T) {
	limiter := NewPerAddress(time.Hour, 2)
	limiter.ConsumeToken(netip.MustParseAddr("2001:db8::1"))
	require.False(t, limiter.IsExhausted(netip.MustParseAddr("2001:db8::3")))
	limiter.ConsumeToken(netip.MustParseAddr("2001:db8::2"))
	require.True(t, limiter.IsExhausted(netip.MustParseAddr("2001:db8::3")))
	require.False(t, limiter.IsExhausted(netip.MustParseAddr("2001:db8:0:1::1")))
}

func TestNegativeBalanceRefillsBeforeBucketIsPruned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewPerAddress(time.Second, 1)
		addr := netip.MustParseAddr("192.0.2.1")
		for range 3 {
			limiter.ConsumeToken(addr)
		}
		time.Sleep(2 * time.Second)
		limiter.PruneFullBuckets()
		require.True(t, limiter.IsExhausted(addr))

		time.Sleep(time.Second)
		require.False(t, limiter.IsExhausted(addr))
		limiter.PruneFullBuckets()
		require.Zero(t, limiter.Len())
	})
}

func TestZeroBurstDisablesTheLimit(t *testing.T) {
	limiter := NewPerAddress(time.Hour, 0)
	addr := netip.MustParseAddr("192.0.2.1")
	limiter.ConsumeToken(addr)
	require.False(t, limiter.IsExhausted(addr))
	require.Zero(t, limiter.Len())
}
