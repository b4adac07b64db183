package game

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game/internal/codec"
)

func TestRejectReasonRoundTripsThroughStoredName(t *testing.T) {
	storedNames := map[RejectReason]string{"": "", "code_without_row": "code_without_row"}
	for _, row := range storedRejectNames {
		require.NotContains(t, storedNames, row.reason, "duplicate code")
		assert.Regexp(t, `^[a-z_]+$`, string(row.reason))
		storedNames[row.reason] = row.name
	}
	for reason, name := range storedNames {
		expected, err := codec.Encode(name)
		require.NoError(t, err)
		actual, err := codec.Encode(reason)
		require.NoError(t, err)
		assert.Equal(t, expected, actual, "CBOR of %q", reason)

		var decoded RejectReason
		_, err = codec.Decode(actual, &decoded)
		require.NoError(t, err)
		assert.Equal(t, reason, decoded)
	}
}

func TestRejectReasonEncodesAsCodeInJSON(t *testing.T) {
	actual, err := json.Marshal(RejectNeedsEnergy)
	require.NoError(t, err)
	assert.JSONEq(t, `"needs_energy"`, string(actual))
}
