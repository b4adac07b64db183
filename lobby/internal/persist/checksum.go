package persist

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/fxamacker/cbor/v2"
)

// encodeChecksummed returns value as CBOR followed by its big-endian CRC-32: the format of room checkpoints and of
// spool files.
func encodeChecksummed(value any) ([]byte, error) {
	data, err := cbor.Marshal(value)
	if err != nil {
		return nil, err
	}
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// decodeChecksummed verifies the output of encodeChecksummed and decodes it into target.
func decodeChecksummed(data []byte, target any) error {
	bodySize := len(data) - crc32.Size
	if bodySize < 0 {
		return fmt.Errorf("data has %d bytes, expected at least %d for its CRC-32", len(data), crc32.Size)
	}
	stored := binary.BigEndian.Uint32(data[bodySize:])
	computed := crc32.ChecksumIEEE(data[:bodySize])
	if stored != computed {
		return fmt.Errorf("CRC-32 mismatch: stored %08x, computed %08x", stored, computed)
	}
	return cbor.Unmarshal(data[:bodySize], target)
}
