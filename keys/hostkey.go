package keys

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/crypto/ssh"
)

// HostKey is the SSH key with which the server authenticates itself to clients.
type HostKey struct {
	Signer ssh.Signer
	PEM    []byte // the private key, in OpenSSH format
	IsNew  bool   // the store had no key, so this is the first start on that database
}

// HostKeyStore persists the host key in the database, so that all nodes and backups share it.
type HostKeyStore interface {
	// LoadHostKey returns the stored key, or nil if there is none.
	LoadHostKey(ctx context.Context) ([]byte, error)
	// SaveHostKeyIfAbsent stores key unless one is already stored, and returns the stored key.
	SaveHostKeyIfAbsent(ctx context.Context, key []byte) ([]byte, error)
}

// LoadOrCreateHostKey returns the server's host key. The key in store takes precedence, so that all nodes of a cluster,
// and a server restored from a backup, present the same key. If store has none, the key in the file at path is saved to
// it; that file is created if it does not exist.
func LoadOrCreateHostKey(ctx context.Context, path string, store HostKeyStore) (HostKey, error) {
	keyPEM, err := store.LoadHostKey(ctx)
	if err != nil {
		return HostKey{}, fmt.Errorf("read the host key: %w", err)
	}
	isNew := keyPEM == nil
	if isNew {
		fileKey, err := LoadOrCreateHostKeyFile(path)
		if err != nil {
			return HostKey{}, err
		}
		keyPEM, err = store.SaveHostKeyIfAbsent(ctx, fileKey.PEM)
		if err != nil {
			return HostKey{}, fmt.Errorf("store the host key: %w", err)
		}
	}
	hostKey, err := parseHostKey(keyPEM, "in the database")
	hostKey.IsNew = isNew
	return hostKey, err
}

// LoadOrCreateHostKeyFile reads the host key at path, generating an ed25519 key there if the file does not exist. A
// corrupt file is an error and is not overwritten: a new key would trigger every client's host key warning.
func LoadOrCreateHostKeyFile(path string) (HostKey, error) {
	keyPEM, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		keyPEM, err = createHostKeyFile(path)
	}
	if err != nil {
		return HostKey{}, fmt.Errorf("host key: %w", err)
	}
	return parseHostKey(keyPEM, path)
}

func parseHostKey(keyPEM []byte, source string) (HostKey, error) {
	signer, err := ssh.ParsePrivateKey(keyPEM)
	if err != nil {
		return HostKey{}, fmt.Errorf("the host key %s cannot be used: %w", source, err)
	}
	return HostKey{Signer: signer, PEM: keyPEM}, nil
}

// createHostKeyFile generates an ed25519 key and returns its PEM encoding. It writes path atomically, by renaming a
// temporary file, so that a crash never leaves a partial key.
func createHostKeyFile(path string) ([]byte, error) {
	_, privateKey, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(privateKey, "infection host key")
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".host-key-*") // CreateTemp sets mode 0600, as a private key requires
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	keyPEM := pem.EncodeToMemory(block)
	_, err = file.Write(keyPEM)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	return keyPEM, os.Rename(file.Name(), path)
}
