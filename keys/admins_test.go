package keys

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"infection/keys/logtest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func newTestAdmins(t testing.TB, content string) (*Admins, *logtest.Buffer) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "admins")
	log := &logtest.Buffer{}
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return NewAdmins(path, log.NewLogger()), log
}

func TestAdminsFileAcceptsCommonEncodingsAndLayouts(t *testing.T) {
	ada, bob, eve := newTestUser(t, 1), newTestUser(t, 2), newTestUser(t, 3)
	baseContent := ada.keyLine + " ada@home\n" + bob.keyLine + "\n"
	encodeUTF16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(baseContent, "\n", "\r\n"))
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"plain":            baseContent,
		"no-break spaces":  strings.ReplaceAll(baseContent, " ", "\u00a0"),
		"CRLF":             strings.ReplaceAll(baseContent, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(baseContent, "\n", "\r"),
		"BOM":              "\ufeff" + baseContent,
		"two BOMs":         "\ufeff" + ada.keyLine + "\n\ufeff" + bob.keyLine,
		"PowerShell":       encodeUTF16(unicode.LittleEndian),
		"UTF-16BE":         encodeUTF16(unicode.BigEndian),
		"no final newline": strings.TrimSpace(baseContent),
		"comments":         "# admins\n\n \t\n  # " + eve.keyLine + "\n\t" + ada.keyLine + " Ren\xe9  \n" + bob.keyLine,
		"options":          "restrict,pty " + ada.keyLine + "\nNo-Port-Forwarding,environment=\"A=b c\" " + bob.keyLine,
	} {
		admins, log := newTestAdmins(t, text)
		assert.True(t, admins.Has(ada.id, getFixedTime()), name)
		assert.True(t, admins.Has(bob.id, getFixedTime()), name)
		assert.False(t, admins.Has(eve.id, getFixedTime()), name)
		assert.False(t, admins.Has(Identity{User: "admin"}, getFixedTime()), name)
		assert.Empty(t, log.String(), name)
	}
}

func TestInvalidAdminsLineIsLoggedOnceAndValidLinesApply(t *testing.T) {
	ada, bob := newTestUser(t, 1), newTestUser(t, 2)
	for text, cause := range map[string]string{
		"-----BEGIN OPENSSH PRIVATE KEY-----\nSECRET\nSECRET\n-----END OPENSSH PRIVATE KEY-----": "private key",
		"-----BEGIN RSA PRIVATE KEY-----\nSECRET":                                                "private key",
		"---- BEGIN SSH2 PUBLIC KEY ----\nComment: \"x\"\nAAAA\n---- END SSH2 PUBLIC KEY ----":   "PuTTY's multi-line form",
		"PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\nSECRET\nPrivate-MAC: 00":          "PuTTY private key",
		"SECRET":               "not a public key",
		ada.keyLine[:40]:       "not a public key",
		ada.id.Fingerprint:     "not a public key",
		"bogus " + ada.keyLine: "bogus",
	} {
		admins, log := newTestAdmins(t, ada.keyLine+"\n"+text+"\n"+bob.keyLine)
		assert.Equal(t, 2, admins.CountKeys(), text)
		assert.Equal(t, 1, strings.Count(log.String(), "\n"), text)
		assert.Contains(t, log.String(), "line=2", text)
		assert.Contains(t, log.String(), cause, text)
		assert.NotContains(t, log.String(), "SECRET", text)
	}
}

func TestSecondKeyOnAdminsLineIsLoggedAndIgnored(t *testing.T) {
	ada, eve := newTestUser(t, 1), newTestUser(t, 3)
	for _, separator := range []string{" ", " ada@home"} {
		admins, log := newTestAdmins(t, ada.keyLine+separator+eve.keyLine+" eve@home\n")
		assert.True(t, admins.Has(ada.id, getFixedTime()), "first key")
		assert.False(t, admins.Has(eve.id, getFixedTime()), "second key")
		assert.Contains(t, log.String(), "two keys", log.String())
	}
}

func TestAdminKeyOptionsAreEnforcedOrRejected(t *testing.T) {
	ada := newTestUser(t, 1) // ada's Identity has the address 192.0.2.7
	const allowed, denied, logged = "allowed", "denied", "logged"
	for options, expected := range map[string]string{
		`from="192.0.2.7"`:                              allowed,
		`from="::ffff:192.0.2.0/120"`:                   allowed,
		`FROM="198.51.100.1,192.0.2.0/24"`:              allowed,
		`from="192.0.?.*"`:                              allowed,
		`from="192.0.2.70"`:                             denied,
		`from="2001:db8:*"`:                             denied,
		`from="*,!192.0.2.7"`:                           denied,
		`from="!198.51.100.1"`:                          denied,
		`from="*,!*.example.com"`:                       logged,
		`from=""`:                                       logged,
		`from="198.51.100.1",from="*"`:                  logged,
		`expiry-time="20300107120001Z"`:                 allowed,
		`expiry-time="20310101"`:                        allowed,
		`expiry-time="203001071200Z"`:                   denied,
		`expiry-time="20200101",expiry-time="20400101"`: denied,
		`expiry-time="soon"`:                            logged,
		`expiry-time="00010101Z"`:                       logged,
		`cert-authority`:                                logged,
		`command="uptime"`:                              logged,
		`verify-required`:                               logged,
	} {
		admins, log := newTestAdmins(t, options+" "+ada.keyLine)
		assert.Equal(t, expected == allowed, admins.Has(ada.id, getFixedTime()), options)
		assert.Equal(t, expected == logged, log.String() != "", options)
	}
	admins, log := newTestAdmins(t, "restrict "+ada.keyLine)
	assert.True(t, admins.Has(ada.id, getFixedTime()), "restrict is allowed and logged")
	assert.Contains(t, log.String(), "admin screen", "restrict is allowed and logged")
	admins, _ = newTestAdmins(t, `from="*" `+ada.keyLine)
	assert.False(t, admins.Has(Identity{Fingerprint: ada.id.Fingerprint}, getFixedTime()), "no address")
}

