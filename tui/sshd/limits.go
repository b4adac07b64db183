package sshd

import (
	"time"
)

// Limits are the connection limits that an operator configures. Zero means unlimited.
type Limits struct {
	MaxConnections int
	MaxPerAddress  int // the connection limit of one client address; an IPv6 /64 counts as one address
}

// seconds is a time on Server.clock, or a duration in its unit.
type seconds = int64

const (
	// handshakeTimeoutSeconds limits the time from connecting to the key exchange, and from opening a session to its
	// command.
	handshakeTimeoutSeconds seconds = 15
	// loginTimeoutSeconds limits the time from connecting to authentication, during which the user may be at a prompt.
	// OpenSSH has the same limit.
	loginTimeoutSeconds      seconds = 120
	keepaliveIntervalSeconds seconds = 15 // the time without client input after which a keepalive is sent
	stallTimeoutSeconds      seconds = 30 // the longest wait for a write to finish or a request to be answered
	closeTimeoutSeconds      seconds = 10 // the longest wait for the client to close a session that has ended
	unusedTimeoutSeconds     seconds = 600

	// shutdownTimeout limits Serve's wait for sessions to end. It is longer than a console needs to exit on an
	// unresponsive connection.
	shutdownTimeout = 6 * time.Second

	maxHandshakeBytes   = 128 << 10
	maxKeyExchangeDelay = 2 * time.Second // the longest delay for the address's key exchange rate limit
	maxAuthTries        = 32              // the limit on authentication attempts; an SSH agent may offer many keys
	maxSessionsPerConn  = 8
	maxEnvVariables     = 32
	maxValueBytes       = 256 // the maximum length of TERM or of an environment variable's value
	maxCommandBytes     = 2048

	// Input is delayed, never rejected. The per-connection rate is twice that of heavy mouse use plus OpenSSH's
	// keystroke obfuscation packets. Input above it, such as a paste, is read at a rate that all connections of the
	// address share, so a flood delays only connections that also exceed their own rate.
	connBytesPerSecond    = 16 << 10
	connBurstBytes        = 32 << 10
	addressBytesPerSecond = 128 << 10
	addressBurstBytes     = 4 << 20

	// The library retains two buffers as large as the largest packet written to a connection, and needs a second system
	// call for a packet that exceeds 4 KiB with its framing.
	maxPacketBytes = 4000

	maxSessionsPerSecond = 20
	sessionBurstCount    = 40
	maxDeclinesPerSecond = 50
	declineBurstCount    = 200
	minResizeInterval    = 50 * time.Millisecond // limits the rate of window resizes, as each costs a full redraw
)
