package columnar

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reasonCode is "far" in memory and "Out of reach" in storage. Other values are stored as they are.
type reasonCode string

func (c reasonCode) StoredName() string {
	if c == "far" {
		return "Out of reach"
	}
	return string(c)
}

func (c *reasonCode) SetStoredName(name string) {
	*c = reasonCode(name)
	if name == "Out of reach" {
		*c = "far"
	}
}

type rejection[Reason ~string] struct {
	Reason Reason `cbor:"Reason"`
	Detail string `cbor:"Detail"`
}

func TestStoredNameReplacesRawString(t *testing.T) {
	codes := [][]rejection[reasonCode]{{{"far", "far"}}, {{"far", "a"}}, {{"", "a"}, {"other", ""}}}
	names := [][]rejection[string]{{{"Out of reach", "far"}}, {{"Out of reach", "a"}}, {{"", "a"}, {"other", ""}}}

	schema, streams := encodeFrames(codes...)
	expectedSchema, expectedStreams := encodeFrames(names...)
	assert.Equal(t, expectedSchema, schema)
	assert.Equal(t, expectedStreams, streams)

	actual, err := decodeFrames[rejection[reasonCode]](schema, streams, len(codes), nil)
	require.NoError(t, err)
	assert.Equal(t, codes, actual)
}

func TestStoredNameConversionDoesNotAllocate(t *testing.T) {
	reasonField := &NewLayout[rejection[reasonCode]]().root.fields[0]
	row := unsafe.Pointer(&rejection[reasonCode]{Reason: "far"})
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		reasonField.writeStoredString(row, reasonField.readStoredString(row))
	}))
}

type codeWithoutSetter string

func (c codeWithoutSetter) StoredName() string { return strings.ToUpper(string(c)) }

func TestNewLayoutPanicsOnStoredNameWithoutSetter(t *testing.T) {
	assert.Panics(t, func() { NewLayout[rejection[codeWithoutSetter]]() })
}
