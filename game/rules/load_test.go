package rules

import (
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"infection/world"
)

func mustApplyOverrides(t *testing.T, base *Rules, file string) *Rules {
	t.Helper()
	r, err := base.ApplyOverrides([]byte(file))
	require.NoError(t, err)
	return r
}

// encodeUTF16 returns text as little-endian UTF-16 with a byte order mark.
func encodeUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestEveryBuiltInKeyHasAField(t *testing.T) {
	assert.NoError(t, newTOMLDecoder(builtInTOML).DisallowUnknownFields().Decode(new(Rules)))
}

func TestOverrideChangesOnlyGivenKeys(t *testing.T) {
	const text = "# faster\r\n[things.turret]\r\nshoot = { range = 9.5 }\r\ncost.iron = 1_000\r\n" +
		"[blocks.dirt]\r\ndig = 1"
	files := map[string]string{"UTF-8": text, "UTF-8 with BOM": "\ufeff" + text, "UTF-16": encodeUTF16(text)}
	for encoding, file := range files {
		t.Run(encoding, func(t *testing.T) {
			base := LoadDefault()
			r := mustApplyOverrides(t, base, file)
			original, overridden := base.Entities["turret"], r.Entities["turret"]
			assert.Equal(t, "9.5", overridden.Attack.Range.String())
			assert.Equal(t, 1000*OnePoint, overridden.Cost.Iron)
			assert.Equal(t, Second, r.BlockDef(world.Grass).DigDuration)

			assert.Equal(t, original.Attack.DamageRate, overridden.Attack.DamageRate)
			assert.Equal(t, original.Cost.Stone, overridden.Cost.Stone)
			assert.Equal(t, original.HP, overridden.HP)
			assert.NotEqual(t, original.Cost.Iron, overridden.Cost.Iron, "the base rules must not be modified")
		})
	}
}

func TestOverrideWithInlineTableKeepsOtherDefinitions(t *testing.T) {
	r := mustApplyOverrides(t, LoadDefault(), "blocks = { dirt.dig = 2 }\n[things]\nmole = { hp = 7, size = [0.5,\n0.5] }")
	mole := r.Entities["mole"]
	assert.Equal(t, 7*OnePoint, mole.HP)
	assert.Equal(t, "0.5", mole.Size[1].String())
	assert.NotNil(t, mole.Movement)
	assert.NotZero(t, r.BlockDef(world.Wall).HP)
}

func TestOverrideAcceptsUnicodeSpaces(t *testing.T) {
	r := mustApplyOverrides(t, LoadDefault(), "[clock]\n\u00a0truce\u202f=\u00a07\u3000# seconds")
	assert.Equal(t, 7*Second, r.Clock.TruceEndTick)
}

func TestOverrideAcceptsBuiltInText(t *testing.T) {
	mustApplyOverrides(t, LoadDefault(), BuiltInText())
}

func TestOverrideErrorNamesLineKeyAndValue(t *testing.T) {
	for _, c := range []struct{ file, expected string }{
		{"\n[things.turet]\nhp = 1", `line 2: unknown key "things.turet"`},
		{"[beam]\n\nrnage = 1", `line 3: unknown key "beam.rnage"`},
		{"[beam]\nrange = 'far'", `line 2: beam.range: expected a number, actual "far"`},
		{"[beam]\nrange = -1", "line 2: beam.range: expected a number from 0 to 64, actual -1"},
		{"[beam]\nrange = nan", "line 2: beam.range: expected a number from 0 to 64, actual nan"},
		{"[beam]\nrange = 1\nrange = 2", "line 3: beam.range"},
		{"[beam]\nrange = 1,5", "line 2:"},
		{"[beam]\nrange = \u22121 # \u00e9", "line 2: U+2212 '\u2212' is not allowed"},
		{"beam = 3", "line 1: beam: expected a table, actual 3"},
		{"[economy]\nworkers = 2.5", "line 2: economy.workers: expected an integer, actual 2.5"},
		{"[economy]\nworkers = -2", "line 2: economy.workers: expected a number from 0"},
		{"[economy]\nrefund = 101", "line 2: economy.refund = 101: expected at most 100"},
		{"[map]\nvents = [1, 2]", "line 2: map.vents: expected an array of 3 numbers, actual [1, 2]"},
		{"[map]\n\nheight = 41", "line 3: map.surface = 14, map.vent_rows = [32 40]"},
		{"[things.mole]\nmove.speed = 0", "line 2: things.mole.move.speed = 0: expected a value greater than 0"},
		{"[things.pistol]\nslot = 0", "line 2: things.pistol.slot is read-only"},
		{"[things.mole]\nrole = 'home'", `line 2: things.mole.role is read-only: expected "unit", actual "home"`},
		{"[things.mole]\nrole = \"home\"", "line 2: things.mole.role is read-only"},
		{"[things.nest]\nspawn = { small = \"drone\" }", "line 2: things.nest.spawn.small is read-only"},
	} {
		_, err := LoadDefault().ApplyOverrides([]byte(c.file))
		assert.ErrorContains(t, err, c.expected, "file %q", c.file)
	}
}

func TestItemSlotsAreConsecutiveAndFitHotbar(t *testing.T) {
	const maxSlot = 8 // the hotbar has ten keys, of which the side's block and the removal tool use two
	for _, side := range []Side{Human, Virus} {
		for i, def := range LoadDefault().ListItems(side) {
			assert.Equal(t, i+1, def.Slot, def.Name)
			assert.LessOrEqual(t, def.Slot, maxSlot, def.Name)
		}
	}
}
