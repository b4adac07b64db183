package game

import "infection/game/internal/codec"

// storedRejectNames pairs each reason with the sentence that version 1 checkpoints and replays store for it. It must
// not change, because stored data and state hashes depend on it. A new reason has no row, and is stored as its code.
var storedRejectNames = [...]struct {
	reason RejectReason
	name   string
}{
	{RejectNeedsEnergy, "Not enough energy"},
	{RejectNeedsStone, "Not enough stone"},
	{RejectNeedsIron, "Not enough iron"},
	{RejectNeedsAmmo, "You do not carry that weapon: find it in a crate"},
	{RejectNeedsMass, "Too light to fire: eat first"},
	{RejectFleshLimit, "Flesh is at its limit: shed some, or grow a gland"},
	{RejectDisconnected, "That is not joined to a core"},
	{RejectNeedsGround, "It needs a clear 2×2 space on the ground"},
	{RejectNeedsSky, "It needs open sky above"},
	{RejectNeedsVent, "It must stand on a free vent"},
	{RejectNeedsSpawner, "Build a workshop or a nest first"},
	{RejectNeedsSupport, "Flesh cannot grow that far from the ground"},
	{RejectOutOfReach, "Out of reach"},
	{RejectCountLimit, "You have as many of those as you may"},
	{RejectTooClose, "Too close to another of its kind, or a core"},
	{RejectNearEnemyHome, "Too close to the enemy's home"},
	{RejectNearHomeOrVent, "No wall or shell goes next to a vent, the Lander or a core"},
	{RejectOnVent, "Only a drill or a root may cover a vent"},
	{RejectVentsClosed, "The vents have not opened yet"},
	{RejectLanderProtected, "The Lander is safe this early: take more vents, or build a nest"},
	{RejectCoreProtected, "The cores are safe this early: take more vents, or build a workshop"},
	{RejectOccupied, "Something is in the way"},
	{RejectScorched, "That block is still too hot to regrow"},
	{RejectUnbreakable, "That cannot be broken"},
	{RejectNothingOwned, "Nothing of yours is there"},
	{RejectNoPath, "No tendril can reach that"},
	{RejectNoTarget, "No enemy is in reach"},
	{RejectNoBeacon, "You are home; build a beacon to jump to"},
	{RejectNoEffect, "That would do nothing here"},
	{RejectOnCooldown, "Not ready yet"},
	{RejectQueueFull, "Too many jobs are queued"},
	{RejectMaxLevel, "That is fully upgraded"},
	{RejectCannotConcede, "It is too early to concede"},
	{RejectRespawning, "Wait until you respawn"},
	{RejectOutOfMatch, "You are out, and can only watch"},
}

// StoredName returns the string that checkpoints and replays store for r.
func (r RejectReason) StoredName() string {
	if r == "" { // most events have no reason
		return ""
	}
	for i := range storedRejectNames {
		if row := &storedRejectNames[i]; row.reason == r {
			return row.name
		}
	}
	return string(r)
}

// SetStoredName sets r to the reason that is stored as name. It is the inverse of StoredName.
func (r *RejectReason) SetStoredName(name string) {
	*r = RejectReason(name)
	if name == "" {
		return
	}
	for i := range storedRejectNames {
		if row := &storedRejectNames[i]; row.name == name {
			*r = row.reason
			return
		}
	}
}

// MarshalCBOR encodes r as its StoredName. There is deliberately no MarshalText, so that JSON contains the code.
func (r RejectReason) MarshalCBOR() ([]byte, error) { return codec.Encode(r.StoredName()) }

// UnmarshalCBOR decodes a StoredName into r.
func (r *RejectReason) UnmarshalCBOR(data []byte) error {
	var name string
	if _, err := codec.Decode(data, &name); err != nil {
		return err
	}
	r.SetStoredName(name)
	return nil
}
