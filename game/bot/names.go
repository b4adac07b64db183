package bot

import (
	"strconv"

	"infection/game/rules"
	"infection/world"
)

// ChooseClass returns the name of a class of side, chosen pseudo-randomly from seed.
func ChooseClass(r *rules.Rules, side rules.Side, seed uint64) string {
	classes := r.ListClasses(side)
	rng := world.Rand(seed)
	return classes[rng.IntN(len(classes))].Name
}

// GenerateName returns the display name of a room's bot with the given index. Each index has a unique name.
func GenerateName(index int) string {
	names := [...]string{
		"Bolt", "Moss", "Cog", "Fern", "Rivet", "Mould", "Flint", "Yeast", "Gasket", "Lichen",
		"Slate", "Truffle", "Widget", "Morel", "Quartz", "Kelp", "Sprocket", "Algae", "Cobalt", "Bramble",
		"Piston", "Nettle", "Basalt", "Sorrel", "Dynamo", "Thistle", "Shale", "Burr", "Ratchet", "Ivy",
	}
	name := names[uint(index)%uint(len(names))]
	wrapCount := uint(index) / uint(len(names))
	if wrapCount == 0 {
		return name
	}
	return name + strconv.FormatUint(uint64(wrapCount)+1, 10)
}
