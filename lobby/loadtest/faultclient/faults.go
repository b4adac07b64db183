package faultclient

import (
	"bufio"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/crypto/ssh"

	"infection/lobby/loadtest"
)

const (
	// arenaCommand joins an arena, which a fault client shares with any normal players there.
	arenaCommand = "play arena"
	// stallDuration exceeds each of the server's connection timeouts.
	stallDuration = 45 * time.Second
)

// faultFunc injects one type of fault on a client's open TCP connection.
type faultFunc func(*client) error

// buildFaultTable returns the faults by name.
func buildFaultTable() map[string]faultFunc {
	const (
		matchKeys  = "dwa\x1b[Cf\x1b[<35;30;12M\x1b[<0;50;20Mse1mm\x0c"
		menuKeys   = "\x1b[27ur\x1b[B\x1b[27uo\x1b[B?\x1b[27u"
		pasteStart = "\x1b[200~"
		pasteEnd   = "\x1b[201~"
	)
	return map[string]faultFunc{
		"dead link":         (*client).joinArenaAndStallSocket,
		"unread":            (*client).requestRedrawsWithoutReading,
		"key flood":         newFloodFault(arenaCommand, strings.Repeat(matchKeys, 100)),
		"menu flood":        newFloodFault("", strings.Repeat(menuKeys, 100)),
		"paste":             newFloodFault("", pasteStart+strings.Repeat("megabytes of text ", 1<<17)+pasteEnd),
		"open paste":        newFloodFault(arenaCommand, pasteStart+strings.Repeat("no end", 1<<16)),
		"resize":            (*client).floodResizes,
		"channels":          (*client).floodChannels,
		"reconnect":         (*client).openShortSession,
		"partial handshake": (*client).abortHandshake,
	}
}

func discardOutput(output io.Reader) { _, _ = io.Copy(io.Discard, output) }

// joinArenaAndStallSocket joins an arena and then stops reading its socket, so that it replies to no ping.
func (c *client) joinArenaAndStallSocket() error {
	if _, err := c.openTerminalAndAcceptName(arenaCommand, 400, 120); err != nil {
		return err
	}
	sleep(c.ctx, 500*time.Millisecond) // waits for the match's first frames
	c.conn.isStalled.Store(true)
	c.actionCount.Add(1)
	sleep(c.ctx, stallDuration)
	return nil
}

// requestRedrawsWithoutReading joins an arena and requests redraws, but stops reading its channel, so that the SSH
// flow-control window fills. The connection still replies to pings.
func (c *client) requestRedrawsWithoutReading() error {
	terminal, err := c.openTerminalAndAcceptName(arenaCommand, 400, 120)
	if err != nil {
		return err
	}
	return c.repeatAction(100*time.Millisecond, newWriteAction(terminal, "\x0c"))
}

func newWriteAction(terminal io.Writer, input string) func() error {
	return func() error {
		_, err := io.WriteString(terminal, input)
		return err
	}
}

// newFloodFault returns a fault that starts command, and then writes input repeatedly without delay.
func newFloodFault(command, input string) faultFunc {
	return func(c *client) error {
		terminal, err := c.openTerminalAndAcceptName(command, 120, 40)
		if err != nil {
			return err
		}
		go discardOutput(terminal)
		c.actionCount.Add(1) // counted in advance, since the first write may block until a short test has ended
		return c.repeatAction(0, newWriteAction(terminal, input))
	}
}

// waitForMatch reads terminal until the server enables mouse motion reports, which it does only in a match.
func waitForMatch(terminal io.Reader) error {
	for output := bufio.NewReader(terminal); ; {
		if text, err := output.ReadString('h'); err != nil || strings.HasSuffix(text, ansi.SetModeMouseAnyEvent) {
			return err
		}
	}
}

// floodResizes sends a random window size each millisecond. It first waits for the match, since the menus cache a
// backdrop for each size, which a test would report as a memory leak.
func (c *client) floodResizes() error {
	terminal, err := c.openTerminalAndAcceptName(arenaCommand, 120, 40)
	if err != nil {
		return err
	}
	if err := waitForMatch(terminal); err != nil {
		return err
	}
	go discardOutput(terminal)
	return c.repeatAction(time.Millisecond, func() error {
		size := struct{ Cols, Rows, Width, Height uint32 }{Cols: rand.Uint32N(500), Rows: rand.Uint32N(150)}
		_, err := terminal.SendRequest("window-change", false, ssh.Marshal(size))
		return err
	})
}

// floodChannels opens a terminal each millisecond and leaves a tenth of them open, so that it reaches the server's
// channel limit. It continues after a rejection.
func (c *client) floodChannels() error {
	conn, err := c.performHandshake()
	if err != nil {
		return err
	}
	return c.repeatAction(time.Millisecond, func() error {
		terminal, err := loadtest.OpenTerminal(conn, "xterm", 200, 60, "")
		if _, isRejected := errors.AsType[*ssh.OpenChannelError](err); isRejected {
			return nil
		}
		if err == nil && rand.IntN(10) > 0 {
			err = terminal.Close()
		}
		return err
	})
}

// openShortSession starts a random command, waits for output, presses Enter, and sleeps for a random duration below
// reconnectDelay. The caller closes the connection.
func (c *client) openShortSession() error {
	_, err := c.openTerminalAndAcceptName([]string{"", arenaCommand, "play --bots 1"}[rand.IntN(3)], 120, 40)
	if err == nil {
		c.actionCount.Add(1)
		sleep(c.ctx, rand.N(reconnectDelay))
	}
	return err
}

// abortHandshake sends a random prefix of the SSH version line and the first packet. It then resets the connection,
// closes it or, rarely, leaves it open until the server closes it.
func (c *client) abortHandshake() error {
	const handshakeStart = "SSH-2.0-test\r\n\x00\x00\x04\x0c\x06\x14sixteen-byte-nonce"
	if _, err := io.WriteString(c.conn, handshakeStart[:rand.IntN(len(handshakeStart)+1)]); err != nil {
		return err
	}
	c.actionCount.Add(1)
	switch n := rand.IntN(500); {
	case n == 0:
		discardOutput(c.conn)
	case n%2 == 0:
		return c.conn.SetLinger(0)
	}
	return nil
}
