package world

import (
	"testing"

	"infection/world/schematest"
)

func TestStoredNamesArePinned(t *testing.T) {
	paths := schematest.ListPaths[storedMap](t, schematest.Format{TagKeys: []string{"cbor"}}, "map")
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt", paths)
}
