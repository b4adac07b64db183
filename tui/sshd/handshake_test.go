package sshd

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/keys"
	"infection/tui/sshd/sshtest"
)

// connectWithHostKeyPrompt connects a client that calls answerPrompt at the point where OpenSSH asks to confirm the
// host key.
func (s *testServer) connectWithHostKeyPrompt(answerPrompt func()) (sshtest.Client, error) {
	config := sshtest.NewConfig("ann")
	var once sync.Once
	config.HostKeyCallback = func(string, net.Addr, ssh.PublicKey) error {
		once.Do(answerPrompt)
		return nil
	}
	return sshtest.NewClient(s.tb, s.dialTCP(clientIP), config)
}

func TestLoginTimeoutAppliesAtHostKeyPromptDespiteSilentConnections(t *testing.T) {
	server := startTestServer(t, Limits{MaxPerAddress: 16})
	client, err := server.connectWithHostKeyPrompt(func() {
		var silentConn net.Conn
		for range 40 {
			silentConn = server.dialTCP(clientIP)
			_, err := silentConn.Read(make([]byte, 1))
			assert.NoError(t, err)
		}
		server.advanceClockBy(handshakeTimeoutSeconds)
		readUntilClosed(silentConn)
		server.advanceClockBy(loginTimeoutSeconds - handshakeTimeoutSeconds - 1)
	})
	require.NoError(t, err)
	result := client.RunCommand(t, "id")
	assert.Zero(t, result.ExitStatus, result.Stderr)
	client.Close()
	server.waitForNoClients()

	_, err = server.connectWithHostKeyPrompt(func() { server.advanceClockBy(loginTimeoutSeconds) })
	assert.Error(t, err, "a handshake exceeded loginTimeoutSeconds")
}

// securityKey is an ssh.Signer that emulates a FIDO authenticator (OpenSSH's PROTOCOL.u2f).
type securityKey struct {
	private   ed25519.PrivateKey
	public    ssh.PublicKey
	isTouched bool
}

const securityKeyApplication = "ssh:"

func newSecurityKey(t *testing.T, isTouched bool) securityKey {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	wireKey := struct{ Type, Key, Application string }{ssh.KeyAlgoSKED25519, string(public), securityKeyApplication}
	key, err := ssh.ParsePublicKey(ssh.Marshal(wireKey))
	require.NoError(t, err)
	return securityKey{private, key, isTouched}
}

func (k securityKey) PublicKey() ssh.PublicKey { return k.public }

func (k securityKey) Sign(_ io.Reader, data []byte) (*ssh.Signature, error) {
	flagsAndCounter := []byte{0, 0, 0, 0, 1}
	if k.isTouched {
		flagsAndCounter[0] = 1
	}
	applicationHash, dataHash := sha256.Sum256([]byte(securityKeyApplication)), sha256.Sum256(data)
	blob := ed25519.Sign(k.private, slices.Concat(applicationHash[:], flagsAndCounter, dataHash[:]))
	return &ssh.Signature{Format: ssh.KeyAlgoSKED25519, Blob: blob, Rest: flagsAndCounter}, nil
}

// wrapInNoTouchCertificate returns key with a certificate, from a random authority, that has noTouchRequired.
func wrapInNoTouchCertificate(t *testing.T, key ssh.Signer) ssh.Signer {
	certificate := &ssh.Certificate{
		Key: key.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"ann"}, ValidBefore: ssh.CertTimeInfinity,
	}
	certificate.Extensions = map[string]string{noTouchRequired: ""}
	require.NoError(t, certificate.SignCert(rand.Reader, sshtest.NewKey(t)))
	signer, err := ssh.NewCertSigner(certificate, key)
	require.NoError(t, err)
	return signer
}

func TestSecurityKeyTouchIsRequiredOnlyForAdminsWithoutOption(t *testing.T) {
	server := startTestServer(t, Limits{})
	playerKey, waivedKey := newSecurityKey(t, false), newSecurityKey(t, false)
	untouchedKey, touchedKey := newSecurityKey(t, false), newSecurityKey(t, true)
	writeAdmins := func(parts ...[]byte) {
		require.NoError(t, os.WriteFile(server.adminsFile, slices.Concat(parts...), 0o600))
	}
	isAdmin := func(identity keys.Identity) bool { return server.options.Admins.Has(identity, time.Now()) }
	writeAdmins([]byte("no-touch-required "), ssh.MarshalAuthorizedKey(waivedKey.public),
		ssh.MarshalAuthorizedKey(untouchedKey.public), ssh.MarshalAuthorizedKey(touchedKey.public))

	identities := map[string]keys.Identity{}
	for name, testCase := range map[string]struct {
		key             ssh.Signer
		expectedIsAdmin bool
	}{
		"player":                     {playerKey, false},
		"waived":                     {waivedKey, true},
		"touched":                    {touchedKey, true},
		"untouched with certificate": {wrapInNoTouchCertificate(t, untouchedKey), false},
	} {
		client := server.authenticateConn(server.dialTCP(clientIP), "ann", testCase.key)
		identities[name] = sshtest.RunJSON[keys.Identity](t, client, "id")
		assert.False(t, identities[name].IsGuest(), name)
		assert.Equal(t, testCase.expectedIsAdmin, isAdmin(identities[name]), name)
	}

	_, err := sshtest.NewClient(t, server.dialTCP(clientIP), sshtest.NewConfig("ann", untouchedKey))
	assert.Error(t, err, "untouched admin key")
	sshtest.WaitUntil(t, "the log names the option", func() bool {
		return strings.Contains(server.log.String(), noTouchRequired)
	})

	writeAdmins(ssh.MarshalAuthorizedKey(playerKey.public))
	assert.False(t, isAdmin(identities["player"]), "a line without the option must not promote an untouched connection")
}
