package cluster

import (
	"testing"

	"infection/world/schematest"
)

func TestStoredNamesArePinned(t *testing.T) {
	format := schematest.Format{TagKeys: []string{"json"}}
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt",
		schematest.ListPaths[peerRequest](t, format, "question"), schematest.ListPaths[peerResponse](t, format, "answer"))
}
