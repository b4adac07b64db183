package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"infection/world"
)

// index holds the content of the maps in Rules as slices, which the simulation can iterate in a deterministic order.
type index struct {
	layers     []string
	entityDefs []*EntityDef
	blocks     [world.BlockKindCount]*BlockDef
	items      perSide[*EntityDef]
	classes    perSide[*Class]
	upgrades   perSide[*Upgrade]
	discs      []*world.Disc // precomputed discs, indexed by radius in blocks
}

// perSide holds one list for each side. It is an array rather than a map because each frame reads it many times.
type perSide[T any] [3][]T

func (lists *perSide[T]) getListForSide(side Side) *[]T {
	switch side {
	case Human:
		return &lists[1]
	case Virus:
		return &lists[2]
	}
	return &lists[0]
}

// EntityDef returns the entity definition with the given ID.
func (x *index) EntityDef(id EntityDefID) *EntityDef { return x.entityDefs[id] }

// EntityDefs returns all entity definitions, indexed by ID.
func (x *index) EntityDefs() []*EntityDef { return x.entityDefs }

// ListItems returns what side can build or order, in hotbar order.
func (x *index) ListItems(side Side) []*EntityDef { return *x.items.getListForSide(side) }

// Pickups returns the pickups of survival mode. Weapons come first, in the order of their number keys.
func (x *index) Pickups() []*EntityDef { return x.ListItems(NoSide) }

// ListClasses returns the classes of side. The first is the default.
func (x *index) ListClasses(side Side) []*Class { return *x.classes.getListForSide(side) }

// ListUpgrades returns the upgrades of side, in menu order.
func (x *index) ListUpgrades(side Side) []*Upgrade { return *x.upgrades.getListForSide(side) }

// LookupDisc returns the precomputed disc for radius, which must be a sight radius or a sustaining aura's radius from
// these rules.
func (x *index) LookupDisc(radius Length) *world.Disc { return x.discs[radius.ToBlocks()] }

// Layers returns the TOML texts that the rules were parsed from, in the form that LoadLayers accepts.
func (x *index) Layers() []string { return x.layers }

// buildIndexAndResolveReferences fills r.index from the parsed maps, and resolves the references between definitions.
func (r *Rules) buildIndexAndResolveReferences() error {
	r.items = assignNamesAndBuildMenus(r.Entities)
	r.classes = assignNamesAndBuildMenus(r.Classes)
	r.upgrades = assignNamesAndBuildMenus(r.Upgrades)
	for i, name := range slices.Sorted(maps.Keys(r.Entities)) {
		def := r.Entities[name]
		def.ID = EntityDefID(i)
		r.entityDefs = append(r.entityDefs, def)
	}
	r.precomputeDiscs()
	r.indexBlocks()
	return r.resolveReferences()
}

// assignNamesAndBuildMenus sets the Name of each of byName to its key, and returns those that have a Slot, by side and
// in slot order.
func assignNamesAndBuildMenus[T interface{ getContentInfo() *ContentInfo }](byName map[string]T) (menus perSide[T]) {
	for name, content := range byName {
		info := content.getContentInfo()
		info.Name = name
		if info.Slot > 0 {
			menu := menus.getListForSide(info.Side)
			*menu = append(*menu, content)
		}
	}
	for _, menu := range menus {
		slices.SortFunc(menu, func(a, b T) int {
			infoA, infoB := a.getContentInfo(), b.getContentInfo()
			return cmp.Or(infoA.Slot-infoB.Slot, cmp.Compare(infoA.Name, infoB.Name))
		})
	}
	return menus
}

// precomputeDiscs creates a disc for each radius that LookupDisc may be called with.
func (r *Rules) precomputeDiscs() {
	radii := []Length{r.Sight.Radius, r.Sight.KnownVentRadius}
	for _, def := range r.entityDefs {
		radii = append(radii, def.SightRadius)
		if def.Aura != nil && def.Aura.SustainDuration > 0 {
			radii = append(radii, def.Aura.Radius)
		}
	}
	r.discs = make([]*world.Disc, slices.Max(radii).ToBlocks()+1)
	for _, radius := range radii {
		if blocks := radius.ToBlocks(); r.discs[blocks] == nil {
			r.discs[blocks] = world.NewDisc(blocks)
		}
	}
}

// indexBlocks assigns a definition to each block kind. Open kinds use that of air, and grass that of dirt. A kind that
// the rules file omits gets a zero definition.
func (r *Rules) indexBlocks() {
	for kind := range world.BlockKindCount {
		name := kind.String()
		switch {
		case world.OpenKinds.Has(kind):
			name = world.Air.String()
		case kind == world.Grass:
			name = world.Dirt.String()
		}
		r.blocks[kind] = r.Blocks[name]
		if r.blocks[kind] == nil {
			r.blocks[kind] = new(BlockDef)
		}
	}
}

// resolveReferences points each EntityRef at the definition that it names.
func (r *Rules) resolveReferences() error {
	var refs []*EntityRef
	for _, def := range r.entityDefs {
		if def.Attack != nil {
			refs = append(refs, &def.Attack.Projectile)
		}
		if def.Gear != nil {
			refs = append(refs, &def.Gear.Projectile)
		}
		if def.Spawner != nil {
			refs = append(refs, &def.Spawner.SmallUnit, &def.Spawner.SiegeUnit)
		}
	}
	for _, class := range r.Classes {
		refs = append(refs, &class.Ability.Entity)
	}
	for _, ref := range refs {
		ref.EntityDef = r.Entities[ref.name]
		if ref.EntityDef == nil && ref.name != "" {
			return fmt.Errorf("reference to undefined entity %q: expected a table things.%s", ref.name, ref.name)
		}
	}
	return nil
}
