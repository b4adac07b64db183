package room

import (
	"time"

	"github.com/fxamacker/cbor/v2"

	"infection/game/sim"
)

// Constants for the external tests, which drive rooms through a lobby.
const (
	AnonymousGuestName    = anonymousGuestName
	BotLimitRetryInterval = botLimitRetryInterval
	ChatRateWindow        = chatRateWindow
	CommandQueueSize      = commandQueueSize
	MajorityReadyDelay    = majorityReadyDelay
	MaxCatchUpTicks       = maxCatchUpTicks
	MaxChatHistoryLines   = maxChatHistoryLines
	MaxCommandsPerTick    = maxCommandsPerTick
	MinForfeitTicks       = minForfeitTicks
	OverStageDuration     = overStageDuration
	QuickPlayDelay        = quickPlayDelay
	QuickPlayFilledDelay  = quickPlayFilledDelay
	RestoreTimeout        = restoreTimeout
	SampleCheckpoint      = sampleCheckpoint
	SandboxIdleTimeout    = sandboxIdleTimeout
	SaveInterval          = saveInterval
	SeatChangeBurst       = seatChangeBurst
	SeatChangeInterval    = seatChangeInterval
	StandInDelay          = standInDelay
	TargetPopulation      = targetPopulation
)

// Errors and helpers for the external tests.
var (
	ErrAbandoned      = errAbandoned
	ErrAddressBanned  = errAddressBanned
	ErrDeserted       = errDeserted
	ErrNoSides        = errNoSides
	ErrOwnerBanned    = errOwnerBanned
	ErrSeatChangeRate = errSeatChangeRate
	ErrSideFull       = errSideFull
	ErrTutorial       = errTutorial

	DecodeCheckpointStrictly = decodeCheckpointStrictly
)

// RunWithGame runs fn on the goroutine of the room of c, with the state of its match.
func RunWithGame(c *Controls, fn func(*sim.State)) {
	c.participant.runInRoom(func(st *state) { fn(st.match.game) })
}

// GetMatchSetup returns the mode, seed and rules from which the match of c was generated.
func GetMatchSetup(c *Controls) (setup sim.Setup) {
	c.participant.runInRoom(func(st *state) {
		setup = sim.Setup{Mode: st.settings.Mode, Seed: st.match.Seed, Rules: st.settings.Rules}
	})
	return setup
}

// GetTimeUntilSave returns the time until the next checkpoint of the room of c.
func GetTimeUntilSave(c *Controls) (duration time.Duration) {
	c.participant.runInRoom(func(st *state) { duration = time.Until(st.schedule.nextSaveAt) })
	return duration
}

// CountQueuedCommands returns the number of commands of c that its room has not received yet.
func CountQueuedCommands(c *Controls) int { return len(c.participant.commands) }

// CountUnstoredSegments returns the number of replay segments on c's server that are not yet in the database.
func CountUnstoredSegments(c *Controls) (count int64) {
	count = -1 // the value returned if c is in no room
	c.participant.runInRoom(func(st *state) { count = st.config.Database.UnstoredSegmentCount() })
	return count
}

// StepToResult runs the match of c to its end, without waiting for the clock.
func StepToResult(c *Controls) {
	c.participant.runInRoom(func(st *state) {
		for st.match != nil {
			st.stepMatch()
		}
	})
}

// StepAndDisconnect runs one tick and disconnects c in the same request.
func StepAndDisconnect(c *Controls) (matchID string) {
	c.participant.runInRoom(func(st *state) {
		matchID = st.match.ID
		st.stepMatch()
		st.disconnectParticipant(c.participant)
	})
	return matchID
}

// ForceForfeit submits a result for the match of c, as if all its people had left.
func ForceForfeit(c *Controls) {
	c.participant.runInRoom(func(st *state) {
		st.match.game.Tick = minForfeitTicks
		st.forfeitMatch()
		st.requestImmediateSave()
	})
}

// ReencodeCheckpoint decodes a stored checkpoint, and encodes its room and its game again. gameData is nil if there is
// no match.
func ReencodeCheckpoint(data []byte) (roomData, gameData []byte, err error) {
	decoded, err := new(checkpointDecoder).decodeCheckpoint(data)
	if err != nil {
		return nil, nil, err
	}
	roomData, err = cbor.Marshal(decoded.room)
	if err == nil && decoded.room.Match != nil {
		gameData, err = decoded.room.Match.game.CreateCheckpoint().MarshalBinary()
	}
	return roomData, gameData, err
}
