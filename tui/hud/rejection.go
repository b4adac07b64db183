package hud

import "infection/game"

// rejectionTexts maps each reject reason that the simulation reports to its user-facing message, without a full stop.
var rejectionTexts = map[game.RejectReason]string{
	game.RejectNeedsEnergy:     "Not enough energy",
	game.RejectNeedsStone:      "Not enough stone",
	game.RejectNeedsIron:       "Not enough iron",
	game.RejectNeedsAmmo:       "You do not carry that weapon: find it in a crate",
	game.RejectNeedsMass:       "Too light to fire: eat first",
	game.RejectFleshLimit:      "Flesh is at its limit: shed some, or grow a gland",
	game.RejectDisconnected:    "That is not joined to a core",
	game.RejectNeedsGround:     "It needs a clear 2×2 space on the ground",
	game.RejectNeedsSky:        "It needs open sky above",
	game.RejectNeedsVent:       "It must stand on a free vent",
	game.RejectNeedsSpawner:    "Build a workshop or a nest first",
	game.RejectNeedsSupport:    "Flesh cannot grow that far from the ground",
	game.RejectOutOfReach:      "Out of reach",
	game.RejectCountLimit:      "You have as many of those as you may",
	game.RejectTooClose:        "Too close to another of its kind, or a core",
	game.RejectNearEnemyHome:   "Too close to the enemy's home",
	game.RejectNearHomeOrVent:  "No wall or shell goes next to a vent, the Lander or a core",
	game.RejectOnVent:          "Only a drill or a root may cover a vent",
	game.RejectVentsClosed:     "The vents have not opened yet",
	game.RejectLanderProtected: "The Lander is safe this early: take more vents, or build a nest",
	game.RejectCoreProtected:   "The cores are safe this early: take more vents, or build a workshop",
	game.RejectOccupied:        "Something is in the way",
	game.RejectScorched:        "That block is still too hot to regrow",
	game.RejectUnbreakable:     "That cannot be broken",
	game.RejectNothingOwned:    "Nothing of yours is there",
	game.RejectNoPath:          "No tendril can reach that",
	game.RejectNoTarget:        "No enemy is in reach",
	game.RejectNoBeacon:        "You are home; build a beacon to jump to",
	game.RejectNoEffect:        "That would do nothing here",
	game.RejectOnCooldown:      "Not ready yet",
	game.RejectQueueFull:       "Too many jobs are queued",
	game.RejectMaxLevel:        "That is fully upgraded",
	game.RejectCannotConcede:   "It is too early to concede",
	game.RejectRespawning:      "Wait until you respawn",
	game.RejectOutOfMatch:      "You are out, and can only watch",
}

// describeRejectReason returns the text that a player reads for reason. An unknown reason, which a replay from another
// release can hold, is returned unchanged.
func describeRejectReason(reason game.RejectReason) string {
	if text, ok := rejectionTexts[reason]; ok {
		return text
	}
	return string(reason)
}
