package scene

import (
	"infection/game"
	"infection/tui/palette"
	"infection/tui/scene/sprite"
	"infection/tui/term"
)

// selectFactionColour returns neutralColour for the neutral faction, palette.Virus for the virus, else palette.Human.
func selectFactionColour(faction game.Faction, neutralColour term.ColourIndex) term.ColourIndex {
	switch faction {
	case game.FactionNeutral:
		return neutralColour
	case game.FactionVirus:
		return palette.Virus
	}
	return palette.Human
}

// selectPlayerColour returns the favourite colour of player, or else the side's. For nil it returns the human colour.
func selectPlayerColour(player *game.PlayerInfo) term.ColourIndex {
	switch {
	case player == nil:
		return palette.Human
	case player.Look.Colour == "":
		return palette.SelectSideColour(player.Side)
	}
	return palette.ParseFavouriteColour(player.Look.Colour)
}

// darkColours holds a darker colour of similar hue for each favourite colour, from palette.Red to palette.Pink.
var darkColours = [...]term.ColourIndex{
	palette.Ember, palette.OreDark, palette.DirtLit, palette.Leaf,
	palette.GlowDark, palette.Navy, palette.Shell, palette.Flesh,
}

// selectDarkVariant returns the darker counterpart of a favourite colour, and palette.Glass for any other colour.
func selectDarkVariant(colour term.ColourIndex) term.ColourIndex {
	if colour < palette.Red || colour > palette.Pink {
		return palette.Glass
	}
	return darkColours[colour-palette.Red]
}

// buildSpriteColours returns the colours for the entities of owner, which may be nil. Accent is the owner's colour. So
// is Suit, unless owner.Look.Suit names a suit with colours of its own.
func buildSpriteColours(owner *game.PlayerInfo) sprite.Colours {
	accent := selectPlayerColour(owner)
	if owner != nil {
		switch owner.Look.Suit {
		case "suit_hazmat":
			return sprite.Colours{Accent: accent, Helmet: palette.Yellow, Visor: palette.Soot, Suit: palette.Orange}
		case "suit_arctic":
			return sprite.Colours{Accent: accent, Helmet: palette.Shield, Visor: accent, Suit: palette.White}
		case "suit_shadow":
			return sprite.Colours{Accent: accent, Helmet: palette.SteelDark, Visor: palette.Red, Suit: palette.SteelDark}
		case "suit_gold":
			return sprite.Colours{Accent: accent, Helmet: palette.Gold, Visor: palette.White, Suit: palette.Gold}
		}
	}
	return sprite.Colours{Accent: accent, Helmet: palette.White, Visor: palette.Skin, Suit: accent}
}

// selectBeamColour returns the colour of owner's beam at step pixels from its start. The owner may be nil.
func selectBeamColour(owner *game.PlayerInfo, step int) term.ColourIndex {
	if owner != nil {
		switch owner.Look.Beam {
		case "beam_red":
			return palette.Red
		case "beam_green":
			return palette.Green
		case "beam_violet":
			return palette.Violet
		case "beam_rainbow":
			return palette.Red + term.ColourIndex(step/2%int(palette.Pink-palette.Red))
		}
	}
	return palette.Energy
}
