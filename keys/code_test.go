package keys

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCodesAreUniqueAndRoundTripThroughFormatting(t *testing.T) {
	seenCodes := map[string]bool{}
	seenRunes := map[rune]bool{}
	for range 200 {
		code := NewCode(ResumeCodeLength)
		assert.Len(t, code, ResumeCodeLength, code)
		assert.Empty(t, strings.Trim(code, codeAlphabet), code)
		assert.False(t, seenCodes[code], code)
		assert.Equal(t, code, NormaliseCode(strings.ToLower(FormatCode(code))), code)
		seenCodes[code] = true
		for _, r := range code {
			seenRunes[r] = true
		}
	}
	assert.Len(t, seenRunes, len(codeAlphabet), "distinct characters")
	assert.Equal(t, "7K3M-Q9TB", FormatCode("7K3MQ9TB"), "format")
	for _, input := range []string{" 7k3m q9tb\r\n", "“7K3M–Q9TB”.", "７ｋ３ｍ_q9tb"} {
		assert.Equal(t, "7K3MQ9TB", NormaliseCode(input), input)
	}
}
