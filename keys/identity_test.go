package keys

import (
	"crypto/ed25519"
	"crypto/rand"
	"net/netip"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCertificateIdentityUsesKeyFingerprint(t *testing.T) {
	ada := newTestUser(t, 1)
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(ada.keyLine))
	require.NoError(t, err)
	authority, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	require.NoError(t, err)
	certificate := &ssh.Certificate{Key: key, CertType: ssh.UserCert, ValidPrincipals: []string{"ada"}}
	require.NoError(t, certificate.SignCert(rand.Reader, authority))
	assert.Equal(t, ada.id.Fingerprint, NewIdentity(certificate, "ada", netip.Addr{}).Fingerprint, "fingerprint")
}
