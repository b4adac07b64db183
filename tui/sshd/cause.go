package sshd

import "fmt"

// Cause names the limit that rejected or dropped a client. It is a label value in the metrics and the log.
type Cause string

// A rejection sends the client a reason. A drop closes the connection without one.
const (
	rejectedServerFull    Cause = "connections"
	rejectedAddressFull   Cause = "per_address"
	rejectedHandshakeRate Cause = "handshake_rate"
	rejectedSessionCount  Cause = "sessions"
	rejectedForwarding    Cause = "forwarding"
	rejectedSubsystem     Cause = "subsystem"
	rejectedCommandLength Cause = "command_length"

	droppedBadHandshake     Cause = "bad_handshake"
	droppedProxyHeader      Cause = "proxy_header"
	droppedHandshakeTimeout Cause = "slow_handshake"
	droppedEvicted          Cause = "crowded_handshake"
	droppedStalled          Cause = "stalled"
	droppedKeepaliveTimeout Cause = "keepalive"
	droppedUnused           Cause = "unused"
	droppedFlood            Cause = "flood"
	droppedPanic            Cause = "panic"
)

// rejection is the error that a client is shown when a limit rejects it.
type rejection struct {
	cause Cause
	text  string
}

func (r *rejection) Error() string { return r.text }

func newRejection(cause Cause, format string, args ...any) *rejection {
	return &rejection{cause, fmt.Sprintf(format, args...)}
}
