package game

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFlagNamesCoverEveryFlag(t *testing.T) {
	names := FlagNames()
	assert.Equal(t, bits.Len(uint(FlagDead))-1, slices.Index(names, "dead"), "FlagNames must be in the order of the bits")
	assert.Equal(t, "dead", names[len(names)-1], "FlagDead must be the last flag")
}
