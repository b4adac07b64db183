// Package playback plays a stored replay on the screen, and exports one as an asciicast.
package playback

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"infection/game"
	"infection/game/rules"
	lobbyplayback "infection/lobby/playback"
	"infection/tui/hud"
	"infection/tui/match"
)

// Positions are in quarter ticks, so that speeds below 1x are integers. Speeds are in quarter ticks per frame.
const (
	quartersPerTick = 4
	minSpeed        = 1
	normalSpeed     = quartersPerTick
	maxSpeed        = 16 * normalSpeed
	seekQuarters    = int(10*rules.Second) * quartersPerTick
)

// playbackState is the part of a Player that keys change and Run advances.
type playbackState struct {
	position int // the playback position, in quarters of a tick
	speed    int
	isPaused bool
}

// Player plays a replay through a match.Spectator. Run produces the Views on its own goroutine; the other exported
// methods are called from Update.
type Player struct {
	*match.Spectator
	replay       *lobbyplayback.Reader // only Run reads frames from it
	endPosition  int
	view         atomic.Pointer[game.View]
	stateChanged chan struct{} // wakes Run while playback is paused or at the end of the replay
	closed       chan struct{}

	mu    sync.Mutex
	state playbackState
}

// NewPlayer returns a Player at the start of replay, at normal speed.
// The caller must call Close exactly once.
func NewPlayer(replay *lobbyplayback.Reader, newRenderer match.RendererFactory) *Player {
	p := &Player{
		replay:       replay,
		endPosition:  int(replay.LastTick) * quartersPerTick,
		stateChanged: make(chan struct{}, 1),
		closed:       make(chan struct{}),
		state:        playbackState{speed: normalSpeed},
	}
	p.Spectator = match.NewSpectator(newRenderer(p.view.Load), 1,
		hud.Button{Key: tea.KeySpace, Label: "pause"},
		hud.Button{Key: '<'}, hud.Button{Key: '>', Label: "seek"},
		hud.Button{Key: '-'}, hud.Button{Key: '+', Label: "speed"})
	p.SetReplayLength(replay.LastTick)
	p.SetCaption(p.formatCaption())
	return p
}

// Run publishes a View and calls onFrame once per tick interval, until ctx is cancelled, p is closed or a frame cannot
// be read. While the replay is paused or at its end, it blocks until HandlePlaybackKey is called.
func (p *Player) Run(ctx context.Context, onFrame func()) error {
	ticker := time.NewTicker(rules.TickInterval)
	defer ticker.Stop()
	for {
		tick, isPlaying := p.advancePosition()
		snapshot, err := p.replay.ReadSnapshot(tick)
		if err != nil {
			return err
		}
		p.view.Store(snapshot.NewSpectatorView())
		onFrame()
		if !isPlaying {
			select {
			case <-p.stateChanged:
			case <-p.closed:
			case <-ctx.Done():
			}
		}
		select {
		case <-ticker.C:
		case <-p.closed:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// advancePosition returns the tick to show now and, if the replay is playing, adds the speed to the position.
func (p *Player) advancePosition() (tick game.Ticks, isPlaying bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	tick = game.Ticks(p.state.position / quartersPerTick)
	isPlaying = p.isPlayingLocked()
	if isPlaying {
		p.state.position = min(p.state.position+p.state.speed, p.endPosition)
	}
	return tick, isPlaying
}

// IsPlaying reports whether the replay is neither paused nor at its end.
func (p *Player) IsPlaying() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.isPlayingLocked()
}

func (p *Player) isPlayingLocked() bool { return !p.state.isPaused && p.state.position < p.endPosition }

// HandlePlaybackKey toggles the pause, seeks or changes the speed according to key. For any key, it then shows the
// playback state as the caption and as a notice.
func (p *Player) HandlePlaybackKey(key rune) {
	p.applyPlaybackKey(key)
	select {
	case p.stateChanged <- struct{}{}:
	default:
	}
	caption := p.formatCaption()
	p.SetCaption(caption)
	p.ShowNotice(caption)
}

func (p *Player) applyPlaybackKey(key rune) {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := &p.state
	switch {
	case key == tea.KeySpace:
		state.isPaused = !state.isPaused
	case key == '+' || key == '=':
		state.speed = min(2*state.speed, maxSpeed)
	case key == '-':
		state.speed = max(state.speed/2, minSpeed)
	case key == ',' || key == '<':
		state.position = max(state.position-seekQuarters, 0)
	case key == '.' || key == '>':
		state.position = min(state.position+seekQuarters, p.endPosition)
	case key >= '0' && key <= '9':
		state.position = p.endPosition * int(key-'0') / 10
	}
}

func (p *Player) formatCaption() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := fmt.Sprintf("at %gx speed", float64(p.state.speed)/normalSpeed)
	if p.state.isPaused {
		status = "paused"
	}
	return fmt.Sprintf("Replay of %s, %s. 0 to 9 seek.", p.replay.LastTick.FormatClock(), status)
}

// Close stops Run and releases the renderer.
func (p *Player) Close() {
	close(p.closed)
	p.Spectator.Close()
}
