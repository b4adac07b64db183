package relay

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/room"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/sshd"
)

// proxiedSession is the end of a relayed session at the room's node. It provides the console's Out, Ping and OnResize
// in place of the player's terminal.
type proxiedSession struct {
	stream     *messageStream
	client     *lobby.Client
	windowSize *console.SizeTracker

	pingMu sync.Mutex    // serialises pingTerminal, so that at most one ping is in flight
	pongs  chan struct{} // receives a value for each pong; closed when receiveMessages returns

	// fallback is the handoff that the entry node performs if the link breaks. It was built from lastUser and
	// lastRoomCode. Only Write uses these fields.
	fallback     handoff
	lastUser     *account.User
	lastRoomCode string
}

// ServeSession runs a session that another node relays over conn.
func (n *Node) ServeSession(ctx context.Context, conn io.ReadWriter) {
	stream := &messageStream{conn: conn}
	var start startMessage
	decodeStart := func(_ messageType, payload []byte) error { return json.Unmarshal(payload, &start) }
	if err := stream.receiveMessage(decodeStart); err != nil {
		return
	}
	s := &proxiedSession{stream: stream, pongs: make(chan struct{}, 1), fallback: start.Handoff}
	s.windowSize = console.NewSizeTracker(start.Size, console.SizeTrackerOptions{})
	in, inputWriter := io.Pipe()
	defer in.Close()
	var result sessionResult
	s.client, result.err = n.lobby.ConnectHandoff(ctx, start.Handoff.Account)
	if result.err == nil {
		go s.receiveMessages(inputWriter)
		terminal := console.Terminal{
			In: in, Out: s, Term: start.Term, Env: start.Env, Size: start.Size,
			OnResize: s.windowSize.Subscribe, Ping: s.pingTerminal,
		}
		result = n.runScreensAndCloseClient(ctx, terminal, s.client, start.Handoff)
	}
	end := endMessage{ExitMessage: result.exitMessage, NextHandoff: result.nextHandoff}
	switch err := result.err; {
	case errors.Is(err, console.ErrStalled), errors.Is(err, console.ErrHangup), ctx.Err() != nil:
		return
	case errors.Is(err, lobby.ErrShutdown), s.client == nil && errors.Is(err, lobby.ErrDatabase):
		end.IsUnavailable = true
	case errors.Is(err, console.ErrPanic):
		n.log.Error("a relayed session panicked", "key", start.Handoff.Account.Identity.Fingerprint, "error", err)
		end.Error = sshd.ErrInternal.Error()
	case err != nil:
		end.Error = err.Error()
	}
	_ = stream.sendJSON(typeEnd, end) // if this message is lost, the entry node performs the fallback handoff
}

// receiveMessages handles the entry node's messages until the link or the session ends, and then closes inputWriter.
func (s *proxiedSession) receiveMessages(inputWriter *io.PipeWriter) {
	defer close(s.pongs)
	defer inputWriter.Close()
	handleMessage := func(msgType messageType, payload []byte) (err error) {
		switch msgType {
		case typeInput:
			_, err = inputWriter.Write(payload)
		case typeResize:
			var size console.Size
			err = json.Unmarshal(payload, &size)
			if err == nil {
				s.windowSize.SetSize(size)
			}
		case typePong:
			s.pongs <- struct{}{} // does not block, because at most one ping is in flight
		}
		return err
	}
	for {
		if err := s.stream.receiveMessage(handleMessage); err != nil {
			return
		}
	}
}

// pingTerminal waits for a round trip to the player's SSH client, so that frames are paced by both links.
func (s *proxiedSession) pingTerminal() error {
	s.pingMu.Lock()
	defer s.pingMu.Unlock()
	if err := s.stream.sendMessage(typePing, nil); err != nil {
		return err
	}
	if _, ok := <-s.pongs; !ok {
		return io.EOF
	}
	return nil
}

// Write sends frame to the entry node. A changed fallback is sent first, so that the player never sees a user or a room
// that the entry node could not restore.
func (s *proxiedSession) Write(frame []byte) (int, error) {
	if s.updateFallback() {
		if err := s.stream.sendJSON(typeFallback, s.fallback); err != nil {
			return 0, err
		}
	}
	if err := s.stream.sendMessage(typeOutput, frame); err != nil {
		return 0, err
	}
	return len(frame), nil
}

// updateFallback rebuilds s.fallback if the client's user or room has changed and the client has not been dropped, and
// reports whether it did. The fallback keeps the session's initial request until the client enters a room.
func (s *proxiedSession) updateFallback() bool {
	user := s.client.User()
	roomInfo := s.client.Room()
	if roomInfo == nil {
		roomInfo = new(room.Info)
	}
	if user == s.lastUser && roomInfo.Code == s.lastRoomCode {
		return false
	}
	if s.client.DropReason() != nil { // a dropped client has no room, but the player did not choose to leave it
		return false
	}
	if roomInfo.Code != s.lastRoomCode {
		s.fallback.Request = tui.NewRejoinRequest(roomInfo.Code, roomInfo.IsSpectator)
		s.fallback.Redirect = lobby.RedirectError{RoomCode: keys.NormaliseCode(roomInfo.Code)}
	}
	s.lastUser = user
	s.lastRoomCode = roomInfo.Code
	s.fallback.Account = s.client.BuildHandoff(s.fallback.Account.SessionID)
	s.fallback.ResumeCommand = roomInfo.ResumeCommand
	return true
}
