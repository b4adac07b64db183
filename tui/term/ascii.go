package term

// substituteASCII returns the ASCII character that best approximates a box, block, arrow or other symbol. It returns
// other runes, such as the letters and emoji of names and chat, unchanged.
func substituteASCII(r rune) rune {
	switch r {
	case '─', '━', '┄', '┅', '┈', '┉', '╌', '╍', '╴', '╶', '‐', '‑', '–', '—', '−':
		return '-'
	case '═', '≡', '▬':
		return '='
	case '│', '┃', '║', '┆', '┇', '┊', '┋', '╎', '╏', '╵', '╷', '▌', '▐', '▏', '▎', '▍', '▕', '↕':
		return '|'
	case '╱':
		return '/'
	case '╲':
		return '\\'
	case '╳', '×', '✗', '✘', '✕':
		return 'x'
	case '▀', '▔', '“', '”':
		return '"'
	case '▄', '▁', '▂', '▃':
		return '_'
	case '‘', '’':
		return '\''
	case '░', '·', '…', '∙':
		return '.'
	case '▒':
		return ':'
	case '←', '◀', '◄', '◂', '◁', '‹', '«', '≤', '↵', '⏎':
		return '<'
	case '→', '▶', '►', '▸', '▷', '›', '»', '≥', '❯':
		return '>'
	case '↑', '▲', '▴', '△':
		return '^'
	case '↓', '▼', '▾', '▽':
		return 'v'
	case '○', '◦', '◇', '□', '°':
		return 'o'
	case '✓', '✔', '√':
		return '+'
	case '\u00a0':
		return ' '
	}
	switch {
	case r >= 0x2500 && r < 0x2580: // the other box-drawing characters
		return '+'
	case r >= 0x2580 && r <= 0x25A0: // the other block elements
		return '#'
	case r >= 0x2000 && r <= 0x2BFF && isSingleWidth(r):
		return '*'
	}
	return r
}
