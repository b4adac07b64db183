package config

import (
	"testing"

	"infection/world/schematest"
)

func TestCommandAndFlagNamesArePinned(t *testing.T) {
	paths := schematest.ListPaths[CommandLine](t, schematest.Format{TagKeys: []string{"name"}}, "infection")
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt", paths)
}
