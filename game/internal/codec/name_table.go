package codec

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"infection/game/rules"
	"infection/world"
)

// NameTable maps the numeric IDs in stored data to stable names, as the release that wrote the data assigned them.
type NameTable struct {
	RuleLayers []string `cbor:"Rules"`  // the result of rules.Rules.Layers
	Entities   []string `cbor:"Things"` // entity definition names, indexed by rules.EntityDefID
	Blocks     []string `cbor:"Blocks"` // block kind names, indexed by world.BlockKind
	Flags      []string `cbor:"Flags"`  // flag names, indexed by bit position
}

// NewNameTable returns the name table of this release under the rules r.
func NewNameTable(r *rules.Rules, flagNames []string) NameTable {
	table := NameTable{RuleLayers: r.Layers(), Flags: flagNames}
	for _, def := range r.EntityDefs() {
		table.Entities = append(table.Entities, def.Name)
	}
	for kind := range world.BlockKindCount {
		table.Blocks = append(table.Blocks, kind.String())
	}
	return table
}

// IDRemapper converts the IDs in stored data to those of this release.
type IDRemapper struct {
	Rules *rules.Rules // the rules that the data was stored with
	Err   error        // set when a stored ID has no current equivalent

	// Each slice maps a stored ID to the current one, or to -1.
	entityDefIDs, blockKinds, flagBits []int
}

// NewRemapper returns the remapper from t to this release's IDs. It parses the stored rules unless they are among
// knownRules, and returns an error if they are missing or invalid.
func (t NameTable) NewRemapper(flagNames []string, knownRules []*rules.Rules) (*IDRemapper, error) {
	r, err := t.loadRules(knownRules)
	if err != nil {
		return nil, fmt.Errorf("load stored rule layers: %w", err)
	}
	current := NewNameTable(r, flagNames)
	return &IDRemapper{
		Rules:        r,
		entityDefIDs: findIndices(t.Entities, current.Entities),
		blockKinds:   findIndices(t.Blocks, current.Blocks),
		flagBits:     findIndices(t.Flags, current.Flags),
	}, nil
}

// loadRules returns the element of knownRules that has the stored layers, or else parses those layers.
func (t NameTable) loadRules(knownRules []*rules.Rules) (*rules.Rules, error) {
	if len(t.RuleLayers) == 0 {
		return nil, errors.New("name table has no rule layers")
	}
	for _, r := range knownRules {
		// Rules that an earlier release stored gain the current built-in file as layer 0 when they are loaded.
		if r != nil && (slices.Equal(r.Layers(), t.RuleLayers) || slices.Equal(r.Layers()[1:], t.RuleLayers)) {
			return r, nil
		}
	}
	return rules.LoadLayers(t.RuleLayers)
}

// findIndices returns, for each of storedNames, its index in currentNames or -1.
func findIndices(storedNames, currentNames []string) []int {
	indices := make([]int, len(storedNames))
	for i, name := range storedNames {
		indices[i] = slices.Index(currentNames, name)
	}
	return indices
}

// RemapEntityDefID returns the current rules.EntityDefID for a stored one. If there is none, it sets m.Err and returns
// 0.
func (m *IDRemapper) RemapEntityDefID(stored uint64) uint64 {
	return m.remapID(m.entityDefIDs, stored, "entity definition ID")
}

// RemapBlockKind returns the current world.BlockKind for a stored one. If there is none, it sets m.Err and returns 0.
func (m *IDRemapper) RemapBlockKind(stored uint64) uint64 {
	return m.remapID(m.blockKinds, stored, "block kind")
}

func (m *IDRemapper) remapID(currentIDs []int, stored uint64, idName string) uint64 {
	if stored >= uint64(len(currentIDs)) || currentIDs[stored] < 0 {
		m.Err = fmt.Errorf("unknown stored %s %d: it is not in the name table, or this release lacks its name",
			idName, stored)
		return 0
	}
	return uint64(currentIDs[stored])
}

// RemapFlags returns the current bit set for a stored one, without the flags that no longer exist.
func (m *IDRemapper) RemapFlags(stored uint64) (current uint64) {
	for ; stored != 0; stored &= stored - 1 {
		if bit := bits.TrailingZeros64(stored); bit < len(m.flagBits) && m.flagBits[bit] >= 0 {
			current |= 1 << m.flagBits[bit]
		}
	}
	return current
}
