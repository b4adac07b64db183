// Package relay proxies a session from its entry node, which holds the player's SSH connection, to the node that owns
// the room and runs the screens. A session passes through at most one relay: the entry node performs every handoff.
package relay

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/time/rate"

	"infection/lobby"
	"infection/lobby/room"
	"infection/lobby/store"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/sshd"
	"infection/tui/sshd/command"
)

const (
	// takeoverTimeout is the longest wait for a reachable node to own a room. Replacing a dead node takes at most 30 s.
	takeoverTimeout   = time.Minute
	ownerPollInterval = 500 * time.Millisecond
	// maxHandoffBurst is the number of handoffs after which a session is limited to one per ownerPollInterval.
	maxHandoffBurst = 6

	waitingText = "The server that has your room is away. Waiting for another to take over; Ctrl-C leaves.\r\n"
)

// The text of these errors is shown to players.
var (
	errTakeoverTimeout = fmt.Errorf("no server has taken your room over in %v; connect again later", takeoverTimeout)
	errWaitCancelled   = errors.New("you left before another server took your room over; connect again to go back to it")
)

// Transport opens streams to other nodes.
type Transport interface {
	// Name returns this node's name.
	Name() string
	// OpenSession returns a stream whose other end is passed to node's ServeSession. ctx bounds only the dial.
	OpenSession(ctx context.Context, node store.Node) (io.ReadWriteCloser, error)
}

// RoomLocator finds the node of a room.
type RoomLocator interface {
	// FindRoomOwner returns the node that owns the room with code. The node's ID is empty while the room has no owner, and
	// the error is room.ErrNoRoom if the room does not exist.
	FindRoomOwner(ctx context.Context, code string) (store.Node, error)
}

// Node wraps this node's Screens for a cluster, so that each session runs on the node that owns its room.
type Node struct {
	command.Screens
	transport Transport
	locator   RoomLocator
	lobby     *lobby.Lobby
	log       *slog.Logger
}

// NewNode returns a Node that runs screens for the rooms of localLobby, and reaches other rooms through transport.
func NewNode(
	transport Transport, locator RoomLocator, localLobby *lobby.Lobby, screens command.Screens, log *slog.Logger,
) *Node {
	return &Node{Screens: screens, transport: transport, locator: locator, lobby: localLobby, log: log}
}

// sessionResult describes how a session stopped running on one node.
type sessionResult struct {
	exitMessage   string
	err           error
	nextHandoff   *handoff // the handoff that continues the session; nil if the session has ended
	resumeCommand string   // the SSH command that returns a guest to their seat, or ""
}

// Run starts a session on this node, and performs its handoffs until it ends. It closes client.
func (n *Node) Run(
	ctx context.Context, terminal console.Terminal, client *lobby.Client, request tui.Request,
) (exitMessage string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	shared := newSharedTerminal(ctx, terminal, cancel)
	result := n.runLocalSession(ctx, shared, client, handoff{Account: client.BuildHandoff(rand.Text()), Request: request})
	handoffLimiter := rate.NewLimiter(rate.Every(ownerPollInterval), maxHandoffBurst)
	for result.nextHandoff != nil {
		if err := handoffLimiter.Wait(ctx); err != nil {
			return "", context.Cause(ctx)
		}
		result = n.performHandoff(ctx, shared, *result.nextHandoff)
	}
	if result.resumeCommand != "" && needsResumeHint(result.err) {
		result.err = tui.WithResumeHint(result.err, result.resumeCommand)
	}
	return result.exitMessage, result.err
}

// needsResumeHint reports whether err is sshd.ErrShutdown, errWaitCancelled or errTakeoverTimeout, after which the
// player's seat is still reserved. It excludes lobby.ErrShutdown, to which Screens.Run has already added the hint.
func needsResumeHint(err error) bool {
	return errors.Is(err, sshd.ErrShutdown) || errors.Is(err, errWaitCancelled) || errors.Is(err, errTakeoverTimeout)
}

