// Package palette defines the game's colours: a named index for each, and its value at each colour depth.
package palette

import "infection/tui/term"

// The colour indices. A name that ends in Lit or Dark is the highlight or the shadow of its base colour.
const (
	// User interface colours. Each from Text to Pink is legible on Background, Panel and Raised.
	Background term.ColourIndex = iota
	Panel
	Raised
	Border
	Text
	Muted
	Faint
	Human
	Virus
	Success
	Warning
	Danger
	Energy
	Stone
	Iron
	Gold
	Health
	Shield

	// The favourite colours that a player can choose.
	Red
	Orange
	Yellow
	Green
	Cyan
	Blue
	Violet
	Pink

	// The sky gradient: SkyBandCount colours from the zenith down to the horizon.
	Sky
	_
	_
	_
	_
	_
	_
	_
	_
	_
	_
	_
	_
	_
	_
	_

	// Objects in the sky, and the background landscape.
	Star
	StarDim
	Sun
	Moon
	MoonShade
	Cloud
	Peak
	PeakLit
	Hill

	// Plants.
	Grass
	GrassLit
	Leaf
	LeafLit
	LeafDark
	Bark

	// The ground. Rock starts a gradient of RockBandCount colours, from light to dark.
	Dirt
	DirtLit
	DirtDark
	Clay
	ClayLit
	ClayDark
	Rock
	_
	_
	_
	_
	_
	_
	Bedrock
	Cave
	CaveMark
	Void
	Ore
	OreDark
	Glow
	GlowDark

	// Human bodies, buildings and weapons.
	White
	Steel
	SteelDark
	Soot
	Glass
	Navy
	Skin
	Flame
	Ember
	Smoke

	// Virus flesh, buildings and units.
	Flesh
	FleshDark
	FleshLit
	FleshPale
	Shell
	ShellLit
	Bone
	Disconnected
	DisconnectedDark
	Acid
	AcidDark
	colourCount
)

// The lengths of the gradients that start at Sky and at Rock.
const (
	SkyBandCount  = int(Star - Sky)
	RockBandCount = int(Bedrock - Rock)
)

// ParseFavouriteColour returns the index of the favourite colour called name, such as "red", or Text for an unknown
// name.
func ParseFavouriteColour(name string) term.ColourIndex {
	switch name {
	case "red":
		return Red
	case "orange":
		return Orange
	case "yellow":
		return Yellow
	case "green":
		return Green
	case "cyan":
		return Cyan
	case "blue":
		return Blue
	case "violet":
		return Violet
	case "pink":
		return Pink
	}
	return Text
}
