package account

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"infection/keys/ratelimit"
)

// The rate limit on wrong codes. At this rate an address needs over a century to guess the code of one of 500 rooms.
const (
	wrongCodeInterval = 3 * time.Second
	wrongCodeBurst    = 20
)

// ErrTooManyWrongCodes is returned by CodeLimiter.RunAttempt.
var ErrTooManyWrongCodes = fmt.Errorf("too many wrong codes from your address: the limit is one every %v",
	wrongCodeInterval)

// CodeLimiter limits the rate at which an address can guess secret codes. It is safe for concurrent use.
type CodeLimiter struct {
	failures *ratelimit.PerAddress
}

func newCodeLimiter() *CodeLimiter {
	return &CodeLimiter{failures: ratelimit.NewPerAddress(wrongCodeInterval, wrongCodeBurst)}
}

// RunAttempt runs attempt, and consumes a token of addr if it returns errWrongCode. If addr has no token left, it
// returns ErrTooManyWrongCodes without running attempt, so that the result does not reveal whether the code is correct.
func (l *CodeLimiter) RunAttempt(addr netip.Addr, errWrongCode error, attempt func() error) error {
	if l.failures.IsExhausted(addr) {
		return ErrTooManyWrongCodes
	}
	err := attempt()
	if errors.Is(err, errWrongCode) {
		l.failures.ConsumeToken(addr)
	}
	return err
}
