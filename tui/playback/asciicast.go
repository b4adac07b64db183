package playback

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"io"
	"time"

	"github.com/charmbracelet/x/ansi"

	"infection/game"
	"infection/game/rules"
	lobbyplayback "infection/lobby/playback"
	"infection/tui/match"
	"infection/tui/scene/tiles"
	"infection/tui/term"
)

// The terminal size and frame rate of an asciicast.
const (
	castColumns       = 120
	castRows          = 40
	ticksPerCastFrame = 2
)

// Exporter writes replays as asciicasts of version 2.
type Exporter struct {
	TileCache *tiles.Cache
	Palette   *term.Palette
}

// WriteAsciicast writes all of replay to w. The camera follows the player called playerName, or else the first
// player. If ctx is cancelled, it ends the asciicast early and returns the cause.
func (e Exporter) WriteAsciicast(
	ctx context.Context, w io.Writer, replay *lobbyplayback.Reader, playerName string,
) error {
	firstSnapshot, err := replay.ReadSnapshot(0)
	if err != nil {
		return err
	}
	view := firstSnapshot.NewSpectatorView()
	renderer := match.NewFrameRenderer(e.TileCache, func() *game.View { return view }, func() time.Duration { return 0 })
	spectator := match.NewSpectator(renderer, choosePlayerToFollow(view, playerName))
	defer spectator.Close()
	spectator.Resize(image.Pt(castColumns, castRows))

	cast := newCastWriter(w)
	err = cast.writeHeader(replay)
	grid := term.NewGrid(castColumns, castRows)
	encoder := term.NewEncoder(e.Palette, term.Target{Depth: term.Colours256, CanShiftRows: true})
	output := []byte(ansi.HideCursor + ansi.ResetModeAutoWrap)
	for tick := game.Ticks(0); tick < replay.LastTick+ticksPerCastFrame && err == nil; tick += ticksPerCastFrame {
		var snapshot *game.Snapshot
		snapshot, err = replay.ReadSnapshot(tick)
		if err != nil || ctx.Err() != nil {
			break
		}
		view = snapshot.NewSpectatorView()
		scrollHint := spectator.Frame().Paint(grid, term.Colours256)
		output, _ = encoder.Encode(output, grid, scrollHint, 0)
		if len(output) > 0 {
			err = cast.writeOutputEvent(view.Tick, string(output))
		}
		output = output[:0]
	}
	if err == nil {
		err = cast.writeOutputEvent(replay.LastTick+rules.Second, ansi.ResetStyle+ansi.SetModeAutoWrap+ansi.ShowCursor)
	}
	return errors.Join(err, context.Cause(ctx))
}

// choosePlayerToFollow returns the last player in view who is called name, or player 1 if there is none.
func choosePlayerToFollow(view *game.View, name string) game.PlayerID {
	id := game.PlayerID(1)
	for player := range view.Players {
		if player.Name == name {
			id = player.ID
		}
	}
	return id
}

// castWriter writes the lines of an asciicast, each of which is one JSON value.
type castWriter struct{ encoder *json.Encoder }

func newCastWriter(w io.Writer) castWriter {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return castWriter{encoder}
}

func (w castWriter) writeHeader(replay *lobbyplayback.Reader) error {
	return w.encoder.Encode(map[string]any{
		"version": 2, "width": castColumns, "height": castRows, "timestamp": replay.EndedAt.Add(-replay.Duration).Unix(),
		"title": "Infection " + replay.ID, "env": map[string]string{"TERM": "xterm-256color"},
	})
}

// writeOutputEvent writes an event that prints output at the time of tick, in seconds.
func (w castWriter) writeOutputEvent(tick game.Ticks, output string) error {
	return w.encoder.Encode([]any{json.Number(tick.String()), "o", output})
}
