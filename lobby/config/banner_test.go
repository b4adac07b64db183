package config

import (
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBannerShowsPasteableCommands(t *testing.T) {
	hostName, _ := os.Hostname()
	for _, testCase := range []struct{ listenAddress, publicAddress, expectedPlay, expectedOthers string }{
		{"127.0.0.1:2222", "", "ssh -p 2222 127.0.0.1", "--listen :2222"},
		{"[::]:2222", "", "ssh -p 2222 localhost", "ssh -p 2222 " + hostName},
		{"[::]:22", "play.example.org", "ssh localhost", "ssh play.example.org"},
		{"[::]:2222", "play.example.org", "ssh -p 2222 localhost", "ssh -p 2222 play.example.org"},
		{"[::1]:2222", "play.example.org:22", "ssh -p 2222 ::1", "ssh play.example.org"},
		{"[::]:2222", "2001:db8::1", "ssh -p 2222 localhost", "ssh -p 2222 2001:db8::1"},
	} {
		listenAddress, err := net.ResolveTCPAddr("tcp", testCase.listenAddress)
		require.NoError(t, err)
		flags := Flags{PublicAddress: testCase.publicAddress}
		banner := Banner{
			ListenAddress: listenAddress,
			PublicAddress: flags.ResolvePublicAddress(listenAddress),
			AdminsFile:    "my data/admins",
		}
		lines := strings.Split(banner.String(), "\n")
		for lineIndex, expectedSuffix := range map[int]string{
			2: testCase.expectedPlay, 3: testCase.expectedOthers, 4: `>> "my data/admins"`,
		} {
			assert.Regexp(t, " "+regexp.QuoteMeta(expectedSuffix)+"$", lines[lineIndex], "%+v", testCase)
		}
	}
}
