package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPublicAddressMustBeHostWithOptionalPort(t *testing.T) {
	validateAddress := func(address string) error {
		flags := Flags{ListenAddress: ":2222", RelayListenAddress: ":0", PublicAddress: address}
		return flags.Validate()
	}
	for _, address := range []string{"a.org", "a.org:22", "10.0.0.1", "2001:db8::1", "[2001:db8::1]", "[::1]:2222"} {
		assert.NoError(t, validateAddress(address), address)
	}
	for _, address := range []string{"https://a.org", "a.org:abc", "a.org:", ":2222", "a.org:70000", "me@a.org", "a b"} {
		assert.Error(t, validateAddress(address), address)
	}
}
