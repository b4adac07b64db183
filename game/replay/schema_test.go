package replay

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/game/replay/internal/columnar"
	"infection/world"
	"infection/world/schematest"
)

// listColumnPaths returns the path of each column of schema and of its nested tables, starting with prefix.
func listColumnPaths(prefix string, schema columnar.Schema) (paths []string) {
	for _, column := range schema.Columns {
		paths = append(paths, prefix+"."+column.Name)
	}
	for _, nested := range schema.NestedTables {
		paths = append(paths, listColumnPaths(fmt.Sprintf("%s.%s[]", prefix, nested.Name), nested)...)
	}
	return paths
}

func listFrameColumnPaths(snapshotSchema, blockSchema columnar.Schema) []string {
	return append(listColumnPaths("snapshot", snapshotSchema), listColumnPaths("block", blockSchema)...)
}

func listCurrentColumnPaths() []string {
	snapshotLayout, blockLayout := getLayouts()
	return listFrameColumnPaths(snapshotLayout.BuildSchema(), blockLayout.BuildSchema())
}

func TestStoredNamesArePinned(t *testing.T) {
	format := schematest.Format{
		TagKeys:     []string{"cbor"},
		OpaqueTypes: []reflect.Type{reflect.TypeFor[world.MutableMap](), reflect.TypeFor[[]columnar.Schema]()},
	}
	schematest.AssertPathsPinned(t, "testdata/stored-names.txt",
		schematest.ListPaths[segmentHeader](t, format, "head"),
		schematest.ListPaths[frameBatch](t, format, "part"),
		listCurrentColumnPaths())
}

func TestSampleSegmentHasOnlyKnownKeysAndColumns(t *testing.T) {
	data, err := os.ReadFile(sampleSegmentPath)
	require.NoError(t, err)
	payload, err := getSegmentFormat().ReadContainer(data)
	require.NoError(t, err)
	var header segmentHeader
	for rest := schematest.DecodeStrictly(t, payload, &header); len(rest) > 0; {
		rest = schematest.DecodeStrictly(t, rest, new(frameBatch))
	}
	assert.Subset(t, listCurrentColumnPaths(), listFrameColumnPaths(header.SnapshotSchema, header.BlockSchema))
}
