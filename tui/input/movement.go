package input

import "time"

// Direction is one of the four movement keys.
type Direction uint8

// The directions. For a walking body, Up jumps or climbs, and Down digs.
const (
	Left Direction = iota
	Right
	Up
	Down
)

// AxisCommand is a movement command for one axis. It replaces the previous command for that axis, and the simulation
// times its duration.
type AxisCommand struct {
	IsVertical bool
	Sign       int8          // -1 is left or up, 1 is right or down, and 0 stops
	Duration   time.Duration // how long to move; 0 means until the next command for this axis
	// UntilLanding extends the command beyond Duration while the body is airborne.
	UntilLanding bool
}

const (
	stepDuration = 111 * time.Millisecond // the time to run one block
	// repeatDuration is the movement time for a repeated press. It exceeds the slowest key repeat interval, and is
	// below 150 ms.
	repeatDuration = 133 * time.Millisecond
	// maxRepeatGap is the longest gap between presses that count as repeats. It is just below the shortest initial
	// delay of key repeat.
	maxRepeatGap = 240 * time.Millisecond
	// carryOverDuration is how long movement continues after another key ends the movement key's repeats. It is just
	// above the longest initial delay of key repeat.
	carryOverDuration   = 700 * time.Millisecond
	jumpDirectionWindow = 350 * time.Millisecond // a jump this soon after a horizontal key moves in that direction
	// A horizontal key pressed within airControlWindow after a jump moves the body until it lands.
	airControlWindow = 600 * time.Millisecond
	// minHoldDuration is the shortest movement, so that a press and a release in one packet still span a tick.
	minHoldDuration = 50 * time.Millisecond
)

// MovementTracker converts movement key events into AxisCommands. If the terminal reports key releases, a key is active
// while it is held. Otherwise holding is inferred from timing: a terminal sends one press, pauses and then repeats the
// key, until any other key is pressed. The zero value controls a walking body, without gliding.
type MovementTracker struct {
	// IsFloating makes the vertical axis behave like the horizontal one. Call Stop after changing it.
	IsFloating bool
	// IsGlideEnabled keeps a direction active until it is explicitly stopped. Call Stop after changing it.
	IsGlideEnabled bool

	hasKeyReleases bool    // at least one release event has arrived
	isKeyDown      [4]bool // whether each movement key is held, indexed by Direction
	axes           [2]axisState
	jumpTime       time.Time
}

// The indices of MovementTracker.axes.
const (
	horizontalAxis = iota
	verticalAxis
)

// axisState holds the latest command and key press of one axis.
type axisState struct {
	sign        int8
	pressTime   time.Time
	pressCount  int       // the number of consecutive presses at most maxRepeatGap apart
	endTime     time.Time // when the latest command expires, unless isUnlimited
	isUnlimited bool      // the latest command lasts until the next one replaces it
}

func (d Direction) toAxisIndex() int      { return int(d / 2) }
func (d Direction) toSign() int8          { return int8(d%2)*2 - 1 }
func (d Direction) toOpposite() Direction { return d ^ 1 }

func (a *axisState) isMoving(now time.Time) bool {
	return a.sign != 0 && (a.isUnlimited || now.Before(a.endTime))
}

// HandlePress returns the commands for a press or repeat of the movement key d.
func (m *MovementTracker) HandlePress(now time.Time, d Direction) []AxisCommand {
	m.isKeyDown[d] = true
	switch {
	case m.isGlideDirection(d):
		if a := &m.axes[d.toAxisIndex()]; m.IsFloating && a.sign == -d.toSign() {
			// A floating body uses all four keys to move, so the opposite key stops it.
			return []AxisCommand{m.issueStopCommand(now, d.toAxisIndex())}
		}
		return m.issueUnlimitedCommand(now, d)
	case m.IsGlideEnabled && d == Down && m.axes[horizontalAxis].isMoving(now):
		return []AxisCommand{m.issueStopCommand(now, horizontalAxis)}
	case m.hasKeyReleases:
		return m.issueUnlimitedCommand(now, d)
	}
	return m.handleTimedPress(now, d)
}

// handleTimedPress is HandlePress for a terminal that reports no releases. It may also extend or stop the movement on
// the other axis, whose key repeats this press has ended.
func (m *MovementTracker) handleTimedPress(now time.Time, d Direction) []AxisCommand {
	horizontal := &m.axes[horizontalAxis]
	commands := []AxisCommand{m.issueTimedCommand(now, d)}
	switch other := &m.axes[1-d.toAxisIndex()]; {
	case m.IsGlideEnabled:
	case m.IsFloating:
		// The other axis's key was repeating, so it is probably still held: move diagonally.
		if other.isMoving(now) && other.pressCount > 1 && m.axes[d.toAxisIndex()].pressCount == 1 {
			commands[0] = m.issueCommand(now, d.toAxisIndex(), d.toSign(), carryOverDuration)
			commands = append(commands, m.issueCommand(now, 1-d.toAxisIndex(), other.sign, carryOverDuration))
		}
	case d == Up:
		m.jumpTime = now
		if horizontal.isMoving(now) || horizontal.sign != 0 && now.Sub(horizontal.pressTime) <= jumpDirectionWindow {
			carryOver := m.issueCommand(now, horizontalAxis, horizontal.sign, stepDuration)
			carryOver.UntilLanding = true
			commands = append(commands, carryOver)
		}
	case d == Down:
		if horizontal.sign != 0 && (horizontal.pressCount > 1 || now.Sub(horizontal.pressTime) >= stepDuration) {
			commands = append(commands, m.issueStopCommand(now, horizontalAxis))
		}
	default:
		commands[0].UntilLanding = now.Sub(m.jumpTime) < airControlWindow
	}
	return commands
}

