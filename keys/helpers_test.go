package keys

import (
	"bytes"
	"crypto/ed25519"
	"net/netip"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/stretchr/testify/require"
)

// getFixedTime returns the fixed time that tests pass as now.
func getFixedTime() time.Time { return time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC) }

// testUser is a key generated from a seed: its authorized_keys line, and the Identity of a connection that uses it.
type testUser struct {
	keyLine string
	id      Identity
}

func newTestUser(t testing.TB, seed byte) testUser {
	t.Helper()
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)).Public())
	require.NoError(t, err)
	return testUser{
		strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))),
		NewIdentity(key, "user", netip.MustParseAddr("192.0.2.7")),
	}
}
