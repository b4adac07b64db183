// Package config declares the operator's command line, validates it, and derives the server's settings and its startup
// banner from it.
package config

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"infection/lobby/store"
)

// Flags are the global command-line flags. Those with a `group` tag apply only to the serve command. A path flag must
// have the tag `default:""`, or kong would expand an empty value to the current directory.
type Flags struct {
	DataDirectory string `name:"data" type:"path" default:"" placeholder:"FOLDER" help:"Where the host key, the database and replays are kept (default: infection in your data folder)."`
	DatabaseURL   string `name:"database" placeholder:"URL" help:"A PostgreSQL URL, instead of SQLite in the data folder. Servers that share it are a cluster."`
	RulesFile     string `name:"rules" type:"path" default:"" placeholder:"FILE" help:"A TOML file that overrides any of the numbers that the command rules prints."`

	ListenAddress  string   `name:"listen" group:"Server" default:"127.0.0.1:2222" help:"Where to listen; :2222 opens the server to others."`
	PublicAddress  string   `name:"public-address" group:"Server" placeholder:"HOST[:PORT]" help:"The address shown in invitations (default: from --listen)."`
	AdminsFile     string   `name:"admins" group:"Server" type:"path" default:"" placeholder:"FILE" help:"Admins' keys, as in authorized_keys (default: admins in the data folder)."`
	MaxConnections int      `name:"max-connections" group:"Server" default:"2000" help:"The most connections; 0 lifts this and the other limits."`
	MaxRooms       int      `name:"max-rooms" group:"Server" default:"500" help:"The most rooms."`
	MaxPerAddress  int      `name:"max-per-address" group:"Server" default:"64" help:"The most connections from one address or IPv6 /64."`
	MaxFPS         int      `group:"Server" name:"max-fps" default:"30" help:"The most frames a second for a player."`
	ReplaySpace    byteSize `name:"replay-space" group:"Server" default:"1GiB" help:"The space for replays; the oldest go first."`
	MetricsAddress string   `name:"metrics" group:"Server" placeholder:"ADDRESS" help:"Where to serve Prometheus metrics, health and pprof. Keep it private."`
	TrustedProxies []string `name:"proxy-protocol" group:"Server" placeholder:"NETWORK" help:"The networks from which a PROXY header is trusted."`

	NodeName           string `name:"node" group:"Cluster, with --database" placeholder:"NAME" help:"This node's name, which no other may have (default: the host name and --listen)."`
	RelayListenAddress string `name:"relay-listen" group:"Cluster, with --database" default:"127.0.0.1:0" help:"Where to listen for other nodes; give a private address."`
	RelayAddress       string `name:"relay-address" group:"Cluster, with --database" placeholder:"HOST[:PORT]" help:"Where other nodes reach this one (default: from --relay-listen)."`
}

// Validate returns an error for the first invalid or conflicting flag. kong calls it after parsing.
func (f *Flags) Validate() error {
	switch {
	case min(f.MaxConnections, f.MaxRooms, f.MaxPerAddress, f.MaxFPS) < 0:
		return errors.New("a --max- limit cannot be negative; 0 disables it")
	case f.ListenAddress == "": // net.Listen would bind a random port on every interface
		return errors.New("--listen requires an address, such as 127.0.0.1:2222 or :2222")
	case f.RelayListenAddress == "":
		return errors.New("--relay-listen requires an address, such as 10.0.0.1:2223")
	case f.DatabaseURL != "" && !store.IsPostgres(f.DatabaseURL):
		return errors.New("--database must be a URL that starts with postgres://; --data sets the SQLite file's directory")
	case f.DatabaseURL == "" && f.NodeName+f.RelayAddress != "":
		return errors.New("--node and --relay-address are for a cluster, which requires --database")
	case f.PublicAddress != "" && !isValidAddress(f.PublicAddress):
		return errors.New("--public-address must be HOST or HOST:PORT, such as play.example.org:2222")
	case f.RelayAddress != "" && !isValidAddress(f.RelayAddress):
		return errors.New("--relay-address must be HOST or HOST:PORT, such as 10.0.0.1:2223")
	}
	return nil
}

// isValidAddress reports whether address has the form HOST or HOST:PORT.
func isValidAddress(address string) bool {
	if _, err := netip.ParseAddr(address); err == nil {
		return true
	}
	u, err := url.Parse("ssh://" + address)
	if err != nil || u.Host != address || u.Hostname() == "" {
		return false
	}
	_, err = strconv.ParseUint(u.Port(), 10, 16)
	return err == nil || u.Port() == "" && !strings.HasSuffix(address, ":")
}

// byteSize is a number of bytes. Its text form requires a unit, unless it is 0.
type byteSize int64

func (s *byteSize) UnmarshalText(text []byte) error {
	byteCount, err := humanize.ParseBytes(string(text))
	_, integerErr := strconv.Atoi(string(text))
	lacksUnit := integerErr == nil
	if err != nil || byteCount > math.MaxInt64 || lacksUnit && byteCount > 0 {
		return fmt.Errorf("expected a size such as 500MB or 2GiB, not %q", text)
	}
	*s = byteSize(byteCount)
	return nil
}
