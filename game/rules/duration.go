package rules

import "time"

// TickInterval is the wall-clock time between two ticks, rounded down to a nanosecond.
const TickInterval = time.Second / time.Duration(Second)

// Duration converts t to wall-clock time.
func (t Ticks) Duration() time.Duration {
	return time.Duration(t) * time.Second / time.Duration(Second)
}

// DurationToTicks converts d to the nearest tick count.
func DurationToTicks(d time.Duration) Ticks {
	return Ticks((d*time.Duration(Second) + time.Second/2) / time.Second)
}
