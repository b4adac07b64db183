package world

// BlockKind is the material of a block.
type BlockKind uint8

// The block kinds. Stored data refers to them by name, so their order may change.
const (
	Unknown BlockKind = iota // a block that a faction has never seen; occurs only in its remembered map
	Air
	Tuft
	Flower
	Trunk
	Leaves
	Spike
	Grass
	Dirt
	Stone
	Ore
	Bedrock
	Wall
	Flesh
	Shell
	CoreBody // the blocks that a core consists of
	BlockKindCount
)

// String returns the stable name of k, which stored data and the rules file use.
func (k BlockKind) String() string {
	return [BlockKindCount]string{
		"unknown", "air", "tuft", "flower", "trunk", "leaves", "spike", "grass",
		"dirt", "stone", "ore", "bedrock", "wall", "flesh", "shell", "heart",
	}[k]
}

// BlockKindSet is a bit set with one bit for each BlockKind.
type BlockKindSet uint32

// The sets of block kinds that the game's rules refer to.
const (
	PlantKinds   BlockKindSet = 1<<Tuft | 1<<Flower | 1<<Trunk | 1<<Leaves
	OpenKinds                 = 1<<Air | PlantKinds
	GroundKinds  BlockKindSet = 1<<Grass | 1<<Dirt | 1<<Stone | 1<<Ore
	LivingKinds  BlockKindSet = 1<<Flesh | 1<<Shell | 1<<CoreBody
	MineralKinds              = GroundKinds | 1<<Bedrock | 1<<Wall
	// SolidKinds holds the kinds that block a human's movement. It excludes Spike, which knocks back a body that enters
	// it.
	SolidKinds = MineralKinds | LivingKinds
)

// Has reports whether k is in the set.
func (s BlockKindSet) Has(k BlockKind) bool { return s>>k&1 != 0 }

// MaxDamageLevel is the DamageLevel of a block that is about to break.
const MaxDamageLevel = 3

// Block is one square of a map.
type Block struct {
	Kind         BlockKind `cbor:"Kind"`
	Owner        uint8     `cbor:"Owner"` // ID of the player who placed or grew it, or 0
	DamageLevel  uint8     `cbor:"Wear"`  // visible damage, from 0 to MaxDamageLevel
	Disconnected bool      `cbor:"Numb"`  // the block is flesh that has no connection to a core
}
