package sshd

import (
	"errors"
	"net"
	"strings"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"infection/keys"
)

// adminUser is the user name that accepts only admin keys, so that a client with many keys tries the next one.
const adminUser = "admin"

// noTouchRequired is the extension that makes the library accept a security key's signature without user presence.
const noTouchRequired = "no-touch-required"

// acceptPublicKey reports whether key may authenticate, and sets noTouchRequired in ctx's permissions unless key needs
// a touch. It is also called for keys that the client cannot sign with, so it must not record an identity. A banned key
// is accepted here and rejected later with the reason; otherwise the client would fall back to guest access.
func (s *Server) acceptPublicKey(ctx ssh.Context, key ssh.PublicKey) bool {
	identity := keys.NewIdentity(key, ctx.User(), getConn(ctx).remoteAddr)
	isAdmin := s.options.Admins.Has(identity, time.Now())
	identity.TouchWaived = true
	// As in OpenSSH, an admin's security key needs a touch unless its line in the admins file has no-touch-required.
	if !isAdmin || s.options.Admins.Has(identity, time.Now()) {
		ctx.Permissions().Extensions = map[string]string{noTouchRequired: ""}
	}
	return isAdmin || ctx.User() != adminUser
}

// isTouchWaived reports whether key is a security key that did not need a touch to authenticate: noTouchRequired is set
// in permissions, or in key's certificate, which any client can self-sign.
func isTouchWaived(key ssh.PublicKey, permissions *gossh.Permissions) bool {
	if key == nil || !strings.HasPrefix(key.Type(), "sk-") {
		return false
	}
	_, isWaived := permissions.Extensions[noTouchRequired]
	if certificate, ok := key.(*gossh.Certificate); ok && !isWaived {
		_, isWaived = certificate.Extensions[noTouchRequired]
	}
	return isWaived
}

func newHandshakeConfig(ssh.Context) *gossh.ServerConfig {
	var hasSentBanner bool
	return &gossh.ServerConfig{
		Config: gossh.Config{
			// The larger key exchanges are omitted: each would let a client consume milliseconds of server CPU.
			KeyExchanges: []string{gossh.KeyExchangeMLKEM768X25519, gossh.KeyExchangeCurve25519, gossh.KeyExchangeECDHP256},
		},
		MaxAuthTries: maxAuthTries,
		// Keyboard-interactive authenticates guests. Clients try it after their keys, and show no prompt without a
		// challenge.
		KeyboardInteractiveCallback: func(
			metadata gossh.ConnMetadata, _ gossh.KeyboardInteractiveChallenge,
		) (*gossh.Permissions, error) {
			switch {
			case metadata.User() != adminUser:
				return &gossh.Permissions{}, nil
			case hasSentBanner:
				return nil, ssh.ErrPermissionDenied
			}
			hasSentBanner = true
			return nil, &gossh.BannerError{
				Err:     ssh.ErrPermissionDenied,
				Message: "The user name admin takes only an admin's key. To play, use another: ssh -l NAME ...\r\n",
			}
		},
	}
}

// buildIdentity returns the connection's identity. Call it only after the handshake, when the key in ctx is the one
// that signed.
func buildIdentity(ctx ssh.Context) keys.Identity {
	key, _ := ctx.Value(ssh.ContextKeyPublicKey).(ssh.PublicKey)
	identity := keys.NewIdentity(key, ctx.User(), getConn(ctx).remoteAddr)
	identity.TouchWaived = isTouchWaived(key, getConn(ctx).getSSHConn().Permissions)
	return identity
}

func (s *Server) reportFailedHandshake(raw net.Conn, err error) {
	if _, isRejection := errors.AsType[*rejection](err); isRejection || errors.Is(err, net.ErrClosed) {
		return
	}
	s.drops.incrementCount(droppedBadHandshake)
	// The library does not export this error, and closes the connection before a reason can be sent.
	if strings.Contains(err.Error(), "user presence") && s.hintLogLimiter.Allow() {
		s.options.Log.Warn(
			"an admin's security key was not touched; to allow that, start its line in the admins file with "+noTouchRequired,
			"address", raw.RemoteAddr())
	}
}
