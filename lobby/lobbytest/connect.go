package lobbytest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"net/netip"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"infection/keys"
	"infection/lobby"
)

// DeriveKey returns a key that depends only on name.
func DeriveKey(name string) ssh.PublicKey {
	seed := sha256.Sum256([]byte(name))
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(seed[:]).Public())
	if err != nil {
		panic(err) // unreachable: package ssh supports every Ed25519 key
	}
	return key
}

// DeriveIdentity returns an identity whose key and IPv6 /64 depend only on name.
func DeriveIdentity(name string) keys.Identity {
	sum := sha256.Sum256([]byte(name))
	addr := netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, sum[0], sum[1], sum[2], sum[3]})
	return keys.NewIdentity(DeriveKey(name), name, addr)
}

// Connect returns an interactive client for identity, and closes it when the test ends.
func (s *Server) Connect(identity keys.Identity) *lobby.Client {
	s.T.Helper()
	client, err := s.Lobby.Connect(s.T.Context(), identity)
	require.NoError(s.T, err)
	s.setListenersAndCleanup(client)
	return client
}

func (s *Server) setListenersAndCleanup(client *lobby.Client) {
	client.SetListeners(func() {}, func() {})
	s.T.Cleanup(client.Close)
}

// ConnectPlayer connects with DeriveIdentity(name), and creates a profile called name if the key has none.
func (s *Server) ConnectPlayer(name string) *lobby.Client {
	s.T.Helper()
	return s.ConnectPlayerFrom(name, name)
}

// ConnectPlayerFrom is ConnectPlayer from the address of DeriveIdentity(addressName).
func (s *Server) ConnectPlayerFrom(addressName, name string) *lobby.Client {
	s.T.Helper()
	client := s.Connect(keys.NewIdentity(DeriveKey(name), name, DeriveIdentity(addressName).Addr))
	if client.User().Name == "" {
		require.NoError(s.T, client.Account().SetName(s.T.Context(), name))
	}
	return client
}

// ConnectRatedPlayer is ConnectPlayer that also sets the profile's rating.
func (s *Server) ConnectRatedPlayer(name string, rating int) *lobby.Client {
	s.T.Helper()
	client := s.ConnectPlayer(name)
	s.RunSQL("UPDATE profiles SET rating = $1 WHERE name = $2", rating, name)
	client.Account().ReloadProfile(s.T.Context())
	return client
}

// ConnectKeyless connects without a key, from the address of DeriveIdentity(sshUser). The client has no name.
func (s *Server) ConnectKeyless(sshUser string) *lobby.Client {
	s.T.Helper()
	return s.Connect(keys.NewIdentity(nil, sshUser, DeriveIdentity(sshUser).Addr))
}

// ConnectGuest is ConnectKeyless that also sets the client's name.
func (s *Server) ConnectGuest(name string) *lobby.Client {
	s.T.Helper()
	client := s.ConnectKeyless(name)
	require.NoError(s.T, client.Account().SetName(s.T.Context(), name))
	return client
}

// ConnectAdmin connects with the key in the admins file. The client has no name.
func (s *Server) ConnectAdmin() *lobby.Client {
	s.T.Helper()
	return s.Connect(DeriveIdentity(adminName))
}
