package loadtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"golang.org/x/crypto/ssh"

	"infection/game"
	"infection/game/rules"
	"infection/game/selfplay"
	"infection/game/sim"
	"infection/keys"
	"infection/lobby"
	"infection/lobby/datadir"
	"infection/lobby/store"
)

// maxSeedsPerMatch is the number of seeds that simulateUndecidedMatches may try for each requested match.
const maxSeedsPerMatch = 10

// CheckpointFlags are the flags with which `infection simulate` saves unfinished matches for `infection load --resume`.
type CheckpointFlags struct {
	DataDirectory string        `name:"checkpoints" type:"path" default:"" placeholder:"FOLDER" help:"Stop the matches part way, and leave them in this data folder for load --resume."`
	StopTime      time.Duration `name:"at" default:"8m" help:"With --checkpoints, when to stop them."`
}

// stoppedMatch is a match that bots have played up to StopTime.
type stoppedMatch struct {
	state *sim.State // nil if the match had ended, or isNearDefeat held for a side
	seed  uint64
}

// WriteCheckpoints plays the matches of command up to StopTime, and saves the undecided ones in DataDirectory. Their
// seats are held for the load clients whose identities derive from command.Seed.
func (f *CheckpointFlags) WriteCheckpoints(
	ctx context.Context, command *selfplay.Command, r *rules.Rules, out io.Writer,
) error {
	matchConfig, err := command.BuildTeamMatchConfig(r)
	if err != nil {
		return err
	}
	if command.Mode != game.ModeInfection || command.Seed == 0 {
		return errors.New("--checkpoints requires --mode infection and a --seed above 0")
	}
	maxStopTime := r.Clock.EndTick().Duration().Truncate(time.Second) - time.Second
	if err := validateRange("at", f.StopTime, 0, maxStopTime); err != nil {
		return err
	}
	return withOfflineLobby(ctx, f.DataDirectory, r, func(db *store.Store, rooms *lobby.Lobby) error {
		if rooms.CollectStatus().RoomCount > 0 {
			return fmt.Errorf("%s has rooms already; --checkpoints requires a new data directory", f.DataDirectory)
		}
		matches, err := f.simulateUndecidedMatches(ctx, matchConfig, command.Seed, command.MatchCount)
		if err != nil {
			return err
		}
		seatCount := 2 * command.Size
		for matchIndex, match := range matches {
			profiles := make([]store.Profile, seatCount)
			for i := range profiles {
				player := deriveIdentity(command.Seed, matchIndex*seatCount+i)
				fingerprint := ssh.FingerprintSHA256(player.key.PublicKey())
				profiles[i], err = db.Profiles.CreateProfile(ctx, fingerprint, player.name, time.Now())
				if err != nil {
					return fmt.Errorf("create profile %s: %w", player.name, err)
				}
			}
			if err := rooms.StartRoomFromState(match.state, match.seed, profiles); err != nil {
				return err
			}
		}
		const summaryFormat = "Matches that wait: %d, at %v. Serve them with --data %s, and then run:\n" +
			"  infection load --resume --seed %d --players %d\n"
		_, err = fmt.Fprintf(out, summaryFormat,
			len(matches), f.StopTime, f.DataDirectory, command.Seed, len(matches)*seatCount)
		return err
	})
}

// withOfflineLobby calls use with the database and a lobby of the data directory at path, and then saves the rooms.
func withOfflineLobby(
	ctx context.Context, path string, r *rules.Rules, use func(*store.Store, *lobby.Lobby) error,
) error {
	location := datadir.Location{Path: path}
	log := slog.New(slog.DiscardHandler)
	directory, err := datadir.Open(ctx, location, log)
	if err != nil {
		return err
	}
	defer directory.Close()
	admins := keys.NewAdmins(location.DefaultAdminsPath(), log)
	rooms, err := directory.OpenLobby(ctx, lobby.Config{Rules: r, Admins: admins})
	if err != nil {
		return err
	}
	err = use(directory.Store(), rooms)
	return errors.Join(err, datadir.CloseLobby(rooms))
}

// simulateUndecidedMatches returns the first matchCount matches, by seed from firstSeed, that at StopTime are not over
// and have no side for which isNearDefeat holds.
func (f *CheckpointFlags) simulateUndecidedMatches(
	ctx context.Context, matchConfig selfplay.TeamMatchConfig, firstSeed uint64, matchCount int,
) (matches []stoppedMatch, err error) {
	stopTick := rules.DurationToTicks(f.StopTime)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	simulateSeed := func(seed uint64) stoppedMatch {
		match := matchConfig.StartMatch(seed)
		for match.Tick < stopTick && !match.IsOver() && ctx.Err() == nil {
			match.RunTick()
		}
		if match.IsOver() || isNearDefeat(match, game.FactionHumans) || isNearDefeat(match, game.FactionVirus) {
			return stoppedMatch{}
		}
		return stoppedMatch{match.State, seed}
	}
	seedCount := maxSeedsPerMatch * matchCount
	for match := range selfplay.RunSeedsInOrder(firstSeed, seedCount, simulateSeed) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if match.state != nil {
			matches = append(matches, match)
		}
		if len(matches) == matchCount {
			return matches, nil
		}
	}
	return nil, fmt.Errorf("only %d of %d matches were undecided at %v; use an earlier --at",
		len(matches), seedCount, f.StopTime)
}

// isNearDefeat reports whether faction's Life is under a third of MaxLife, so that match might end during a load test.
func isNearDefeat(match *selfplay.Match, faction game.Faction) bool {
	team := match.View(faction).Team(faction)
	return team.Life < team.MaxLife/3
}
