package config

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/adrg/xdg"

	"infection/game/rules"
	"infection/lobby/datadir"
)

// ResolveDataLocation returns the location given by --data and --database. The default is in the user's data home.
func (f *Flags) ResolveDataLocation() datadir.Location {
	path := cmp.Or(f.DataDirectory, filepath.Join(xdg.DataHome, "infection"))
	return datadir.Location{Path: path, PostgresURL: f.DatabaseURL}
}

// ResolveAdminsFile returns --admins, or else the path of the data directory's admins file.
func (f *Flags) ResolveAdminsFile() string {
	return cmp.Or(f.AdminsFile, f.ResolveDataLocation().DefaultAdminsPath())
}

// IsClusterNode reports whether the server runs on PostgreSQL, and so is a node of a cluster.
func (f *Flags) IsClusterNode() bool { return f.DatabaseURL != "" }

// ResolveNodeName returns --node, or else the host name joined with boundAddress, the address of the players' listener.
func (f *Flags) ResolveNodeName(boundAddress *net.TCPAddr) string {
	hostName, _ := os.Hostname()
	return cmp.Or(f.NodeName, hostName+"/"+boundAddress.String())
}

// ResolvePublicAddress returns the HOST:PORT for invitations. boundAddress is the address of the players' listener.
func (f *Flags) ResolvePublicAddress(boundAddress *net.TCPAddr) string {
	return resolveAdvertisedAddress(f.PublicAddress, boundAddress)
}

// ResolveRelayAddress returns the HOST:PORT that other nodes dial. boundAddress is the address of the relay's listener.
func (f *Flags) ResolveRelayAddress(boundAddress *net.TCPAddr) string {
	return resolveAdvertisedAddress(f.RelayAddress, boundAddress)
}

// resolveAdvertisedAddress returns the HOST:PORT that clients dial to reach a listener. A host or port that flagValue
// omits comes from boundAddress, with the machine's host name in place of a wildcard IP.
func resolveAdvertisedAddress(flagValue string, boundAddress *net.TCPAddr) string {
	if _, _, err := net.SplitHostPort(flagValue); err == nil {
		return flagValue
	}
	host := boundAddress.IP.String()
	if boundAddress.IP.IsUnspecified() {
		hostName, _ := os.Hostname()
		host = cmp.Or(hostName, "localhost")
	}
	return net.JoinHostPort(cmp.Or(strings.Trim(flagValue, "[]"), host), strconv.Itoa(boundAddress.Port))
}

// LoadRules returns the built-in rules, with the overrides in the --rules file, if any, applied.
func (f *Flags) LoadRules() (*rules.Rules, error) {
	if f.RulesFile == "" {
		return rules.LoadDefault(), nil
	}
	overrides, err := os.ReadFile(f.RulesFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the rules: %w", err)
	}
	r, err := rules.LoadDefault().ApplyOverrides(overrides)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.RulesFile, err)
	}
	return r, nil
}