// isGlideDirection reports whether gliding applies to the axis of d.
func (m *MovementTracker) isGlideDirection(d Direction) bool {
	return m.IsGlideEnabled && (m.IsFloating || d.toAxisIndex() == horizontalAxis)
}

// issueUnlimitedCommand returns a command that moves in direction d until the next command for its axis.
func (m *MovementTracker) issueUnlimitedCommand(now time.Time, d Direction) []AxisCommand {
	if a := &m.axes[d.toAxisIndex()]; !a.isUnlimited || a.sign != d.toSign() {
		a.pressTime = now
	}
	return []AxisCommand{m.issueCommand(now, d.toAxisIndex(), d.toSign(), 0)}
}

// issueTimedCommand records a press and returns a timed command in direction d. The command lasts for one block or, if
// presses are at most maxRepeatGap apart, until the next one is expected.
func (m *MovementTracker) issueTimedCommand(now time.Time, d Direction) AxisCommand {
	a := &m.axes[d.toAxisIndex()]
	gap := now.Sub(a.pressTime)
	if a.sign != d.toSign() || gap > maxRepeatGap {
		a.pressCount = 0
	}
	a.pressCount++
	a.pressTime = now
	duration := stepDuration
	if a.pressCount > 1 {
		duration = repeatDuration
	}
	if a.pressCount > 2 && gap > repeatDuration { // too slow for key repeat, so the player is tapping
		duration = gap + gap/4
	}
	return m.issueCommand(now, d.toAxisIndex(), d.toSign(), duration)
}

// HandleRelease returns the commands for the release of the movement key d.
func (m *MovementTracker) HandleRelease(now time.Time, d Direction) []AxisCommand {
	m.isKeyDown[d] = false
	return append(m.HandleOtherRelease(now), m.releaseDirection(now, d)...)
}

// releaseDirection returns the commands that end movement in direction d. It stops the axis, no earlier than
// minHoldDuration after the press, or reverses it if the opposite key is held. It returns nil if the axis glides or
// does not move in direction d.
func (m *MovementTracker) releaseDirection(now time.Time, d Direction) []AxisCommand {
	a := &m.axes[d.toAxisIndex()]
	switch holdDuration := now.Sub(a.pressTime); {
	case m.isGlideDirection(d) || a.sign != d.toSign():
		return nil
	case m.isKeyDown[d.toOpposite()]:
		return m.issueUnlimitedCommand(now, d.toOpposite())
	case holdDuration < minHoldDuration:
		return []AxisCommand{m.issueCommand(now, d.toAxisIndex(), a.sign, minHoldDuration)}
	}
	return []AxisCommand{m.issueStopCommand(now, d.toAxisIndex())}
}

// HandleOtherRelease records that the terminal reports releases; call it for the release of a non-movement key. On the
// first release, unless gliding is enabled, it returns an unlimited command for each movement key that is still down.
func (m *MovementTracker) HandleOtherRelease(now time.Time) (commands []AxisCommand) {
	for d := Left; d <= Down && !m.hasKeyReleases; d++ {
		if m.isKeyDown[d] && !m.IsGlideEnabled {
			commands = append(commands, m.issueUnlimitedCommand(now, d)...)
		}
	}
	m.hasKeyReleases = true
	return commands
}

// HasKeyReleases reports whether the terminal has reported a key release, in which case keys are active while they are
// held.
func (m *MovementTracker) HasKeyReleases() bool { return m.hasKeyReleases }

// HandleActionKey returns the commands for an aim or action key. Such a key ends the repeats of a held movement key, so
// if the terminal reports no releases, timed horizontal or floating movement is extended by carryOverDuration. Do not
// call it for mouse events, which end no repeats.
func (m *MovementTracker) HandleActionKey(now time.Time) (commands []AxisCommand) {
	for i := range m.axes {
		a := &m.axes[i]
		if !m.hasKeyReleases && !a.isUnlimited && a.isMoving(now) && (i == horizontalAxis || m.IsFloating) {
			carryOver := m.issueCommand(now, i, a.sign, carryOverDuration)
			carryOver.UntilLanding = !m.IsFloating && now.Sub(m.jumpTime) < airControlWindow
			commands = append(commands, carryOver)
		}
	}
	return commands
}

// Stop releases all keys and returns the commands that stop both axes. Call it when the terminal loses focus, a panel
// captures the keyboard or a setting changes.
func (m *MovementTracker) Stop() []AxisCommand {
	m.isKeyDown = [4]bool{}
	m.axes = [2]axisState{}
	m.jumpTime = time.Time{}
	return []AxisCommand{{}, {IsVertical: true}}
}

func (m *MovementTracker) issueStopCommand(now time.Time, axisIndex int) AxisCommand {
	return m.issueCommand(now, axisIndex, 0, 0)
}

// issueCommand records a command as the state of its axis and returns it. A duration of 0 is unlimited.
func (m *MovementTracker) issueCommand(now time.Time, axisIndex int, sign int8, duration time.Duration) AxisCommand {
	a := &m.axes[axisIndex]
	a.sign = sign
	a.endTime = now.Add(duration)
	a.isUnlimited = duration == 0
	return AxisCommand{IsVertical: axisIndex == verticalAxis, Sign: sign, Duration: duration}
}
