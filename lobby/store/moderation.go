package store

import (
	"context"
	"errors"
	"time"

	"infection/keys"
)

// ModerationStore stores bans, mutes and the audit log of admin actions.
type ModerationStore struct{ db *database }

// ListSanctions returns every stored ban and mute.
func (s *ModerationStore) ListSanctions(ctx context.Context) ([]keys.Sanction, error) {
	return queryList(s.db.newReadConn(ctx), func(sanction *keys.Sanction) []any {
		return []any{&sanction.Kind, &sanction.Target, &sanction.Name, &sanction.Reason,
			&sanction.Admin, &sanction.CreatedAt, &sanction.ExpiresAt}
	}, `SELECT kind, target, name, reason, admin, since_ms, until_ms FROM sanctions ORDER BY since_ms, target, kind`)
}

// PutSanction stores sanction, replacing any with the same Kind and Target. It also deletes the sanctions that had
// expired by sanction.CreatedAt.
func (s *ModerationStore) PutSanction(ctx context.Context, sanction keys.Sanction) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		err := c.execStatement(`DELETE FROM sanctions WHERE until_ms <> 0 AND until_ms <= $1`, sanction.CreatedAt)
		if err != nil {
			return err
		}
		return c.execStatement(
			`INSERT INTO sanctions (kind, target, name, reason, admin, since_ms, until_ms) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (kind, target) DO UPDATE SET name = $3, reason = $4, admin = $5, since_ms = $6, until_ms = $7`,
			sanction.Kind, sanction.Target, sanction.Name, sanction.Reason,
			sanction.Admin, sanction.CreatedAt, sanction.ExpiresAt)
	})
}

// DeleteSanction deletes the sanction with kind and target, and reports whether it existed.
func (s *ModerationStore) DeleteSanction(ctx context.Context, kind keys.SanctionKind, target string) (bool, error) {
	err := s.db.runWriteTransaction(ctx, func(c conn) error {
		return c.execRequiringRow(ErrNotFound, `DELETE FROM sanctions WHERE kind = $1 AND target = $2`, kind, target)
	})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// AdminAction is an entry of the audit log.
type AdminAction struct {
	Time   time.Time `json:"at"`
	Admin  string    `json:"admin"`
	Action string    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail"`
	Token  string    `json:"token,omitempty"` // an optional idempotency key; ListActions does not return it
}

// LogAction appends action to the audit log, unless an entry has the same non-empty Token.
func (s *ModerationStore) LogAction(ctx context.Context, action AdminAction) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		id, err := c.incrementCounter("action")
		if err != nil {
			return err
		}
		return c.execStatement(`INSERT INTO admin_actions (id, at_ms, admin, action, target, detail, token)
			VALUES ($1, $2, $3, $4, $5, $6, NULLIF($7, '')) ON CONFLICT (token) DO NOTHING`,
			id, action.Time, action.Admin, action.Action, action.Target, action.Detail, action.Token)
	})
}

// ListActions returns the newest entries of the audit log, at most limit, newest first.
func (s *ModerationStore) ListActions(ctx context.Context, limit int) ([]AdminAction, error) {
	getScanTargets := func(a *AdminAction) []any {
		return []any{&a.Time, &a.Admin, &a.Action, &a.Target, &a.Detail}
	}
	return queryList(s.db.newReadConn(ctx), getScanTargets,
		`SELECT at_ms, admin, action, target, detail FROM admin_actions ORDER BY id DESC LIMIT $1`, max(limit, 0))
}
