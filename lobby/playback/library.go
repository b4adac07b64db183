// Package playback lists and opens stored replays for a session, and maintains them in the background: it deletes the
// oldest, and removes the names of deleted profiles.
package playback

import (
	"context"
	"errors"
	"log/slog"

	"infection/game/rules"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/internal/persist"
	"infection/lobby/store"
)

// ErrNoReplay is returned for a replay that does not exist, and for one that the session may not watch.
var ErrNoReplay = errors.New("there is no such replay, or it is not yours to watch")

// Config holds the dependencies of a Library and a Maintainer.
type Config struct {
	Database *persist.Database
	Rules    *rules.Rules // the server's rules, reused by replays that were recorded with equal rules
	Log      *slog.Logger
	MaxBytes int64 // limit on the total size of all replays; 0 is no limit
}

// Library lists and opens the replays that one session may watch: its own, those of public rooms, and for an admin
// all. It is safe for concurrent use.
type Library struct {
	config  *Config
	session *account.Session
}

// NewLibrary returns the Library of session.
func NewLibrary(config *Config, session *account.Session) *Library {
	return &Library{config: config, session: session}
}

// ListReplays returns up to limit replays, newest first.
func (l *Library) ListReplays(ctx context.Context, limit int) ([]store.Replay, error) {
	db := l.config.Database
	replays, err := db.Store.Replays.ListReplays(ctx, l.buildViewer(), limit)
	return replays, db.ToUserError(err)
}

// ReadStorageUsage returns the size of all stored replays, and the size above which the oldest are deleted; 0 is no
// limit.
func (l *Library) ReadStorageUsage(ctx context.Context) (usedBytes, maxBytes int64, err error) {
	db := l.config.Database
	usedBytes, err = db.Store.Replays.ReadTotalBytes(ctx)
	return usedBytes, l.config.MaxBytes, db.ToUserError(err)
}

// OpenReplay opens the replay with id, in any spelling that keys.NormaliseCode accepts. The context covers only the
// lookup; the Reader works until the session is dropped.
func (l *Library) OpenReplay(ctx context.Context, id string) (*Reader, error) {
	db := l.config.Database
	metadata, err := db.Store.Replays.FindReplay(ctx, l.buildViewer(), keys.NormaliseCode(id))
	if err != nil {
		return nil, toUserError(db, err)
	}
	redactedNames, err := db.Store.Replays.ListRedactedNames(ctx, metadata.ID)
	if err != nil {
		return nil, db.ToUserError(err)
	}
	reader := newReader(l.session.Context(), l.config, metadata, redactedNames)
	if _, err := reader.ReadSnapshot(0); err != nil {
		return nil, err
	}
	return reader, nil
}

func (l *Library) buildViewer() store.Viewer {
	return store.Viewer{Profile: l.session.User().ID, Admin: l.session.IsAdmin()}
}

// toUserError is db.ToUserError with ErrNoReplay in place of store.ErrNotFound.
func toUserError(db *persist.Database, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return ErrNoReplay
	}
	return db.ToUserError(err)
}
