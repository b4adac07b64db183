package term

// substituteForLimitedFont returns a replacement for r if Courier New and Consolas lack it, otherwise r. Their only
// block elements are the full block, halves and shades, and they have no heavy, rounded or diagonal lines.
func substituteForLimitedFont(r rune) rune {
	switch r {
	case '▁', '▂', '▖', '▗', '▏', '▎', '▔', '▕':
		return ' '
	case '▃', '▅', '▚', '▞':
		return lowerHalf
	case '▘', '▝':
		return upperHalf
	case '▍', '▋':
		return '▌'
	case '▆', '▇', '▊', '▉', '▙', '▛', '▜', '▟':
		return fullBlock
	case '━', '╸':
		return '─'
	case '┃', '╽':
		return '│'
	case '╷', '╻':
		return ','
	case '╹':
		return '\''
	case '╭':
		return '┌'
	case '╮':
		return '┐'
	case '╯':
		return '┘'
	case '╰':
		return '└'
	case '▸':
		return '►'
	case '◆':
		return '♦'
	case '╱', '╲', '╳':
		return substituteASCII(r)
	}
	return r
}

// substituteForLinuxConsole extends substituteForLimitedFont to the glyphs that the kernel's or Debian's console font
// lacks. It keeps half blocks although Debian's fonts lack them, because the sprites depend on them.
func substituteForLinuxConsole(r rune) rune {
	r = substituteForLimitedFont(r)
	switch r {
	case '●':
		return '•'
	case '▬', '▪':
		return '■'
	case '▓':
		return '▒'
	case '∙':
		return '·'
	case '⌂':
		return '▲'
	case '►', '◄', '‹', '›', '○', '×', '…':
		return substituteASCII(r)
	}
	return r
}
