package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pires/go-proxyproto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/tui/sshd/sshtest"
)

func TestProxyHeaderIsTrustedOnlyFromListedNetworks(t *testing.T) {
	t.Parallel()
	for networks, expectedIsTrusted := range map[string]bool{
		"10.0.0.0/8,127.0.0.1": true, "10.0.0.0/8, 127.0.0.1": true, "10.0.0.0/8": false, "": false,
	} {
		server := newTestEnv(t).startServer("--proxy-protocol=" + networks)
		server.runAsAdmin("ban 192.0.2.7")
		conn := server.dialTCP()
		fmt.Fprint(conn, "PROXY TCP4 192.0.2.7 192.0.2.1 50000 2222\r\n")
		client, err := sshtest.NewClient(t, conn, sshtest.NewConfig("ann"))
		require.NoError(t, err)
		result := client.RunCommand(t, "whoami")
		isBanned := strings.Contains(result.Stderr, "banned")
		assert.Equal(t, expectedIsTrusted, isBanned, "--proxy-protocol=%q: %+v", networks, result)
	}
}

func TestUntrustedProxyHeaderIsLoggedWithAddressAndFlag(t *testing.T) {
	t.Parallel()
	server := newTestEnv(t).startServer("--proxy-protocol=10.0.0.0/8")
	conn := server.dialTCP()
	_, err := proxyproto.HeaderProxyFromAddrs(2, conn.LocalAddr(), conn.RemoteAddr()).WriteTo(conn)
	require.NoError(t, err)
	_, err = sshtest.NewClient(t, conn, sshtest.NewConfig("ann"))
	assert.Error(t, err)
	server.stop()
	assert.Regexp(t, `(?s)--proxy-protocol.*address=127.0.0.1.*dropped.proxy_header=1`, server.log.String())
}
