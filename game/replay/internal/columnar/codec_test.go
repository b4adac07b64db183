package columnar

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type typeID uint8

type particle struct {
	ID       int      `cbor:"ID" replay:",key"`
	Type     typeID   `cbor:"Type"`
	Label    string   `cbor:"Label"`
	Age      int16    `cbor:"Age" replay:",steady"`
	Position vector   `cbor:"Pos" replay:",by=Vel"`
	Velocity vector   `cbor:"Vel"`
	Trail    []vector `cbor:"Trail"`
	Target   *vector  `cbor:"Target"`
}

func encodeFrames[T any](frames ...[]T) (Schema, []Streams) {
	var encoder Encoder
	layout := NewLayout[T]()
	list := NewListEncoder(&encoder, layout)
	for _, rows := range frames {
		list.EncodeRows(rows)
	}
	return layout.BuildSchema(), encoder.TakeStreams()
}

func decodeFrames[T any](schema Schema, streams []Streams, frameCount int, remappers Remappers) ([][]T, error) {
	decoder := NewDecoder(remappers)
	list := NewListDecoder(decoder, NewLayout[T](), schema)
	decoder.LoadStreams(streams)
	var frames [][]T
	for range frameCount {
		list.DecodeFrame()
		if err := decoder.Err(); err != nil {
			return nil, err
		}
		frames = append(frames, list.BuildRows())
	}
	return frames, decoder.Err()
}

func TestRoundTripWithAddedChangedAndRemovedRows(t *testing.T) {
	expected := [][]particle{
		{{ID: 1, Label: "a", Velocity: vector{X: 2}}, {ID: 3, Trail: []vector{{1, 2}, {3, 4}}}},
		{{ID: 1, Label: "b", Age: -1}, {ID: 2, Target: &vector{5, 6}}, {ID: 3, Trail: []vector{{3, 4}}}},
		{{ID: 3}, {ID: 1}},
		nil,
	}
	schema, streams := encodeFrames(expected...)
	actual, err := decodeFrames[particle](schema, streams, len(expected), nil)
	require.NoError(t, err)
	assert.Equal(t, expected, actual)
}

func TestCorrectlyPredictedFrameCostsOneByte(t *testing.T) {
	var expected [][]particle
	for age := range int16(10) {
		expected = append(expected, []particle{{Age: age, Position: vector{X: 3 * int32(age)}, Velocity: vector{X: 3}}})
	}
	_, firstStreams := encodeFrames(expected[:2]...)
	schema, streams := encodeFrames(expected...)
	assert.Len(t, streams[0].Edits, len(firstStreams[0].Edits)+len(expected[2:]))
	assert.Equal(t, firstStreams[0].Residuals, streams[0].Residuals)

	actual, err := decodeFrames[particle](schema, streams, len(expected), nil)
	require.NoError(t, err)
	assert.Equal(t, expected, actual)
}

func TestDecoderAppliesRemappersByFieldType(t *testing.T) {
	schema, streams := encodeFrames([]particle{{ID: 1, Type: 1}})
	remappers := Remappers{reflect.TypeFor[typeID](): func(stored uint64) uint64 { return stored + 10 }}
	actual, err := decodeFrames[particle](schema, streams, 1, remappers)
	require.NoError(t, err)
	assert.Equal(t, [][]particle{{{ID: 1, Type: 11}}}, actual)
}

func TestDecoderRejectsInvalidStreams(t *testing.T) {
	for expected, corrupt := range map[string]func(root *Streams){
		"residual streams": func(s *Streams) { s.Residuals = s.Residuals[1:] },
		"string index":     func(s *Streams) { s.NewStrings = nil },
		"column index":     func(s *Streams) { s.NewStrings[len(s.NewStrings)-1] = "\x7f" },
		"truncated":        func(s *Streams) { s.Edits = nil },
		"out of range":     func(s *Streams) { s.Edits[0] = byte(editRemove) },
	} {
		schema, streams := encodeFrames([]particle{{ID: 1}})
		corrupt(&streams[0])
		_, err := decodeFrames[particle](schema, streams, 1, nil)
		assert.ErrorContains(t, err, expected)
	}
}

func TestDecoderLimitsColumnCount(t *testing.T) {
	_, err := decodeFrames[vector](Schema{Columns: make([]Column, maxFieldsPerTable+1)}, nil, 1, nil)
	assert.ErrorContains(t, err, "513 fields, expected at most 512")
}

func TestDecoderLimitsCellCount(t *testing.T) {
	schema, streams := encodeFrames[vector]()
	streams[0].Edits = slices.Repeat([]byte{byte(editAdd), 0}, maxCellCount/overheadCellCount)
	_, err := decodeFrames[vector](schema, streams, 1, nil)
	assert.ErrorContains(t, err, "cells, expected at most")
}
