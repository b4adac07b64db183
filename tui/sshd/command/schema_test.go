package command

import (
	"testing"

	"infection/world/schematest"
)

func TestCommandAndFlagNamesMatchStoredNames(t *testing.T) {
	paths := schematest.ListPaths[grammar](t, schematest.Format{TagKeys: []string{"name"}}, "ssh")
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt", paths)
}
