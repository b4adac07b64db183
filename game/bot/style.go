package bot

// Style selects a bot's overall plan in a mode with sides. All but the balanced one exist to test game balance.
type Style string

// The styles. Their values are stored in checkpoints and accepted as command-line flags.
const (
	StyleBalanced Style = "balanced"
	StyleRush     Style = "rush"   // ignores the vents, and attacks the enemy's home directly
	StyleTurtle   Style = "turtle" // defends one vent and its home, and starts no raids
	StyleIdle     Style = "idle"   // sends no commands
)
