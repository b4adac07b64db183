package store

import (
	"context"
	"crypto/rand"
	"errors"
)

const secretBytes = 32

// SecretStore stores the host key and the random secrets that all nodes share.
type SecretStore struct{ db *database }

// LoadHostKey returns the server's private SSH host key, or nil if none is stored.
func (s *SecretStore) LoadHostKey(ctx context.Context) (key []byte, err error) {
	err = s.db.newReadConn(ctx).queryRow(`SELECT value FROM secrets WHERE name = 'host_key'`).Scan(&key)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return key, err
}

// SaveHostKeyIfAbsent stores key unless one is already stored, and returns the stored key.
func (s *SecretStore) SaveHostKeyIfAbsent(ctx context.Context, key []byte) ([]byte, error) {
	return s.saveSecretIfAbsent(ctx, "host_key", key)
}

// LoadOrCreateClusterSecret returns the 32-byte secret with which nodes authenticate each other, generating it on first
// use.
func (s *SecretStore) LoadOrCreateClusterSecret(ctx context.Context) ([]byte, error) {
	return s.loadOrCreateRandomSecret(ctx, "cluster")
}

// LoadOrCreateHashKey returns the 32-byte key of address hashes, generating it on first use. It also identifies this
// database.
func (s *SecretStore) LoadOrCreateHashKey(ctx context.Context) ([]byte, error) {
	return s.loadOrCreateRandomSecret(ctx, "hash_key")
}

func (s *SecretStore) loadOrCreateRandomSecret(ctx context.Context, name string) ([]byte, error) {
	secret := make([]byte, secretBytes)
	rand.Read(secret)
	return s.saveSecretIfAbsent(ctx, name, secret)
}

func (s *SecretStore) saveSecretIfAbsent(ctx context.Context, name string, candidate []byte) ([]byte, error) {
	return runWriteWithResult(ctx, s.db, func(c conn) (stored []byte, err error) {
		err = c.queryRow(`INSERT INTO secrets (name, value) VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET value = secrets.value RETURNING value`, name, candidate).Scan(&stored)
		return stored, err
	})
}
