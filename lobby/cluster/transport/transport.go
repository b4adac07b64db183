// Package transport provides the authenticated SSH links between the nodes of a cluster. A link multiplexes two channel
// types: a request with one response, and the byte stream of a relayed session. The payloads are opaque to it.
//
// Each node has a listener for links, separate from the one for players. The keys of both ends are derived from the
// cluster's secret.
package transport

import (
	"context"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"

	"infection/lobby/store"
)

// The SSH channel types. A release that changes the payload of one gives it a new name, and keeps serving the old name.
const (
	sessionChannelType = "visit-1"
	requestChannelType = "question-1"
)

const (
	handshakeTimeout  = 5 * time.Second
	heartbeatInterval = time.Second
	heartbeatTimeout  = 5 * time.Second // a peer that sends no heartbeat for this long counts as down or unresponsive
	maxResponseBytes  = 64 << 20
)

// Options describe the local node.
type Options struct {
	Secret  []byte // shared by all nodes of the cluster
	Name    string
	Address string // the HOST:PORT that other nodes dial
	Log     *slog.Logger
}

// Transport holds at most one outgoing link per peer, which all sessions and requests to that peer share. It is safe
// for concurrent use.
type Transport struct {
	options            Options
	hostKey, clientKey ssh.Signer
	warningLimiter     *rate.Limiter // limits the warnings about unreachable peers

	mu    sync.Mutex
	links map[peer]*link
}

type peer struct{ name, address string }

// link is an outgoing connection to a peer. conn and err are valid once ready is closed.
type link struct {
	ready chan struct{}
	conn  ssh.Conn
	err   error
}

// New returns a transport that has no links yet.
func New(options Options) (*Transport, error) {
	hostKey, hostErr := deriveKey(options.Secret, "relay host")
	clientKey, clientErr := deriveKey(options.Secret, "relay client")
	return &Transport{
		options: options, hostKey: hostKey, clientKey: clientKey, links: map[peer]*link{},
		warningLimiter: rate.NewLimiter(rate.Every(time.Minute), 3),
	}, errors.Join(hostErr, clientErr)
}

func deriveKey(secret []byte, purpose string) (ssh.Signer, error) {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(purpose))
	return ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(mac.Sum(nil)))
}

// Name returns this node's name.
func (t *Transport) Name() string { return t.options.Name }

// Address returns the HOST:PORT that other nodes dial.
func (t *Transport) Address() string { return t.options.Address }

// SendRequest sends request to node, and returns the response of that node's Handlers.AnswerRequest.
func (t *Transport) SendRequest(ctx context.Context, node store.Node, request []byte) ([]byte, error) {
	conn, err := t.getOrDialLink(ctx, node)
	if err != nil {
		return nil, err
	}
	var response []byte
	result := make(chan error, 1)
	go func() { // if node is unresponsive, this blocks until the link's heartbeatTimeout
		channel, err := openChannel(conn, requestChannelType, request)
		if err == nil {
			response, err = io.ReadAll(io.LimitReader(channel, maxResponseBytes))
			channel.Close()
		}
		result <- err
	}()
	select {
	case err := <-result:
		return response, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// OpenSession opens a byte stream to node, whose Handlers.ServeSession gets the other end. ctx bounds only the wait for
// the link. The caller closes the stream.
func (t *Transport) OpenSession(ctx context.Context, node store.Node) (io.ReadWriteCloser, error) {
	conn, err := t.getOrDialLink(ctx, node)
	if err != nil {
		return nil, err
	}
	return openChannel(conn, sessionChannelType, nil)
}

func openChannel(conn ssh.Conn, channelType string, payload []byte) (ssh.Channel, error) {
	channel, requests, err := conn.OpenChannel(channelType, payload)
	if err == nil {
		go ssh.DiscardRequests(requests)
	}
	return channel, err
}

func (t *Transport) getOrDialLink(ctx context.Context, node store.Node) (ssh.Conn, error) {
	target := peer{node.ID, node.RelayAddress}
	t.mu.Lock()
	l := t.links[target]
	if l == nil {
		l = &link{ready: make(chan struct{})}
		t.links[target] = l
		go t.dialAndMonitorLink(target, l)
	}
	t.mu.Unlock()
	select {
	case <-l.ready:
		return l.conn, l.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// dialAndMonitorLink dials target and sends heartbeats on l until they fail. It then removes l, so that the next
// request or session dials again. Closing the connection ends every session on it.
func (t *Transport) dialAndMonitorLink(target peer, l *link) {
	l.conn, l.err = t.dialPeer(target)
	close(l.ready)
	if l.err == nil {
		sendHeartbeatsUntilFailure(l.conn)
	} else if t.warningLimiter.Allow() {
		t.options.Log.Warn("cannot reach a node; if it is running, check its --relay-address",
			"node", target.name, "error", l.err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.links, target)
}

// dialPeer connects to target. It sends the peer's name as the SSH user, so that a different node at that address
// rejects the connection.
func (t *Transport) dialPeer(target peer) (ssh.Conn, error) {
	rawConn, err := net.DialTimeout("tcp", target.address, handshakeTimeout)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(handshakeTimeout, func() { rawConn.Close() }).Stop()
	conn, _, requests, err := ssh.NewClientConn(rawConn, target.address, &ssh.ClientConfig{
		User:            target.name,
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(t.clientKey)},
		HostKeyCallback: ssh.FixedHostKey(t.hostKey.PublicKey()),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", target.address, err)
	}
	go ssh.DiscardRequests(requests)
	return conn, nil
}

// sendHeartbeatsUntilFailure sends a heartbeat every heartbeatInterval. It closes conn and returns when conn ends or a
// reply exceeds heartbeatTimeout.
func sendHeartbeatsUntilFailure(conn ssh.Conn) {
	defer conn.Close()
	watchdog := time.AfterFunc(heartbeatTimeout, func() { conn.Close() })
	defer watchdog.Stop()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = conn.Wait() // the cause is irrelevant: the next call dials again
	}()
	for {
		select {
		case <-closed:
			return
		case <-time.After(heartbeatInterval):
		}
		if _, _, err := conn.SendRequest("beat", true, nil); err != nil {
			return
		}
		watchdog.Reset(heartbeatTimeout)
	}
}
