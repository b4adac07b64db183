package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// IsPostgres reports whether Open treats pathOrURL as a PostgreSQL URL.
func IsPostgres(pathOrURL string) bool {
	return strings.HasPrefix(pathOrURL, "postgres://") || strings.HasPrefix(pathOrURL, "postgresql://")
}

// Open opens the PostgreSQL URL or SQLite file pathOrURL, creating the file if necessary, and applies pending
// migrations.
func Open(ctx context.Context, pathOrURL string) (*Store, error) {
	var db *database
	var err error
	if IsPostgres(pathOrURL) {
		db, err = openPostgres(pathOrURL)
	} else {
		db, err = openSQLite(ctx, pathOrURL)
	}
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if err := db.applyMigrations(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the database: %w", err), db.pools.Load().close())
	}
	return newStore(db), nil
}

func newStore(db *database) *Store {
	replays := &ReplayStore{db: db}
	return &Store{
		Profiles:     &ProfileStore{db: db, replays: replays},
		ProfileKeys:  &ProfileKeyStore{db: db},
		Shop:         &ShopStore{db: db},
		Results:      &ResultStore{db: db},
		Leaderboards: &LeaderboardStore{db: db},
		Rooms:        &RoomStore{db: db},
		Leases:       &LeaseStore{db: db},
		Nodes:        &NodeStore{db: db},
		Replays:      replays,
		Moderation:   &ModerationStore{db: db},
		Secrets:      &SecretStore{db: db},

		db: db,
	}
}

// Ping returns an error if the database does not respond to a query.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.db.readClockMs(s.db.newReadConn(ctx))
	return err
}

// Close closes the database, after the running queries have finished.
func (s *Store) Close() error { return s.db.pools.Load().close() }

// InterceptWrites routes each write transaction through intercept, for fault injection. Call it before any other
// method.
func (s *Store) InterceptWrites(intercept func(write func() error) error) {
	s.db.interceptWrite = intercept
}
