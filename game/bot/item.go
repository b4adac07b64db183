package bot

import "infection/game/rules"

// itemType classifies a purchase by its function, so that one build order serves both sides.
type itemType int

// The item types, with the human and the virus item of the built-in rules. Buildings and the siege unit are in hotbar
// order, and upgrades in track order.
const (
	itemGenerator     itemType = iota // Solar, Gland
	itemClaim                         // Drill, Root
	itemGun                           // Turret, Spitter
	itemAura                          // Lamp, Miasma
	itemSpawner                       // Workshop, Nest
	itemOutpost                       // Beacon, Node
	itemSiegeUnit                     // Mole, Spore
	itemSpeedUpgrade                  // Pick, Growth
	itemWeaponUpgrade                 // Beam, Lash
	itemArmourUpgrade                 // Armour, Hide
	itemNone
)

// entityItemCount is the number of item types that exist as entities: the buildings and the siege unit.
const entityItemCount = itemSiegeUnit + 1

func (t itemType) isBuilding() bool { return t < itemSiegeUnit }

func (t itemType) isUpgrade() bool { return t >= itemSpeedUpgrade && t <= itemArmourUpgrade }

// getUpgradeTrackIndex returns the index of t's upgrade track. t must be an upgrade.
func (t itemType) getUpgradeTrackIndex() uint8 { return uint8(t - itemSpeedUpgrade) }

// classifyItem returns the item type that matches def's behaviour, or itemNone. Bots never buy a definition that is
// classified as itemNone.
func classifyItem(def *rules.EntityDef) itemType {
	switch {
	case def.Slot == 0: // not on the hotbar
		return itemNone
	case def.Role == rules.RoleUnit:
		return itemSiegeUnit
	case def.ClaimsVent:
		return itemClaim
	case def.Production != nil:
		return itemGenerator
	case def.Attack != nil:
		return itemGun
	case def.Spawner != nil:
		return itemSpawner
	case def.IsRespawnPoint || def.Aura != nil && def.Aura.SustainDuration > 0:
		return itemOutpost
	case def.Aura != nil:
		return itemAura
	}
	return itemNone
}
