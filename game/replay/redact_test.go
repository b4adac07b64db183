package replay

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game/rules"
)

func TestRedactSegmentChangesOnlyPlayerName(t *testing.T) {
	for _, name := range []string{"Zoë", "pink"} { // "pink" is also the player's colour
		snapshots := buildSampleSnapshots(rules.LoadDefault())
		knownRules := snapshots[0].Rules
		info := snapshots[0].Players[0].PlayerInfo // all snapshots share this PlayerInfo
		info.Name = name
		segment := recordToNewStore(t, snapshots).segments[0]

		redacted, err := NewRedactor([]string{name}, "nobody").RedactSegment(segment, knownRules)
		require.NoError(t, err)
		payload, err := getSegmentFormat().ReadContainer(redacted.Data)
		require.NoError(t, err)
		assert.NotContains(t, string(payload), "Zoë")
		info.Name = "nobody"
		requireReaderReturns(t, newSingleSegmentReader(redacted.Data, knownRules), snapshots...)
	}
}
