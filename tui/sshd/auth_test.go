package sshd

import (
	"crypto/ed25519"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/keys"
	"infection/tui/sshd/sshtest"
)

// mismatchedSigner offers one public key, and signs with an unrelated function.
type mismatchedSigner struct {
	offeredKey ssh.PublicKey
	sign       func(io.Reader, []byte) (*ssh.Signature, error)
}

func (s mismatchedSigner) PublicKey() ssh.PublicKey { return s.offeredKey }

func (s mismatchedSigner) Sign(random io.Reader, data []byte) (*ssh.Signature, error) {
	return s.sign(random, data)
}

// newInvalidSignatureSigner returns a signer that offers key, and then sends a signature of an unknown format. The
// server rejects it without disconnecting, so the client tries its next method.
func newInvalidSignatureSigner(key ssh.PublicKey) ssh.Signer {
	return mismatchedSigner{key, func(io.Reader, []byte) (*ssh.Signature, error) {
		return &ssh.Signature{Format: "no-such-format", Blob: make([]byte, ed25519.SignatureSize)}, nil
	}}
}

// unsupportedKey is a public key of a type that the server does not implement.
type unsupportedKey struct{ ssh.PublicKey }

func (unsupportedKey) Type() string      { return "ssh-xmss@openssh.com" }
func (k unsupportedKey) Marshal() []byte { return ssh.Marshal(struct{ Type string }{k.Type()}) }

func TestIdentityUsesOnlyKeyThatSigned(t *testing.T) {
	server := startTestServer(t, Limits{})
	playerKey, adminKey := sshtest.NewKey(t), server.adminKey
	unsignedAdminKey := newInvalidSignatureSigner(adminKey.PublicKey())
	var agentKeys []ssh.Signer
	for range 20 {
		agentKeys = append(agentKeys, sshtest.NewKey(t))
	}
	for _, testCase := range []struct {
		name, user  string
		offeredKeys []ssh.Signer
		expectedKey ssh.Signer // the key expected to authenticate; nil for a guest
	}{
		{"no key", "ann", nil, nil},
		{"player key", "ann", []ssh.Signer{playerKey}, playerKey},
		{"unsupported key type", "ann", []ssh.Signer{newInvalidSignatureSigner(unsupportedKey{})}, nil},
		{"admin key with any user name", "ann", []ssh.Signer{adminKey}, adminKey},
		{"admin key after many others", adminUser, append(agentKeys, adminKey), adminKey},
		{"unsigned admin key", "ann", []ssh.Signer{unsignedAdminKey}, nil},
		{"unsigned admin key, then player key", "ann", []ssh.Signer{unsignedAdminKey, playerKey}, playerKey},
	} {
		expectedFingerprint := ""
		if testCase.expectedKey != nil {
			expectedFingerprint = ssh.FingerprintSHA256(testCase.expectedKey.PublicKey())
		}
		client := server.authenticateConn(server.dialTCP(clientIP), testCase.user, testCase.offeredKeys...)
		identity := sshtest.RunJSON[keys.Identity](t, client, "id")
		assert.Equal(t, expectedFingerprint, identity.Fingerprint, testCase.name)
		assert.Equal(t, testCase.user, identity.User, testCase.name)
		assert.Equal(t, clientIP, identity.Addr.String(), testCase.name)
	}
}

func TestAdminUserRejectsAllButAdminKeys(t *testing.T) {
	server := startTestServer(t, Limits{})
	playerKey := sshtest.NewKey(t)
	for name, offeredKeys := range map[string][]ssh.Signer{
		"guest":              nil,
		"player key":         {playerKey},
		"unsigned admin key": {newInvalidSignatureSigner(server.adminKey.PublicKey())},
	} {
		var banner string
		config := sshtest.NewConfig(adminUser, offeredKeys...)
		config.BannerCallback = func(text string) error {
			banner += text
			return nil
		}
		_, err := sshtest.NewClient(t, server.dialTCP(clientIP), config)
		assert.Error(t, err, name)
		assert.Contains(t, banner, "only an admin's key", name)
	}
	forgedKey := mismatchedSigner{server.adminKey.PublicKey(), playerKey.Sign}
	_, err := sshtest.NewClient(t, server.dialTCP(clientIP), sshtest.NewConfig("ann", forgedKey))
	assert.Error(t, err, "forged signature")
}

func TestClientControlCharactersAreSanitised(t *testing.T) {
	const unsafeText = "a\x1b[2J\x07\r\n\u202e\xffb"
	server := startTestServer(t, Limits{})
	config := sshtest.NewConfig(unsafeText)
	config.ClientVersion = "SSH-2.0-\xff\u009b2J"
	client, err := sshtest.NewClient(t, server.dialTCP(clientIP), config)
	require.NoError(t, err)
	failure := client.RunCommand(t, "fail "+unsafeText)
	client.RunCommand(t, "panic "+unsafeText)
	for name, text := range map[string]string{
		"user name": sshtest.RunJSON[keys.Identity](t, client, "id").User,
		"stderr":    strings.TrimSuffix(failure.Stderr, "\n"),
		"log":       strings.TrimSuffix(server.log.String(), "\n"),
	} {
		assert.NotEmpty(t, text, name)
		for _, forbidden := range []string{"\x1b", "\x07", "\r", "\n", "\u202e", "\u009b", "\xff"} {
			assert.NotContains(t, text, forbidden, name)
		}
	}
}
