package relay

import (
	"fmt"
	"testing"

	"infection/tui"
	"infection/world/schematest"
)

func TestMessageFieldNamesMatchStoredNames(t *testing.T) {
	format := schematest.Format{TagKeys: []string{"json"}}
	requestTypes := []tui.RequestType{
		tui.RequestHome, tui.RequestPlay, tui.RequestHost, tui.RequestJoin, tui.RequestResume,
		tui.RequestSandbox, tui.RequestReplay, tui.RequestWatch, tui.RequestTutorial,
	}
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt",
		schematest.ListPaths[startMessage](t, format, "arrival"),
		schematest.ListPaths[endMessage](t, format, "ending"),
		[]string{fmt.Sprintf("verbs %d", requestTypes)})
}
