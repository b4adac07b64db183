package playback

// ErrReplayDamaged is errReplayDamaged, for the external tests.
var ErrReplayDamaged = errReplayDamaged
