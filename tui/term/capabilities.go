package term

import (
	"fmt"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Capabilities describes a terminal. It is inferred from the terminal's name, then refined by its replies to queries.
type Capabilities struct {
	Target
	// Queries holds the sequences that ask the terminal for its other capabilities. Send it before a frame that clears the
	// screen, because some terminals print sequences that they do not recognise.
	Queries string

	hasKittyKeyboard, hasWin32Input bool
	kittyFlags                      int  // the kitty keyboard flags of the latest reply
	hasLegacyKittyKeyboard          bool // the terminal may resend Enter, Tab and Backspace on release
	isGNUScreen                     bool
}

const (
	modeQueries = ansi.RequestModeSynchronizedOutput + ansi.RequestModeWin32Input +
		ansi.RequestKittyKeyboard + ansi.RequestNameVersion
	// These request the terminfo entries RGB and Tc, and test whether an RGB colour is read back unchanged.
	colourQueries = "\x1bP+q524742\x1b\\\x1bP+q5463\x1b\\" + "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m"
)

// DetectCapabilities infers capabilities from name, the client's TERM, and env, the client's environment variables. It
// ignores the server's environment.
func DetectCapabilities(name string, env []string) Capabilities {
	name = strings.ToLower(name)
	family, _, _ := strings.Cut(strings.ReplaceAll(name, ".", "-"), "-")
	nameContains := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	environment := uv.Environ(env)
	c := Capabilities{Queries: modeQueries, hasLegacyKittyKeyboard: nameContains("kitty", "foot", "alacritty")}
	// PuTTY sets TERM to xterm. A real xterm answers the version query, which clears the limited-font flag.
	c.Target = Target{Depth: Colours256, CanShiftRows: true, HasLimitedFont: name == "xterm" || family == "putty"}
	if family == "screen" { // tmux, as well as GNU screen, may set TERM to "screen"
		c.Queries += ansi.RequestSecondaryDeviceAttributes
	}
	switch colourTerm := strings.ToLower(environment.Getenv("COLORTERM")); {
	case slices.Contains([]string{"dumb", "vt52", "vt100"}, family):
		c.Depth = ASCII
		c.CanShiftRows = false
		c.Queries = ""
	case slices.Contains([]string{"vt102", "vt220", "vt320", "vt420", "vt520"}, family):
		c.Depth = ASCII
		c.Queries = ""
	case environment.Getenv("NO_COLOR") != "" || nameContains("-mono"):
		c.Depth = ASCII
	case slices.Contains([]string{"linux", "ansi", "cons25", "cygwin", "pcansi", "wsvt25"}, family):
		c.Depth = Colours16
		c.Queries = ""
	case family == "screen":
		// GNU screen forwards COLORTERM but not true colour, and prints the text of a DCS query.
		if !nameContains("256") {
			c.Depth = Colours16
		}
	case colourTerm == "truecolor" || colourTerm == "24bit" ||
		nameContains("direct", "truecolor", "kitty", "ghostty", "alacritty", "wezterm", "foot", "contour"):
		c.Depth = TrueColour
	case nameContains("-16color", "-8color", "-88color", "-color") || name == "rxvt":
		c.Depth = Colours16
	default:
		c.Queries += colourQueries
	}
	return c
}

// ApplyQueryReply updates c from the terminal's reply to one of c.Queries. It ignores any other event.
func (c *Capabilities) ApplyQueryReply(reply uv.Event) {
	hasTrueColour := false
	switch r := reply.(type) {
	case uv.ModeReportEvent:
		isSupported := r.Value == ansi.ModeSet || r.Value == ansi.ModeReset
		switch r.Mode {
		case ansi.ModeSynchronizedOutput:
			c.HasSyncOutput = isSupported
		case ansi.ModeWin32Input:
			c.hasWin32Input = isSupported
		}
	case uv.KeyboardEnhancementsEvent:
		c.hasKittyKeyboard = true
		c.kittyFlags = r.Flags
	case uv.SecondaryDeviceAttributesEvent:
		c.isGNUScreen = len(r) > 0 && r[0] == 'S'
	case uv.TerminalVersionEvent:
		c.hasLegacyKittyKeyboard = isOlderVersion(r.Name, "kitty(0.%d", 33) || isOlderVersion(r.Name, "foot(1.%d", 20)
		c.HasLimitedFont = false
		c.HasGlyphOverhang = strings.HasPrefix(r.Name, "XTerm(")
	case uv.CapabilityEvent:
		name, _, _ := strings.Cut(r.Content, "=")
		hasTrueColour = name == "RGB" || name == "Tc"
	case uv.UnknownDcsEvent:
		hasTrueColour = strings.Contains(strings.ReplaceAll(string(r), ":", ";"), ";1;2;3")
	}
	if hasTrueColour && c.Depth == Colours256 {
		c.Depth = TrueColour
	}
}

// isOlderVersion reports whether version matches format and its minor version, the %d, is below fixedMinor.
func isOlderVersion(version, format string, fixedMinor int) bool {
	var minor int
	_, err := fmt.Sscanf(version, format, &minor)
	return err == nil && minor < fixedMinor
}

// EchoesReleases reports whether, as of its last reply, the terminal sends Enter, Tab and Backspace a second time
// on release.
func (c *Capabilities) EchoesReleases() bool {
	return c.hasLegacyKittyKeyboard && c.kittyFlags&ansi.KittyReportEventTypes != 0
}

// SelectModes returns the modes for gameplay if isPlaying, otherwise those for menus and text entry.
func (c *Capabilities) SelectModes(isPlaying bool) Modes {
	// With mouse reports enabled, GNU screen withholds Esc until the next key.
	m := Modes{NoMouse: c.isGNUScreen}
	if isPlaying {
		m.MouseMotion = !m.NoMouse
		m.KittyKeyboard = c.hasKittyKeyboard
		m.Win32Input = c.hasWin32Input && !c.hasKittyKeyboard
	}
	return m
}
