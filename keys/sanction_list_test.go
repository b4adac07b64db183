package keys

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type memorySanctionStore struct {
	sanctions []Sanction
	err       error
}

func (m *memorySanctionStore) ListSanctions(context.Context) ([]Sanction, error) {
	return m.sanctions, m.err
}

func (m *memorySanctionStore) PutSanction(_ context.Context, s Sanction) error {
	if m.err == nil {
		m.sanctions = append(m.sanctions, s)
	}
	return m.err
}

func (m *memorySanctionStore) DeleteSanction(_ context.Context, kind SanctionKind, target string) (bool, error) {
	previousCount := len(m.sanctions)
	m.sanctions = slices.DeleteFunc(m.sanctions, func(s Sanction) bool {
		return m.err == nil && s.Kind == kind && s.Target == target
	})
	return len(m.sanctions) < previousCount, m.err
}

func newGuestIdentity(addr string) Identity {
	return NewIdentity(nil, "guest", netip.MustParseAddr(addr))
}

func TestParseTargetNormalisesOrRejectsInput(t *testing.T) {
	fingerprint := newTestUser(t, 1).id.Fingerprint
	for text, expected := range map[string]string{
		fingerprint:         fingerprint,
		fingerprint[:20]:    "",
		"Ada":               "",
		"":                  "",
		"\t192.0.2.7\r\n":   "192.0.2.7/32",
		"192.0.2.7/32":      "192.0.2.7/32",
		"::ffff:192.0.2.7":  "192.0.2.7/32",
		"192.0.2.0/24":      "",
		"2001:DB8:1:2:3::4": "2001:db8:1:2::/64",
		"2001:db8:1:2::/64": "2001:db8:1:2::/64",
		"2001:db8::/48":     "",
		"fe80::1%eth0":      "fe80::/64",
	} {
		actual, err := ParseTarget(text)
		assert.Equal(t, expected, actual, text)
		assert.Equal(t, expected == "", errors.Is(err, ErrInvalidTarget), text)
	}
	assert.Equal(t, netip.Prefix{}, ComputeAddrGroup(netip.Addr{}), "no address")
}

func TestSanctionListAddsMatchesExpiresAndRemovesSanctions(t *testing.T) {
	ctx := t.Context()
	store := &memorySanctionStore{}
	mutedID := newTestUser(t, 1).id
	list, err := LoadSanctions(ctx, store)
	require.NoError(t, err)
	otherNode, err := LoadSanctions(ctx, store)
	require.NoError(t, err)
	expiresAt := getFixedTime().Add(time.Hour)
	require.NoError(t, list.Add(ctx, Sanction{
		Kind: Mute, Target: mutedID.Fingerprint, Reason: "spam\x1b\n", CreatedAt: getFixedTime(),
		ExpiresAt: expiresAt,
	}))
	require.NoError(t, list.Add(ctx, Sanction{Kind: Ban, Target: "2001:db8::1"}))
	require.NoError(t, otherNode.Reload(ctx))
	findNotice := func(kind SanctionKind, id Identity, now time.Time) string {
		if s, ok := otherNode.FindActive(kind, id, now); ok {
			return s.FormatNotice()
		}
		return ""
	}
	assert.Equal(t, "You are muted until 2030-01-07 13:00 UTC: spam",
		findNotice(Mute, mutedID, expiresAt.Add(-time.Second)), "muted")
	assert.Empty(t, findNotice(Mute, mutedID, expiresAt), "expired")
	assert.Empty(t, findNotice(Ban, mutedID, getFixedTime()), "another kind")
	assert.Equal(t, "You are banned from this server.",
		findNotice(Ban, newGuestIdentity("2001:db8::ffff"), expiresAt.AddDate(50, 0, 0)), "same /64")
	assert.Empty(t, findNotice(Ban, newGuestIdentity("2001:db8:0:1::1"), getFixedTime()), "next /64")
	assert.Empty(t, findNotice(Ban, Identity{}, getFixedTime()), "zero Identity")
	assert.Equal(t, Mute, list.ListActive(getFixedTime())[0].Kind, "newest")
	assert.Len(t, list.ListActive(expiresAt), 1, "active at expiresAt")

	store.err = errors.New("store unavailable")
	assert.ErrorIs(t, list.Reload(ctx), store.err, "reload")
	assert.ErrorIs(t, list.Add(ctx, Sanction{Kind: Ban, Target: "192.0.2.1"}), store.err, "add")
	assert.Len(t, list.ListActive(getFixedTime()), 2, "after store errors")

	store.err = nil
	for _, expected := range []bool{true, false} {
		removed, err := list.Remove(ctx, Ban, "2001:db8::2")
		require.NoError(t, err)
		assert.Equal(t, expected, removed, "result of Remove")
	}
	assert.Empty(t, list.ListActive(expiresAt), "after Remove")
}
