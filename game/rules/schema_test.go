package rules

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/world/schematest"
)

func TestStoredNamesArePinned(t *testing.T) {
	paths := schematest.ListPaths[Rules](t, schematest.Format{TagKeys: []string{"toml"}}, "rules")
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt", paths)
}

func TestBuiltInAndPinnedRulesHaveOnlyKnownKeys(t *testing.T) {
	pinned, err := os.ReadFile("../testdata/pinned.toml")
	require.NoError(t, err)
	for name, text := range map[string]string{"rules.toml": builtInTOML, "pinned.toml": string(pinned)} {
		assert.NoError(t, newTOMLDecoder(text).DisallowUnknownFields().Decode(new(Rules)), name)
	}
}
