package game

// RejectReason is a short code for the cause of a command's rejection. The empty value means that the command was
// accepted. The text for players is in package hud.
type RejectReason string

// The reject reasons.
const (
	RejectNeedsEnergy  RejectReason = "needs_energy"
	RejectNeedsStone   RejectReason = "needs_stone"
	RejectNeedsIron    RejectReason = "needs_iron"
	RejectNeedsAmmo    RejectReason = "needs_ammo"   // the weapon slot is empty
	RejectNeedsMass    RejectReason = "needs_mass"   // the shot would reduce the player's mass below Arena.MinMass
	RejectFleshLimit   RejectReason = "flesh_limit"  // the player's flesh is at its maximum
	RejectDisconnected RejectReason = "disconnected" // the block is not on or next to working flesh
	// the building's blocks are obstructed, or have no ground to support them
	RejectNeedsGround  RejectReason = "needs_ground"
	RejectNeedsSky     RejectReason = "needs_sky"
	RejectNeedsVent    RejectReason = "needs_vent"    // there is no unclaimed vent at the cursor
	RejectNeedsSpawner RejectReason = "needs_spawner" // no working spawner makes the unit
	// the target block is open and farther than Virus.MaxSupportDistance from terrain
	RejectNeedsSupport RejectReason = "needs_support"
	RejectOutOfReach   RejectReason = "out_of_reach"
	RejectCountLimit   RejectReason = "count_limit" // the building or unit is at its maximum count
	// the building is within its MinSpacing of an allied home or building of the same type
	RejectTooClose       RejectReason = "too_close"
	RejectNearEnemyHome  RejectReason = "near_enemy_home"
	RejectNearHomeOrVent RejectReason = "near_home_or_vent" // a wall or shell would be too close to a home or a vent
	// the building would overlap a vent, but is not a type that claims vents
	RejectOnVent          RejectReason = "on_vent"
	RejectVentsClosed     RejectReason = "vents_closed"
	RejectLanderProtected RejectReason = "lander_protected" // flesh cannot grow near the Lander during the truce
	RejectCoreProtected   RejectReason = "core_protected"   // the beam cannot damage a core during the truce
	RejectOccupied        RejectReason = "occupied"
	RejectScorched        RejectReason = "scorched" // the block was burnt recently, so flesh cannot regrow there yet
	RejectUnbreakable     RejectReason = "unbreakable"
	RejectNothingOwned    RejectReason = "nothing_owned" // the player owns no valid target at the position
	RejectNoPath          RejectReason = "no_path"
	RejectNoTarget        RejectReason = "no_target"
	RejectNoBeacon        RejectReason = "no_beacon"
	RejectNoEffect        RejectReason = "no_effect" // the ability would affect nothing
	RejectOnCooldown      RejectReason = "on_cooldown"
	RejectQueueFull       RejectReason = "queue_full"
	RejectMaxLevel        RejectReason = "max_level"
	RejectCannotConcede   RejectReason = "cannot_concede" // Phase.CanConcede is still false
	RejectRespawning      RejectReason = "respawning"
	RejectOutOfMatch      RejectReason = "out_of_match"

	// RejectRedundant means that the command's result exists already, or that the command does not apply. It is never
	// reported to the player.
	RejectRedundant RejectReason = "redundant"
)
