package lobby

import (
	"context"
	"time"

	"infection/lobby/progress"
)

const maintenanceInterval = time.Minute

// startMaintenance starts the goroutines that stopMaintenance cancels. They outlive ctx.
func (l *Lobby) startMaintenance(ctx context.Context) {
	ctx, l.stopMaintenance = context.WithCancel(context.WithoutCancel(ctx))
	l.maintenance.Go(func() { l.runPeriodicTasks(ctx) })
	l.maintenance.Go(func() { l.replayMaintainer.Run(ctx) })
}

// runPeriodicTasks prunes the rate limiters and the departure log, and schedules prize payment and replay maintenance.
// It does so at startup and then every maintenanceInterval until ctx ends.
func (l *Lobby) runPeriodicTasks(ctx context.Context) {
	ticker := time.NewTicker(maintenanceInterval)
	defer ticker.Stop()
	for {
		l.accounts.PruneLimiters()
		l.limits.matchStarts.PruneFullBuckets()
		l.moderator.departures.removeExpiredDepartures()
		l.db.QueueWrite("prizes", l.payDuePrizes)
		l.replayMaintainer.RequestPass()
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// payDuePrizes pays the leaderboard prizes of the periods that have ended, and reloads the winners' profiles. It does
// nothing while any result is unstored.
func (l *Lobby) payDuePrizes(ctx context.Context) error {
	if l.db.UnstoredResultCount() > 0 {
		return nil // the unstored results may belong to the period that has just ended
	}
	prizes, err := l.db.Store.Leaderboards.PayDuePrizes(ctx, time.Now())
	for _, prize := range prizes {
		l.accounts.ReloadProfile(ctx, prize.Profile)
	}
	return err
}

// writeListener implements persist.Listener.
type writeListener struct{ lobby *Lobby }

func (w writeListener) OnResultStored(ctx context.Context, rewards []progress.Reward) {
	for _, reward := range rewards {
		w.lobby.accounts.ReloadProfile(ctx, reward.Profile)
	}
}

func (w writeListener) OnResultLost(result progress.Result) {
	for _, player := range result.Players {
		w.lobby.accounts.MarkDataLost(player.Profile)
	}
}

func (w writeListener) OnReplayStored() { w.lobby.replayMaintainer.RequestPass() }
