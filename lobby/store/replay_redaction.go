package store

import (
	"context"
	"errors"
	"slices"

	"infection/lobby/progress"
)

// DeletedName replaces the name of a deleted profile in replays. It is not a valid name, so no player has it.
const DeletedName = "(deleted)"

// Redaction describes a replay whose segments still contain the Names of deleted profiles.
type Redaction struct {
	ReplayID  string
	Names     []string
	HasPlayer bool // the result of hasRemainingPlayer; if false, the caller must delete the replay
}

// hasRemainingPlayer reports whether players contains a player with a profile or, if isPublic is set, a guest.
func hasRemainingPlayer(isPublic bool, players []ReplayPlayer) bool {
	return slices.ContainsFunc(players, func(p ReplayPlayer) bool {
		return p.Profile != 0 || isPublic && !p.Bot && p.Name != DeletedName
	})
}

// anonymiseProfileInReplays anonymises profile id in all its replays, and returns the IDs of those with no remaining
// player.
func (c conn) anonymiseProfileInReplays(id progress.ProfileID) (orphanedIDs []string, err error) {
	ids, err := queryList[string](c, getSingleScanTarget,
		`SELECT replay FROM replay_players WHERE profile = $1 ORDER BY ended_ms, replay`, id)
	if err != nil {
		return nil, err
	}
	for _, replayID := range ids {
		isOrphaned, err := c.anonymiseReplayPlayers(replayID, func(profile progress.ProfileID) bool { return profile == id })
		if err != nil {
			return nil, err
		}
		if isOrphaned {
			orphanedIDs = append(orphanedIDs, replayID)
		}
	}
	return orphanedIDs, nil
}

// anonymiseReplayPlayers replaces each player of replayID for whom isDeleted is true with DeletedName and no profile,
// and queues the old names for redaction. It reports whether the replay has no remaining player.
func (c conn) anonymiseReplayPlayers(
	replayID string, isDeleted func(progress.ProfileID) bool,
) (isOrphaned bool, err error) {
	var isPublic bool
	var players []ReplayPlayer
	err = c.queryRow(`UPDATE replays SET players = players WHERE id = $1 RETURNING public, players`,
		replayID).Scan(&isPublic, jsonColumn{&players})
	if errors.Is(err, ErrNotFound) { // the replay was deleted concurrently
		return false, nil
	}
	if err != nil {
		return false, err
	}
	for i, p := range players {
		if !isDeleted(p.Profile) {
			continue
		}
		err := c.execStatement(`INSERT INTO replay_redactions (replay, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
			replayID, p.Name)
		if err != nil {
			return false, err
		}
		players[i].Profile = 0
		players[i].Name = DeletedName
	}
	err = c.execStatement(`UPDATE replays SET players = $2 WHERE id = $1`, replayID, jsonColumn{players})
	return !hasRemainingPlayer(isPublic, players), err
}

// ListRedactedNames returns the names that the segments of replayID still contain, but that must not be displayed.
func (s *ReplayStore) ListRedactedNames(ctx context.Context, replayID string) ([]string, error) {
	return queryList[string](s.db.newReadConn(ctx), getSingleScanTarget,
		`SELECT name FROM replay_redactions WHERE replay = $1 ORDER BY name`, replayID)
}

// FindNextRedaction returns a pending redaction, or ErrNotFound if there is none.
func (s *ReplayStore) FindNextRedaction(ctx context.Context) (redaction Redaction, err error) {
	var isPublic bool
	var players []ReplayPlayer
	err = s.db.newReadConn(ctx).queryRow(
		`SELECT id, public, players FROM replays WHERE id = (SELECT MIN(replay) FROM replay_redactions)`).
		Scan(&redaction.ReplayID, &isPublic, jsonColumn{&players})
	if err == nil {
		redaction.HasPlayer = hasRemainingPlayer(isPublic, players)
		redaction.Names, err = s.ListRedactedNames(ctx, redaction.ReplayID)
	}
	return redaction, err
}

// FinishRedaction overwrites the replay's segments with segments, which must not contain redaction.Names, and removes
// those names from the queue. It writes nothing if the replay was deleted, or if another node has already redacted one
// of the names, because segments may then be based on outdated data.
func (s *ReplayStore) FinishRedaction(ctx context.Context, redaction Redaction, segments []Segment) error {
	err := s.db.runWriteTransaction(ctx, func(c conn) error {
		err := c.execRequiringRow(errAlreadyApplied, `UPDATE replays SET players = players WHERE id = $1`, redaction.ReplayID)
		if err != nil {
			return err
		}
		for _, name := range redaction.Names {
			err := c.execRequiringRow(errAlreadyApplied,
				`DELETE FROM replay_redactions WHERE replay = $1 AND name = $2`, redaction.ReplayID, name)
			if err != nil {
				return err
			}
		}
		if err := c.upsertSegments(redaction.ReplayID, segments); err != nil {
			return err
		}
		return c.execStatement(`UPDATE replays SET bytes = (`+segmentBytesQuery+`) WHERE id = $1`, redaction.ReplayID)
	})
	if err == nil {
		s.db.truncateWAL(ctx)
	}
	return ignoreAlreadyApplied(err)
}
