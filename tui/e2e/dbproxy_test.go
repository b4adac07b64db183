package e2e

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// databaseProxy is a TCP proxy to PostgreSQL that injects faults: an outage, or the loss of a COMMIT's reply.
type databaseProxy struct {
	upstreamAddress string

	mu     sync.Mutex
	isDown bool
	// triggerStatement is SQL text: the next connection that sends it loses the reply to its next COMMIT. It is nil if
	// no fault is scheduled.
	triggerStatement []byte
	clientConns      []net.Conn
}

// startDatabaseProxy proxies the server of databaseURL until the test ends, and returns the URL that uses the proxy.
func startDatabaseProxy(t *testing.T, databaseURL string) (proxy *databaseProxy, proxiedURL string) {
	parsedURL, err := url.Parse(databaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	proxy = &databaseProxy{upstreamAddress: parsedURL.Host}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			proxy.startForwarding(client)
		}
	}()
	parsedURL.Host = listener.Addr().String()
	return proxy, parsedURL.String()
}

// startForwarding starts to copy between client and a new database connection. It closes client during an outage, or if
// the dial fails.
func (p *databaseProxy) startForwarding(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isDown {
		client.Close()
		return
	}
	upstream, err := net.Dial("tcp", p.upstreamAddress)
	if err != nil {
		client.Close()
		return
	}
	p.clientConns = append(p.clientConns, client)
	var mustDropReply atomic.Bool
	isTriggered := false
	go copyWithInspection(upstream, client, func(request []byte) error {
		isTriggered = isTriggered || p.consumeTrigger(request)
		mustDropReply.Store(isTriggered && bytes.Contains(request, []byte("commit")))
		return nil
	})
	go copyWithInspection(client, upstream, func([]byte) error {
		if mustDropReply.Load() {
			return net.ErrClosed
		}
		return nil
	})
}

// copyWithInspection copies source to destination until either closes or inspect returns an error, and closes
// destination.
func copyWithInspection(destination, source net.Conn, inspect func(data []byte) error) {
	_, _ = io.Copy(inspectedWriter{destination, inspect}, source)
	destination.Close()
}

// inspectedWriter passes data to inspect before each write. An error from inspect cancels the write.
type inspectedWriter struct {
	io.Writer
	inspect func(data []byte) error
}

func (w inspectedWriter) Write(data []byte) (int, error) {
	if err := w.inspect(data); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

// scheduleCommitReplyDrop schedules a fault: the next connection that sends statement is closed after its next COMMIT,
// before the reply is forwarded.
func (p *databaseProxy) scheduleCommitReplyDrop(statement string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.triggerStatement = []byte(statement)
}

// isTriggerPending reports whether no connection has yet sent the statement given to scheduleCommitReplyDrop.
func (p *databaseProxy) isTriggerPending() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.triggerStatement != nil
}

// consumeTrigger reports whether request contains triggerStatement, and if so clears it.
func (p *databaseProxy) consumeTrigger(request []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	isMatch := p.triggerStatement != nil && bytes.Contains(request, p.triggerStatement)
	if isMatch {
		p.triggerStatement = nil
	}
	return isMatch
}

// startOutage closes all client connections, and makes the proxy close each new one until endOutage.
func (p *databaseProxy) startOutage() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isDown = true
	for _, conn := range p.clientConns {
		conn.Close()
	}
}

func (p *databaseProxy) endOutage() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isDown = false
}