// runLocalSession calls runScreensAndCloseClient on the entry node, with a console attached to shared until it returns.
func (n *Node) runLocalSession(
	ctx context.Context, shared *sharedTerminal, client *lobby.Client, h handoff,
) sessionResult {
	terminal, detach := shared.attachConsole()
	defer detach()
	return n.runScreensAndCloseClient(ctx, terminal, client, h)
}

// runScreensAndCloseClient runs h.Request on this node's Screens, and closes client. It converts a tui.HandoffError to
// the result's nextHandoff, unless the console has stalled.
func (n *Node) runScreensAndCloseClient(
	ctx context.Context, terminal console.Terminal, client *lobby.Client, h handoff,
) sessionResult {
	defer client.Close()
	h.Request.IsSettled = h.Redirect.IsSettled
	exitMessage, err := n.Screens.Run(ctx, terminal, client, h.Request)
	if handoffErr, ok := errors.AsType[*tui.HandoffError](err); ok && !errors.Is(err, console.ErrStalled) {
		return sessionResult{nextHandoff: &handoff{
			Account: client.BuildHandoff(h.Account.SessionID), Request: handoffErr.Request, Redirect: *handoffErr.RedirectError,
		}}
	}
	result := sessionResult{exitMessage: exitMessage, err: err}
	if roomInfo := client.Room(); roomInfo != nil {
		result.resumeCommand = roomInfo.ResumeCommand
	}
	return result
}

// performHandoff continues a session on the node in h.Redirect. While that node is unknown or unreachable, it polls for
// the room's new owner, for at most takeoverTimeout. A session without a room then continues on this node.
func (n *Node) performHandoff(ctx context.Context, terminal *sharedTerminal, h handoff) sessionResult {
	localNodeID := n.transport.Name()
	startTime := time.Now()
	for attempt := 0; time.Since(startTime) < takeoverTimeout; attempt++ {
		targetNodeID := h.Redirect.Node.ID
		if targetNodeID != "" && targetNodeID != localNodeID {
			if result, isStarted := n.proxySession(ctx, terminal, h); isStarted {
				return result
			}
		}
		if targetNodeID == localNodeID || h.Redirect.RoomCode == "" { // any node can serve a session that has no room
			client, err := n.lobby.ConnectHandoff(ctx, h.Account)
			if errors.Is(err, lobby.ErrShutdown) {
				err = sshd.ErrShutdown // for this error, Run tells the player how to resume; see needsResumeHint
			}
			if err != nil {
				return sessionResult{err: err, resumeCommand: h.ResumeCommand}
			}
			return n.runLocalSession(ctx, terminal, client, h)
		}
		if attempt == 0 {
			_, _ = io.WriteString(terminal.Out, waitingText) // the error is ignored, because a closed terminal cancels ctx
		}
		if err := terminal.discardInputUntilNextPoll(ctx); err != nil {
			return sessionResult{err: err, resumeCommand: h.ResumeCommand}
		}
		switch owner, err := n.locator.FindRoomOwner(ctx, h.Redirect.RoomCode); {
		case errors.Is(err, room.ErrNoRoom):
			h.Redirect = lobby.RedirectError{}
		case err == nil:
			h.Redirect.Node = owner
		}
	}
	return sessionResult{err: errTakeoverTimeout, resumeCommand: h.ResumeCommand}
}

// discardInputUntilNextPoll discards t's input for ownerPollInterval. It returns early with errWaitCancelled if the
// input contains Ctrl+C, or with ctx's cause if ctx ends.
func (t *sharedTerminal) discardInputUntilNextPoll(ctx context.Context) error {
	elapsed := time.After(ownerPollInterval)
	for {
		select {
		case <-elapsed:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case chunk := <-t.input:
			if bytes.IndexByte(chunk, ansi.ETX) >= 0 {
				return errWaitCancelled
			}
		}
	}
}
