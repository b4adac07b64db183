package sshd

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/tui/sshd/sshtest"
)

// BenchmarkFrame sends frames of a typical size with each cipher. The time includes the client's decryption.
func BenchmarkFrame(b *testing.B) {
	const frameBytes = 400
	for _, cipher := range []string{ssh.CipherAES128GCM, ssh.CipherAES128CTR, ssh.CipherChaCha20Poly1305} {
		b.Run(cipher, func(b *testing.B) {
			server := startTestServer(b, Limits{})
			config := sshtest.NewConfig("ann")
			config.Ciphers = []string{cipher}
			client, err := sshtest.NewClient(b, server.dialTCP(clientIP), config)
			require.NoError(b, err)
			session := client.OpenSession(b)
			stdout, err := session.StdoutPipe()
			require.NoError(b, err)
			require.NoError(b, session.Start("frames "+strings.Repeat("x", frameBytes)))
			for frame := make([]byte, frameBytes); b.Loop(); {
				if _, err := io.ReadFull(stdout, frame); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkIdleConnection reports the memory per connection with an idle console, including the client's side.
func BenchmarkIdleConnection(b *testing.B) {
	server := startTestServer(b, Limits{})
	measureLiveBytes := func() float64 {
		var stats runtime.MemStats
		heapBytes := measureHeapBytes()
		runtime.ReadMemStats(&stats)
		return float64(heapBytes) + float64(stats.StackInuse)
	}
	initialBytes := measureLiveBytes()
	frame := make([]byte, 64<<10)
	for b.Loop() {
		session := server.connectGuest(clientIP).OpenSession(b)
		stdout, err := session.StdoutPipe()
		require.NoError(b, err)
		_, err = session.StdinPipe()
		require.NoError(b, err)
		require.NoError(b, session.RequestPty("xterm", 40, 120, nil))
		require.NoError(b, session.Shell())
		_, err = stdout.Read(frame)
		require.NoError(b, err)
	}
	b.ReportMetric((measureLiveBytes()-initialBytes)/1024/float64(b.N), "KiB/connection")
}
