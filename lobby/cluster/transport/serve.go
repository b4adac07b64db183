package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	maxHandshakes    = 64
	acceptRetryDelay = 100 * time.Millisecond // after an Accept error, such as running out of file descriptors
)

// Handlers serve the channels that other nodes open. Each call runs on a goroutine of its own.
type Handlers struct {
	// AnswerRequest returns the response to another node's SendRequest, or the error that SendRequest is to report.
	AnswerRequest func(ctx context.Context, request []byte) (response []byte, err error)
	// ServeSession serves the stream of another node's OpenSession. The stream is closed when it returns.
	ServeSession func(ctx context.Context, stream io.ReadWriter)
}

// Serve accepts links from other nodes on listener and passes their channels to handlers. When ctx ends, it closes the
// listener and those links.
func (t *Transport) Serve(ctx context.Context, listener net.Listener, handlers Handlers) {
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	config := &ssh.ServerConfig{PublicKeyCallback: t.authenticatePeer}
	config.AddHostKey(t.hostKey)
	var linkHandlers sync.WaitGroup
	defer linkHandlers.Wait()
	handshakeSlots := make(chan struct{}, maxHandshakes)
	for {
		rawConn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(acceptRetryDelay)
			continue
		}
		select {
		case handshakeSlots <- struct{}{}:
			linkHandlers.Go(func() { t.serveLink(ctx, rawConn, config, handlers, func() { <-handshakeSlots }) })
		default:
			rawConn.Close()
		}
	}
}

// authenticatePeer accepts only the cluster's client key, and only with this node's name as the SSH user.
func (t *Transport) authenticatePeer(metadata ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
	if metadata.User() != t.options.Name || !bytes.Equal(key.Marshal(), t.clientKey.PublicKey().Marshal()) {
		return nil, fmt.Errorf("user %q is not node %q, or the key is not the cluster's", metadata.User(), t.options.Name)
	}
	return &ssh.Permissions{}, nil
}

// serveLink performs the handshake on rawConn, and then serves its channels until ctx ends or the heartbeats stop.
func (t *Transport) serveLink(
	ctx context.Context, rawConn net.Conn, config *ssh.ServerConfig, handlers Handlers, onHandshakeDone func(),
) {
	defer rawConn.Close()
	defer context.AfterFunc(ctx, func() { rawConn.Close() })()
	watchdog := time.AfterFunc(handshakeTimeout, func() { rawConn.Close() })
	defer watchdog.Stop()
	_, channels, heartbeats, err := ssh.NewServerConn(rawConn, config)
	onHandshakeDone()
	if err != nil {
		return
	}
	watchdog.Reset(heartbeatTimeout)
	go func() {
		for heartbeat := range heartbeats {
			watchdog.Reset(heartbeatTimeout)
			_ = heartbeat.Reply(true, nil) // a write error closes the link
		}
	}()
	var channelHandlers sync.WaitGroup
	defer channelHandlers.Wait()
	for newChannel := range channels {
		channelHandlers.Go(func() { t.serveChannel(ctx, newChannel, handlers) })
	}
}

// serveChannel passes newChannel to the handler of its type. It ignores write errors, which all mean that the peer has
// disconnected.
func (t *Transport) serveChannel(ctx context.Context, newChannel ssh.NewChannel, handlers Handlers) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			t.options.Log.Error("a relayed session panicked", "panic", panicValue, "stack", string(debug.Stack()))
		}
	}()
	var response []byte
	var err error
	switch newChannel.ChannelType() {
	case sessionChannelType:
	case requestChannelType:
		response, err = handlers.AnswerRequest(ctx, newChannel.ExtraData())
	default:
		err = fmt.Errorf("unknown channel type %q", newChannel.ChannelType())
	}
	if err != nil {
		_ = newChannel.Reject(ssh.ConnectionFailed, err.Error())
		return
	}
	channel, requests, err := newChannel.Accept()
	if err != nil {
		return
	}
	defer channel.Close()
	go ssh.DiscardRequests(requests)
	if newChannel.ChannelType() == sessionChannelType {
		handlers.ServeSession(ctx, channel)
	} else {
		_, _ = channel.Write(response)
	}
}
