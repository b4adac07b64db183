package account

// Constants for the external tests, which drive accounts through a lobby.
const (
	SignUpInterval    = signUpInterval
	WrongCodeBurst    = wrongCodeBurst
	WrongCodeInterval = wrongCodeInterval
)

// ErrSignUpRate is errSignUpRate, for the external tests.
var ErrSignUpRate = errSignUpRate

// CountIndexEntries returns the number of name claims plus the number of indexed owners in the Service of account a.
func CountIndexEntries(a *Account) int {
	a.service.mu.Lock()
	defer a.service.mu.Unlock()
	return len(a.service.names) + len(a.service.sessions)
}

// CountWrongCodeBuckets returns the number of addresses that the wrong-code rate limiter tracks.
func CountWrongCodeBuckets(a *Account) int { return a.service.codeLimiter.failures.Len() }
