package columnar

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

type vector struct {
	X int32 `cbor:"X"`
	Y int32 `cbor:"Y"`
}

func TestLayoutReadsNamesAndHintsFromTags(t *testing.T) {
	type row struct {
		Identifier int    `cbor:"ID" replay:",key"`
		Position   vector `cbor:"Pos" replay:",by=Vel"`
		Resources  [1]int `cbor:"Wallet" replay:",steady"`
	}
	layout := NewLayout[row]()
	expected := []Column{
		{Name: "ID"}, {Name: "Pos.X", DeltaColumn: "Vel.X"}, {Name: "Pos.Y", DeltaColumn: "Vel.Y"},
		{Name: "Wallet.0", IsSteady: true},
	}
	assert.Equal(t, expected, layout.BuildSchema().Columns)
	assert.Equal(t, "ID", layout.root.key.path)
}

func TestLayoutSkipsExcludedTypesInNestedTables(t *testing.T) {
	type child struct {
		Count  int     `cbor:"Count"`
		Origin *vector `cbor:"Origin"`
	}
	type row struct {
		Origin   *vector `cbor:"Origin"`
		Children []child `cbor:"Children"`
	}
	expected := Schema{NestedTables: []Schema{{Name: "Children", Columns: []Column{{Name: "Count"}}}}}
	assert.Equal(t, expected, NewLayout[row](reflect.TypeFor[*vector]()).BuildSchema())
}

func TestNewLayoutPanicsOnUnsupportedField(t *testing.T) {
	type untagged struct{ Count int }
	type fractional struct {
		Ratio float64 `cbor:"Ratio"`
	}
	assert.Panics(t, func() { NewLayout[untagged]() })
	assert.Panics(t, func() { NewLayout[fractional]() })
}
