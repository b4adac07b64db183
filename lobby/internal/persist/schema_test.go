package persist

import (
	"testing"

	"infection/world/schematest"
)

func TestStoredNamesArePinned(t *testing.T) {
	format := schematest.Format{TagKeys: []string{"cbor", "json"}}
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt",
		schematest.ListPaths[Envelope](t, format, "envelope"), schematest.ListPaths[pendingWrite](t, format, "pending"))
}
