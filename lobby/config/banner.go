package config

import (
	"fmt"
	"net"
	"strconv"
	"strings"

	"infection/lobby"
)

// Banner holds the values that a server prints once clients can connect. String formats them.
type Banner struct {
	Version       string
	ListenAddress *net.TCPAddr
	PublicAddress string // the HOST:PORT that players connect to
	DataDirectory string
	// the database was just created; printed so that an operator notices a failed restore from backup
	IsNewDatabase      bool
	AdminsFile         string
	AdminCount         int
	HostKeyFingerprint string
	MetricsAddress     net.Addr // nil without --metrics
	NodeName           string   // empty outside a cluster
	RelayAddress       string
}

func (b Banner) String() string {
	localHost := b.ListenAddress.IP.String()
	if b.ListenAddress.IP.IsUnspecified() {
		localHost = "localhost"
	}
	port := strconv.Itoa(b.ListenAddress.Port)
	playText := "ssh " + lobby.FormatSSHTarget(net.JoinHostPort(localHost, port))
	othersText := "ssh " + lobby.FormatSSHTarget(b.PublicAddress)
	if b.ListenAddress.IP.IsLoopback() && b.PublicAddress == b.ListenAddress.String() {
		othersText = "only this machine can connect; to let others in, start with --listen :" + port
	}
	adminsText := "to become one: cat ~/.ssh/id_ed25519.pub >> " + quoteForShell(b.AdminsFile)
	if b.AdminCount > 0 {
		adminsText = fmt.Sprintf("%d in %s", b.AdminCount, b.AdminsFile)
	}
	dataText := b.DataDirectory
	if b.IsNewDatabase {
		dataText += " (a new database)"
	}
	text := fmt.Sprintf("Infection %s is listening on %s\n\n", b.Version, b.ListenAddress)
	text += fmt.Sprintf("  Play      %s\n  Others    %s\n  Admins    %s\n  Data      %s\n  Host key  %s\n",
		playText, othersText, adminsText, dataText, b.HostKeyFingerprint)
	if b.MetricsAddress != nil {
		text += fmt.Sprintf("  Metrics   http://%s/metrics\n", b.MetricsAddress)
	}
	if b.NodeName != "" {
		text += fmt.Sprintf("  Node      %s, which other nodes reach at %s\n", b.NodeName, b.RelayAddress)
	}
	return text + "\n"
}

// quoteForShell quotes path if it contains a space, as the default on macOS does, so that a command can be pasted.
func quoteForShell(path string) string {
	if strings.Contains(path, " ") {
		return `"` + path + `"`
	}
	return path
}
