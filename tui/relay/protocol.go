package relay

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"infection/lobby"
	"infection/lobby/account"
	"infection/tui"
	"infection/tui/console"
)

// messageType is the first byte of a message. All messages of a session share one stream in each direction, so a ping
// never arrives before the output that was sent ahead of it.
type messageType byte

// The messages from the entry node.
const (
	typeStart  messageType = 'a' // carries a startMessage; sent once, before all other messages
	typeInput  messageType = 'i' // carries bytes read from the player's terminal
	typeResize messageType = 'r' // carries the terminal's new console.Size
	typePong   messageType = 'g'
)

// The messages from the room's node.
const (
	typeOutput   messageType = 'o' // carries bytes to write to the player's terminal
	typePing     messageType = 'p'
	typeFallback messageType = 'f' // carries the handoff to perform if the link between the nodes breaks
	typeEnd      messageType = 'e' // carries an endMessage; sent last, after the terminal's modes are restored
)

const (
	headerBytes     = 5 // a header is one messageType byte, then the payload's length as a big-endian uint32
	maxPayloadBytes = 16 << 20
)

// handoff is the state that another node needs to continue a session.
type handoff struct {
	Account       account.Handoff     `json:"Passport"`
	Request       tui.Request         `json:"Request"`
	Redirect      lobby.RedirectError `json:"To"`
	ResumeCommand string              `json:"Resume"` // the SSH command that returns a guest to their seat, or ""
}

// startMessage starts a session on the room's node, and describes the player's terminal.
type startMessage struct {
	Handoff handoff      `json:"Journey"`
	Term    string       `json:"Term"`
	Env     []string     `json:"Env"`
	Size    console.Size `json:"Size"`
}

// endMessage reports how a session ended on the room's node.
type endMessage struct {
	ExitMessage string   `json:"Farewell"`
	Error       string   `json:"Error"`
	NextHandoff *handoff `json:"Next"` // nil unless the session continues on another node
	// IsUnavailable is true if the room's node is stopping or its database failed. The entry node then performs the
	// fallback handoff.
	IsUnavailable bool `json:"Unable"`
}

// bufferPool supplies a buffer for the duration of one send or receive, so that an idle session holds none.
var bufferPool = sync.Pool{New: func() any { return new([]byte) }}

// messageStream frames a session's messages on a byte stream. Any goroutine may send, but only one may receive.
type messageStream struct {
	conn    io.ReadWriter
	writeMu sync.Mutex
	header  [headerBytes]byte // scratch space for receiveMessage
}

// sendMessage writes the header and payload in one call of Write.
func (s *messageStream) sendMessage(msgType messageType, payload []byte) error {
	buffer := bufferPool.Get().(*[]byte)
	defer bufferPool.Put(buffer)
	*buffer = append((*buffer)[:0], byte(msgType))
	*buffer = binary.BigEndian.AppendUint32(*buffer, uint32(len(payload)))
	*buffer = append(*buffer, payload...)
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	_, err := s.conn.Write(*buffer)
	return err
}

func (s *messageStream) sendJSON(msgType messageType, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.sendMessage(msgType, payload)
}

// receiveMessage reads one message and passes it to handle, which must not retain payload.
func (s *messageStream) receiveMessage(handle func(msgType messageType, payload []byte) error) error {
	if _, err := io.ReadFull(s.conn, s.header[:]); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(s.header[1:])
	if size > maxPayloadBytes {
		return fmt.Errorf("relay message payload has %d bytes; expected at most %d", size, maxPayloadBytes)
	}
	buffer := bufferPool.Get().(*[]byte)
	defer bufferPool.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], int(size))[:size]
	if _, err := io.ReadFull(s.conn, *buffer); err != nil {
		return err
	}
	return handle(messageType(s.header[0]), *buffer)
}
