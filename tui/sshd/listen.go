package sshd

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/pires/go-proxyproto"
)

// proxyHeaderTimeout bounds the wait for a PROXY header. A client on a trusted network that sends none, and waits for
// the server's version line, is delayed by this long.
const proxyHeaderTimeout = 2 * time.Second

// Listen binds address for Server.Serve. A PROXY header is trusted from proxyNetworks, which are IP addresses or CIDR
// prefixes.
func Listen(ctx context.Context, address string, proxyNetworks []string) (net.Listener, error) {
	networks := strings.Fields(strings.Join(proxyNetworks, " ")) // tolerates a space after each comma
	policy, err := proxyproto.PolicyFromRanges(networks, proxyproto.USE, proxyproto.SKIP)
	if err != nil {
		return nil, fmt.Errorf("--proxy-protocol takes addresses and networks, such as 10.0.0.0/8: %w", err)
	}
	// TCP keepalives are disabled: SSH keepalives detect a dead client sooner, and pass through proxies.
	config := net.ListenConfig{KeepAlive: -1}
	listener, err := config.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s; choose another HOST:PORT with --listen: %w", address, err)
	}
	if len(networks) > 0 {
		listener = &proxyproto.Listener{Listener: listener, ConnPolicy: policy, ReadHeaderTimeout: proxyHeaderTimeout}
	}
	return listener, nil
}
