package transport_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/lobby/cluster/transport"
	"infection/lobby/store"
)

const clusterSecret = "shared"

// startEchoNode serves a transport on loopback until the test ends. It echoes session streams and non-empty requests.
func startEchoNode(t *testing.T, name, secret string) (*transport.Transport, store.Node) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	nodeTransport, err := transport.New(transport.Options{
		Secret: []byte(secret), Name: name, Address: listener.Addr().String(), Log: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		nodeTransport.Serve(t.Context(), listener, transport.Handlers{AnswerRequest: echoRequest, ServeSession: echoStream})
	})
	t.Cleanup(serving.Wait)
	return nodeTransport, store.Node{ID: nodeTransport.Name(), RelayAddress: nodeTransport.Address()}
}

func echoRequest(_ context.Context, request []byte) ([]byte, error) {
	if len(request) == 0 {
		return nil, errors.New("empty request")
	}
	return request, nil
}

func echoStream(_ context.Context, stream io.ReadWriter) { _, _ = io.Copy(stream, stream) }

func TestSendRequestReturnsResponseOrHandlerError(t *testing.T) {
	t.Parallel()
	_, server := startEchoNode(t, "server", clusterSecret)
	client, _ := startEchoNode(t, "client", clusterSecret)

	response, err := client.SendRequest(t.Context(), server, []byte("status"))
	require.NoError(t, err)
	assert.Equal(t, "status", string(response))

	_, err = client.SendRequest(t.Context(), server, nil)
	assert.ErrorContains(t, err, "empty request")
}

func TestSessionStreamIsBidirectional(t *testing.T) {
	t.Parallel()
	_, server := startEchoNode(t, "server", clusterSecret)
	client, _ := startEchoNode(t, "client", clusterSecret)
	stream, err := client.OpenSession(t.Context(), server)
	require.NoError(t, err)
	defer stream.Close()

	_, err = io.WriteString(stream, "frame")
	require.NoError(t, err)
	echoed := make([]byte, len("frame"))
	_, err = io.ReadFull(stream, echoed)
	require.NoError(t, err)
	assert.Equal(t, "frame", string(echoed))
}

func TestLinkRejectsWrongNodeNameOrSecret(t *testing.T) {
	t.Parallel()
	_, server := startEchoNode(t, "server", clusterSecret)
	for _, testCase := range []struct{ secret, nodeName, expectedError string }{
		{clusterSecret, "another", "unable to authenticate"},
		{"other", "server", "host key mismatch"},
	} {
		client, _ := startEchoNode(t, "client", testCase.secret)
		node := store.Node{ID: testCase.nodeName, RelayAddress: server.RelayAddress}
		_, err := client.SendRequest(t.Context(), node, []byte("status"))
		assert.ErrorContains(t, err, testCase.expectedError)
	}
}
