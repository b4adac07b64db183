package lobby

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"infection/lobby/room"
)

const (
	// A waiting quick-play room accepts ratings within a maximum difference that grows with the room's age, because an
	// uneven match is better than a match against bots.
	initialRatingGap         = 250
	ratingGapGrowthPerSecond = 40

	// maxStoppedRoomAttempts limits how many stopped rooms one search tries, in case every new room panics.
	maxStoppedRoomAttempts = 3
)

// StartQuickPlay enters a public room of options.Mode, preferring options.Side. In a drop-in mode the player is playing
// when it returns, and a practice mode enters DefaultSandbox. Other modes group players by rating, and start
// automatically or on Controls.StartMatch.
func (c *Client) StartQuickPlay(ctx context.Context, options JoinOptions) error {
	if err := options.normaliseAndValidate(); err != nil {
		return err
	}
	mode := options.Mode.Info()
	if mode.IsPractice {
		return c.EnterSandbox(ctx, DefaultSandbox, options)
	}
	settings := room.Settings{Mode: options.Mode, IsPublic: true, IsQuick: !mode.AllowsDropIn, IsHostless: true}
	return c.releaseSeatAndJoin(ctx, options, nil, func() error { return c.joinQuickPlayRoom(ctx, settings, options) })
}

// joinQuickPlayRoom tries the matching rooms, best first, and creates a room if none accepts the player.
func (c *Client) joinQuickPlayRoom(ctx context.Context, settings room.Settings, options JoinOptions) error {
	request := c.buildRoomRequest(settings)
	if err := c.lobby.checkLocalPlacement(ctx, request, options.IsSettled); err != nil {
		return err
	}
	for stoppedCount := 0; stoppedCount < maxStoppedRoomAttempts; {
		r, err := c.lobby.directory.findOrCreateRoom(request, c.lobby.roomFactory)
		if err != nil {
			return err
		}
		err = r.JoinQuickPlay(c.participant, options.Side, settings.IsQuick)
		if errors.Is(err, room.ErrNoRoom) {
			stoppedCount++
		} else if !errors.Is(err, room.ErrRoomFull) {
			return err
		}
		request.excluded = append(request.excluded, r)
	}
	return errors.New("no room could be opened; try again")
}

// chooseQuickPlayRoom returns the waiting room with the nearest mean rating within its allowed gap or, in a drop-in
// mode, the room with a free seat and the most connected players. It returns nil if none of rooms matches request.
func chooseQuickPlayRoom(rooms iter.Seq[*room.Room], request roomRequest) (best *room.Room) {
	minCost := 0
	for r := range rooms {
		summary := r.Summary()
		if !summary.AcceptsQuickPlay(request.settings) || slices.Contains(request.excluded, r) {
			continue
		}
		cost := -summary.ConnectedCount
		if request.settings.IsQuick {
			cost = max(summary.MeanRating-request.rating, request.rating-summary.MeanRating)
			if cost > initialRatingGap+ratingGapGrowthPerSecond*int(time.Since(r.CreatedAt())/time.Second) {
				continue
			}
		}
		if best == nil || cost < minCost {
			best = r
			minCost = cost
		}
	}
	return best
}