func TestAdminsFileChangeAppliesToNextCheck(t *testing.T) {
	ada, bob := newTestUser(t, 1), newTestUser(t, 2)
	admins, log := newTestAdmins(t, ada.keyLine)
	info, err := os.Stat(admins.path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(admins.path, []byte(bob.keyLine), 0o600))
	require.NoError(t, os.Chtimes(admins.path, time.Time{}, info.ModTime()))
	assert.False(t, admins.Has(ada.id, getFixedTime()), "replaced")
	assert.True(t, admins.Has(bob.id, getFixedTime()), "added")

	require.NoError(t, os.Remove(admins.path))
	assert.False(t, admins.Has(bob.id, getFixedTime()), "no file")
	assert.Empty(t, log.String(), "log")

	require.NoError(t, os.WriteFile(admins.path, []byte(bob.keyLine+strings.Repeat("\n", maxAdminsFileBytes)), 0o600))
	assert.False(t, admins.Has(bob.id, getFixedTime()), "too large")
	assert.Equal(t, 0, admins.CountKeys(), "key count")
	assert.Equal(t, 1, strings.Count(log.String(), "exceeds the limit"), "log message count")
}

func TestAdminsReadErrorKeepsPreviousKeys(t *testing.T) {
	ada, bob := newTestUser(t, 1), newTestUser(t, 2)
	admins, log := newTestAdmins(t, ada.keyLine)
	require.NoError(t, os.Remove(admins.path))
	require.NoError(t, os.Mkdir(admins.path, 0o700))
	assert.True(t, admins.Has(ada.id, getFixedTime()), "unreadable")
	assert.Equal(t, 1, admins.CountKeys(), "key count")
	assert.Equal(t, 1, strings.Count(log.String(), "cannot be read"), "log message count")

	require.NoError(t, os.Remove(admins.path))
	require.NoError(t, os.WriteFile(admins.path, []byte(bob.keyLine), 0o600))
	assert.False(t, admins.Has(ada.id, getFixedTime()), "readable again")
}

func TestHasUpdatesCacheThatHasCachedReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ada, bob := newTestUser(t, 1), newTestUser(t, 2)
		admins, _ := newTestAdmins(t, ada.keyLine)
		require.NoError(t, os.WriteFile(admins.path, []byte(bob.keyLine), 0o600))
		assert.True(t, admins.HasCached(ada.id, getFixedTime()))
		synctest.Wait()
		assert.False(t, admins.HasCached(bob.id, getFixedTime()), "a fresh cache must not be reloaded")

		assert.True(t, admins.Has(bob.id, getFixedTime()))
		assert.False(t, admins.HasCached(ada.id, getFixedTime()))
		assert.True(t, admins.HasCached(bob.id, getFixedTime()))
		assert.False(t, admins.HasCached(Identity{User: "admin"}, getFixedTime()), "guest")
	})
}

func TestHasCachedReloadsExpiredCacheInBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ada, bob := newTestUser(t, 1), newTestUser(t, 2)
		admins, _ := newTestAdmins(t, ada.keyLine)
		for _, line := range []string{bob.keyLine, ada.keyLine} {
			require.NoError(t, os.WriteFile(admins.path, []byte(line), 0o600))
			time.Sleep(maxAdminsCacheAge)
			assert.Equal(t, line != ada.keyLine, admins.HasCached(ada.id, getFixedTime()), "before the reload")
			synctest.Wait()
			assert.Equal(t, line == ada.keyLine, admins.HasCached(ada.id, getFixedTime()), "after the reload")
		}
	})
}

func TestHasCachedDoesNotWaitForReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ada := newTestUser(t, 1)
		admins, _ := newTestAdmins(t, ada.keyLine)
		time.Sleep(maxAdminsCacheAge)
		admins.reloadMu.Lock() // holding the lock simulates a blocked read of the admins file
		defer admins.reloadMu.Unlock()
		assert.True(t, admins.HasCached(ada.id, getFixedTime()), "the call that starts a reload")
		assert.True(t, admins.HasCached(ada.id, getFixedTime()), "a call during that reload")
	})
}

func TestHasCachedAppliesExpiryTime(t *testing.T) {
	ada := newTestUser(t, 1)
	admins, _ := newTestAdmins(t, `expiry-time="20300107120001Z" `+ada.keyLine)
	assert.True(t, admins.HasCached(ada.id, getFixedTime()))
	assert.False(t, admins.HasCached(ada.id, getFixedTime().Add(time.Second)))
}

func FuzzAdminsFile(f *testing.F) {
	ada, bob := newTestUser(f, 1), newTestUser(f, 2)
	for _, seed := range []string{
		"", `from="[,!*" ` + bob.keyLine, "-----BEGIN", "\xff\xfe", `"\`, `expiry-time=Z ` + bob.keyLine,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		grants, lineProblems := parseAdminsFile([]byte("#\n" + text + "\n" + ada.keyLine))
		assert.Greater(t, len(grants[ada.id.Fingerprint]), 0, "grants of the valid line")
		for _, p := range lineProblems {
			assert.Equal(t, p.cause, SanitiseText(p.cause, 1000), "cause")
		}
	})
}

func BenchmarkAdminsHas(b *testing.B) {
	ada := newTestUser(b, 1)
	admins, _ := newTestAdmins(b, ada.keyLine)
	for b.Loop() {
		admins.Has(ada.id, getFixedTime())
	}
}
