// Package loadtest implements `infection load`, which connects a pool of real SSH clients to a server, and measures the
// frame rates and input latencies that players would see.
package loadtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"time"

	"infection/game"
)

const (
	maxClientCount = 50_000
	maxRunDuration = 2 * time.Hour
)

// Activity selects the behaviour of the clients in a pool.
type Activity string

// The values of --do, which docs/commands.md describes.
const (
	ActivityFight  Activity = "fight"
	ActivityRun    Activity = "run"
	ActivityStand  Activity = "stand"
	ActivityIdle   Activity = "idle"
	ActivityBrowse Activity = "browse"
	ActivityRooms  Activity = "rooms"
	ActivityChat   Activity = "chat"
	ActivityWatch  Activity = "watch"
	ActivityReplay Activity = "replay"
)

// isGameplay reports whether the clients play in matches.
func (a Activity) isGameplay() bool {
	return a == ActivityFight || a == ActivityRun || a == ActivityStand
}

// Command holds the arguments of `infection load`.
type Command struct {
	Address string `name:"address" arg:"" default:"127.0.0.1:2222" help:"A server of your own, as HOST:PORT (default: ${default})."`

	ClientCount    int           `name:"players" default:"16" help:"How many clients connect."`
	Activity       Activity      `name:"do" default:"fight" enum:"fight,run,stand,idle,browse,rooms,chat,watch,replay" help:"What they do: ${enum}."`
	Modes          []game.Mode   `name:"mode" default:"infection" help:"The modes of their rooms, in turn: infection, sandbox, survival, arena."`
	PlayersPerSide int           `name:"size" default:"4" help:"Players a side; a room takes twice as many, if its mode can."`
	Resume         bool          `name:"resume" help:"Go back to the seats that simulate --checkpoints holds for the crowd."`
	Seed           uint64        `name:"seed" placeholder:"N" help:"Fixes the clients' keys and names (default: new ones, or 1 with --resume)."`
	AdminKeyFile   string        `name:"admin-key" type:"existingfile" placeholder:"FILE" help:"An admin's private key, for --do watch."`
	Duration       time.Duration `name:"duration" default:"30s" help:"How long to measure."`
	WarmUpDuration time.Duration `name:"warm-up" default:"3s" help:"How long to wait before that, once all have arrived."`
	ConnectionRate float64       `name:"rate" default:"200" help:"New connections a second; 0 is all at once."`
	SourceNetwork  netip.Prefix  `name:"from" placeholder:"NETWORK" help:"Local addresses to connect from, such as 127.0.1.0/24."`

	WindowSize        windowSize    `name:"window" default:"120x40" help:"The size of each terminal."`
	TerminalType      string        `name:"term" default:"xterm-256color" env:"-" help:"Its TERM."`
	KeyRepeatInterval time.Duration `name:"repeat" default:"40ms" help:"How often a held key repeats."`
	Cipher            string        `name:"cipher" default:"aes128-gcm@openssh.com" help:"The SSH cipher; OpenSSH chooses chacha20-poly1305@openssh.com."`
	SamplePercent     int           `name:"sample" default:"10" help:"The percentage of clients that follow their screens, and time their keys."`

	MetricsAddress string `name:"server-metrics" placeholder:"HOST:PORT" help:"The server's --metrics address, for its ticks, CPU and memory."`
	JSON           bool   `name:"json" help:"Print the report as JSON."`
}

// windowSize is a terminal's size in cells.
type windowSize struct{ cols, rows int }

func (w *windowSize) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text)+"\n", "%dx%d\n", &w.cols, &w.rows)
	if err != nil || w.cols < 80 || w.cols > 400 || w.rows < 24 || w.rows > 120 {
		return fmt.Errorf("expected a size from 80x24 to 400x120, not %q", text)
	}
	return nil
}

func (w windowSize) String() string { return fmt.Sprintf("%dx%d", w.cols, w.rows) }

// Validate returns an error for the first invalid or conflicting flag. kong calls it after parsing.
func (c *Command) Validate() error {
	for _, mode := range c.Modes {
		if mode.Info().MaxPlayers == 0 {
			return fmt.Errorf("--mode has the unknown mode %q", mode)
		}
		if c.Activity == ActivityChat && mode.Info().AllowsDropIn {
			return fmt.Errorf("--do chat requires a waiting room, which mode %s does not have", mode)
		}
	}
	switch {
	case len(c.Modes) == 0:
		return errors.New("--mode requires at least one mode")
	case c.Activity == ActivityWatch && c.AdminKeyFile == "":
		return errors.New("--do watch requires --admin-key")
	case strings.Contains(c.MetricsAddress, "/"):
		return errors.New("--server-metrics must be HOST:PORT, like the server's --metrics, not a URL")
	case c.Resume && !c.Activity.isGameplay():
		return errors.New("--resume requires --do fight, run or stand")
	}
	minSize, maxSize := game.ModeInfection.Info().ComputeRoomSizeRange()
	return cmp.Or(
		validateRange("players", c.ClientCount, 1, maxClientCount),
		validateRange("size", c.PlayersPerSide, minSize, maxSize),
		validateRange("duration", c.Duration, 100*time.Millisecond, maxRunDuration),
		validateRange("warm-up", c.WarmUpDuration, 0, maxRunDuration),
		validateRange("repeat", c.KeyRepeatInterval, 10*time.Millisecond, time.Second),
		validateRange("sample", c.SamplePercent, 0, 100),
		c.validateConnectionRate(),
	)
}

// validateConnectionRate accepts 0, for no limit, or a rate at which all clients connect within maxRunDuration.
func (c *Command) validateConnectionRate() error {
	if c.ConnectionRate == 0 {
		return nil
	}
	return validateRange("rate", c.ConnectionRate, float64(c.ClientCount)/maxRunDuration.Seconds(), maxClientCount)
}

// validateRange returns an error that names the flag, unless value is from minValue to maxValue inclusive.
func validateRange[T cmp.Ordered](flagName string, value, minValue, maxValue T) error {
	if value >= minValue && value <= maxValue {
		return nil
	}
	return fmt.Errorf("--%s must be from %v to %v, not %v", flagName, minValue, maxValue, value)
}

// Run connects the clients, measures, and prints the report to out. If ctx ends after the setup, the report covers the
// time until then. It returns an error if any client was rejected or dropped.
func (c *Command) Run(ctx context.Context, out, progress io.Writer) error {
	pool, err := c.ConnectClients(ctx, progress)
	if err != nil {
		return err
	}
	defer pool.Close()
	report, err := pool.RunMeasurement(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		err = json.NewEncoder(out).Encode(report)
	} else {
		_, err = fmt.Fprint(out, report)
	}
	if failedCount := c.ClientCount - report.ActiveCount; err == nil && failedCount > 0 {
		return fmt.Errorf("%d of %d clients were refused or dropped", failedCount, c.ClientCount)
	}
	return err
}
