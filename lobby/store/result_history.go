package store

import (
	"context"

	"infection/lobby/progress"
)

// HistoryEntry is one match in a profile's history. In its Players, profiles have their current names, and guests have
// none.
type HistoryEntry struct {
	progress.Result
	Reward    progress.Reward // the reward of the profile whose history this is; its PlayerIndex indexes Players
	HasReplay bool            // true if a finished, unquarantined replay has the result's ID
}

// ListHistory returns up to limit matches of profile id, newest first.
func (s *ResultStore) ListHistory(ctx context.Context, id progress.ProfileID, limit int) ([]HistoryEntry, error) {
	c := s.db.newReadConn(ctx)
	entries, err := queryList(c, func(entry *HistoryEntry) []any {
		return []any{&entry.ID, &entry.Mode, &entry.Public, &entry.LadderLevel, &entry.ChosenSeed, &entry.EndedAt,
			&entry.Duration, jsonColumn{&entry.Reward}, &entry.HasReplay}
	}, `SELECT id, mode, public, ladder, chosen_seed, results.ended_ms, length_ms, reward,
			EXISTS (SELECT 1 FROM replays WHERE replays.id = results.id AND room IS NULL AND damage = '')
		FROM result_players JOIN results ON id = result WHERE profile = $1 AND reward <> 'null'
		ORDER BY result_players.ended_ms DESC, id LIMIT $2`, id, max(limit, 0))
	if err != nil {
		return nil, err
	}
	for i := range entries {
		if err := c.loadHistoryPlayers(&entries[i]); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (c conn) loadHistoryPlayers(entry *HistoryEntry) error {
	type playerRow struct {
		progress.Player
		playerIndex int
		name        string
	}
	getScanTargets := func(r *playerRow) []any {
		return []any{jsonColumn{&r.Player}, &r.Profile, &r.playerIndex, &r.name}
	}
	rows, err := queryList(c, getScanTargets,
		`SELECT player, COALESCE(profile, 0), seat, COALESCE(name, '')
		FROM result_players LEFT JOIN profiles ON id = profile WHERE result = $1 ORDER BY seat`, entry.ID)
	ownPlayerIndex := entry.Reward.PlayerIndex
	for i, stored := range rows {
		if stored.playerIndex == ownPlayerIndex {
			// Use the index in Players: stored indexes can have gaps, because schema version 1 removed deleted players'
			// rows.
			entry.Reward.PlayerIndex = i
		}
		if !stored.Bot {
			stored.Name = stored.name
		}
		entry.Players = append(entry.Players, stored.Player)
	}
	return err
}
