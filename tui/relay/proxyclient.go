package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"infection/lobby/store"
	"infection/tui/console"
)

// dialTimeout is short, so that dialling a dead node does not delay the handoff to the node that replaces it.
const dialTimeout = 2 * time.Second

// proxyClient is the entry node's end of a relayed session.
type proxyClient struct {
	stream      *messageStream
	terminal    *sharedTerminal
	fallback    handoff     // the handoff to perform if the link to the room's node breaks
	hasOutput   bool        // true once remote output has been written, which may have changed the terminal's modes
	end         *endMessage // the final message from the room's node; nil until it is received
	terminalErr error       // the error of the last write to the terminal, or nil
}

// proxySession relays terminal to the node in h.Redirect until the session ends there, and leaves the terminal's modes
// restored. isStarted is false if the node was unreachable or unavailable before it sent any output, and the caller
// should retry. If it fails later, the result's nextHandoff is the fallback, with no node set.
func (n *Node) proxySession(
	ctx context.Context, terminal *sharedTerminal, h handoff,
) (result sessionResult, isStarted bool) {
	dialCtx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := n.transport.OpenSession(dialCtx, h.Redirect.Node)
	if err != nil {
		return sessionResult{}, false
	}
	defer conn.Close()
	stopCloseOnCancel := context.AfterFunc(ctx, func() { conn.Close() })
	defer stopCloseOnCancel()
	c := &proxyClient{stream: &messageStream{conn: conn}, terminal: terminal, fallback: h}
	start := startMessage{Handoff: h, Term: terminal.Term, Env: terminal.Env, Size: terminal.unsubscribeAndConsumeSize()}
	if err := c.stream.sendJSON(typeStart, start); err != nil {
		return sessionResult{}, false
	}
	done := make(chan struct{})
	go c.forwardInputAndResizes(c.subscribeToResizes(), done)
	for c.end == nil && err == nil {
		err = c.stream.receiveMessage(c.handleMessage)
	}
	close(done)
	if c.end == nil && c.hasOutput && c.terminalErr == nil {
		terminal.restoreModes()
	}
	switch {
	case ctx.Err() != nil:
		return sessionResult{err: context.Cause(ctx), resumeCommand: c.fallback.ResumeCommand}, true
	case c.terminalErr != nil:
		return sessionResult{err: fmt.Errorf("%w: %w", console.ErrHangup, c.terminalErr)}, true
	case c.end == nil || c.end.IsUnavailable:
		c.fallback.Redirect.Node = store.Node{}
		return sessionResult{nextHandoff: &c.fallback}, c.hasOutput
	case c.end.Error != "":
		return sessionResult{err: errors.New(c.end.Error)}, true
	}
	return sessionResult{exitMessage: c.end.ExitMessage, nextHandoff: c.end.NextHandoff}, true
}

// handleMessage handles one message from the room's node. It ignores an unknown msgType.
func (c *proxyClient) handleMessage(msgType messageType, payload []byte) error {
	switch msgType {
	case typeOutput:
		c.hasOutput = true
		_, c.terminalErr = c.terminal.Out.Write(payload)
		return c.terminalErr
	case typePing:
		go c.answerPing() // at most one such goroutine, because only one ping is in flight
	case typeFallback:
		c.fallback = handoff{}
		return json.Unmarshal(payload, &c.fallback)
	case typeEnd:
		return json.Unmarshal(payload, &c.end)
	}
	return nil
}

// answerPing sends a pong after a successful ping of the player's terminal, or immediately if the terminal has no Ping.
// It ignores a send error, because the receive loop detects a broken link.
func (c *proxyClient) answerPing() {
	if ping := c.terminal.Ping; ping == nil || ping() == nil {
		_ = c.stream.sendMessage(typePong, nil)
	}
}

// subscribeToResizes returns a channel that buffers only the terminal's latest size.
func (c *proxyClient) subscribeToResizes() <-chan console.Size {
	sizes := make(chan console.Size, 1)
	// Calls of the callback never overlap, so its channel send cannot block.
	c.terminal.windowSize.Subscribe(func(size console.Size) {
		select {
		case <-sizes:
		default:
		}
		sizes <- size
	})
	return sizes
}

// forwardInputAndResizes sends the terminal's input and sizes to the room's node until done is closed. It ignores send
// errors, because the receive loop detects a broken link.
func (c *proxyClient) forwardInputAndResizes(sizes <-chan console.Size, done <-chan struct{}) {
	for {
		select {
		case chunk := <-c.terminal.input:
			_ = c.stream.sendMessage(typeInput, chunk)
		case size := <-sizes:
			_ = c.stream.sendJSON(typeResize, size)
		case <-done:
			return
		}
	}
}
