package loadtest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"os"

	"golang.org/x/crypto/ssh"
)

// identity is a client's SSH user name and private key.
type identity struct {
	name string
	key  ssh.Signer
}

// deriveIdentity returns the identity of the client at clientIndex. It is deterministic, so that `infection simulate`
// can hold a seat for a client of `infection load`.
func deriveIdentity(seed uint64, clientIndex int) identity {
	keySeed := sha256.Sum256(fmt.Appendf(nil, "infection load %d %d", seed, clientIndex))
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(keySeed[:]))
	if err != nil {
		panic(err) // unreachable: the call fails only for an unsupported key type
	}
	return identity{fmt.Sprintf("p%d-%d", seed%1000, clientIndex), key}
}

// loadAdminIdentity returns the user "admin" with the private key in the file at keyPath.
func loadAdminIdentity(keyPath string) (identity, error) {
	keyPEM, err := os.ReadFile(keyPath)
	if err != nil {
		return identity{}, err
	}
	key, err := ssh.ParsePrivateKey(keyPEM)
	if err != nil {
		return identity{}, fmt.Errorf("%s: --admin-key must be a private key without a passphrase: %w", keyPath, err)
	}
	return identity{"admin", key}, nil
}
