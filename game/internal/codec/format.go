// Package codec holds what checkpoints and replays share: deterministic CBOR, compression, a versioned container, deep
// copying, and the name tables that keep stored IDs valid across releases.
package codec

import (
	"bytes"
	"fmt"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
)

// MaxPayloadBytes is the maximum size of a container's payload after decompression.
const MaxPayloadBytes = 32 << 20

// The encoders and decoders are safe for concurrent use. All rooms share them, because each zstd instance holds about
// a megabyte of tables.
var (
	cborEncoder = panicOnError(cbor.EncOptions{
		Sort: cbor.SortBytewiseLexical, NilContainers: cbor.NilContainerAsEmpty,
	}.EncMode())
	cborDecoder = panicOnError(cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
	}.DecMode())
	compressor   = newCompressor()
	decompressor = panicOnError(zstd.NewReader(nil,
		zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(MaxPayloadBytes)))
)

// newCompressor returns a zstd encoder that has already been used once. The first use creates its channel, which must
// not happen inside a test's synctest bubble.
func newCompressor() *zstd.Encoder {
	encoder := panicOnError(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<18),
		zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithAllLitEntropyCompression(true)))
	encoder.EncodeAll([]byte{0}, nil)
	return encoder
}

// panicOnError returns value, or panics with err. It wraps constructors that fail only on invalid options.
func panicOnError[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Encode returns v as CBOR. Equal values produce equal bytes, regardless of map iteration order.
func Encode(v any) ([]byte, error) { return cborEncoder.Marshal(v) }

// Decode decodes the first CBOR value of data into v, and returns the remaining bytes. It ignores keys that v has no
// field for, and leaves fields unchanged that data has no key for.
func Decode(data []byte, v any) (rest []byte, err error) { return cborDecoder.UnmarshalFirst(data, v) }

// Compress returns data as one zstd frame with a checksum. Frames may be concatenated.
func Compress(data []byte) []byte { return compressor.EncodeAll(data, nil) }

// Format identifies a type of container. A container consists of Name, a version byte and zstd frames.
type Format struct {
	Name    string
	Version byte // the version that is written, and the highest that is accepted
}

// BuildContainer returns a container with the given frames, each of which is a result of Compress.
func (f Format) BuildContainer(frames ...[]byte) []byte {
	return bytes.Join(append([][]byte{[]byte(f.Name), {f.Version}}, frames...), nil)
}

// ReadContainer validates the name and version of container, and returns its frames decompressed and concatenated.
func (f Format) ReadContainer(container []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(container, []byte(f.Name))
	switch {
	case !ok || len(rest) == 0 || rest[0] == 0:
		return nil, fmt.Errorf("invalid header: expected %q and a non-zero version byte", f.Name)
	case rest[0] > f.Version:
		return nil, fmt.Errorf("unsupported format version %d: expected at most %d", rest[0], f.Version)
	}
	return decompressor.DecodeAll(rest[1:], nil)
}
