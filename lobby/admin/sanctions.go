package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"infection/keys"
)

// SanctionRequest holds the parameters of a ban or a mute.
type SanctionRequest struct {
	// Target is a player's name, a key's fingerprint or an address. A name resolves to all keys of its profile, or to
	// the address of a guest who has no key.
	Target            string
	Duration          time.Duration // how long the sanction lasts; 0 is permanent
	Reason            string
	IncludesAddresses bool // the sanction also covers the player's current and recent addresses
	Force             bool // IncludesAddresses applies even to addresses that other players use
}

// BanPlayer disconnects a player, rejects their future connections, and returns the added bans. Admins are exempt.
func (a Actions) BanPlayer(ctx context.Context, request SanctionRequest) ([]keys.Sanction, error) {
	return a.addAndEnforceSanctions(ctx, keys.Ban, request)
}

// MutePlayer blocks a player's chat messages, and returns the added mutes.
func (a Actions) MutePlayer(ctx context.Context, request SanctionRequest) ([]keys.Sanction, error) {
	return a.addAndEnforceSanctions(ctx, keys.Mute, request)
}

// UnbanPlayer removes the bans of target, and returns an error if there are none.
func (a Actions) UnbanPlayer(ctx context.Context, target string) error {
	return a.removeSanctions(ctx, keys.Ban, target)
}

// UnmutePlayer removes the mutes of target, and returns an error if there are none.
func (a Actions) UnmutePlayer(ctx context.Context, target string) error {
	return a.removeSanctions(ctx, keys.Mute, target)
}

// ListSanctions returns the active bans and mutes, newest first.
func (a Actions) ListSanctions() ([]keys.Sanction, error) {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return nil, err
	}
	return access.Sanctions.ListActive(time.Now()), nil
}

// addAndEnforceSanctions adds, enforces and audits one sanction of kind for each key and address that request covers.
// After a store error it returns those that it has added so far.
func (a Actions) addAndEnforceSanctions(
	ctx context.Context, kind keys.SanctionKind, request SanctionRequest,
) ([]keys.Sanction, error) {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return nil, err
	}
	if request.Duration < 0 {
		return nil, fmt.Errorf("a %s cannot last less than no time", kind)
	}
	resolver := subjectResolver{access}
	subject, err := resolver.resolveSubject(ctx, request.Target)
	if err != nil {
		return nil, err
	}
	if err := resolver.checkAddressCoverage(ctx, subject, request); err != nil {
		return nil, err
	}
	sanction := keys.Sanction{
		Kind: kind, Name: subject.name, Reason: keys.SanitiseText(request.Reason, keys.MaxChatRunes),
		Admin: formatAdminIdentity(access), CreatedAt: time.Now(),
	}
	durationText := "for good"
	if request.Duration > 0 {
		sanction.ExpiresAt = sanction.CreatedAt.Add(request.Duration)
		durationText = "for " + request.Duration.String()
	}
	defer access.Peers.ReloadSanctions(context.WithoutCancel(ctx))
	var added []keys.Sanction
	for _, target := range subject.listTargets(request.IncludesAddresses) {
		sanction.Target = target
		if err := access.Sanctions.Add(ctx, sanction); err != nil {
			return added, access.Local.Database.ToUserError(err)
		}
		added = append(added, sanction)
		access.Local.Moderator.EnforceSanction(sanction, a.client)
		queueAuditEntry(access, string(kind), formatAuditTarget(sanction), appendReason(durationText, sanction.Reason))
	}
	return added, nil
}

// removeSanctions removes the sanctions of kind on the keys of target, or on its address if target is an address or a
// keyless guest. It also removes those whose Name is target, which covers a departed guest and a renamed player.
func (a Actions) removeSanctions(ctx context.Context, kind keys.SanctionKind, target string) error {
	access, err := a.client.AuthorizeAdmin()
	if err != nil {
		return err
	}
	subject, err := subjectResolver{access}.resolveSubject(ctx, target)
	if err != nil && !errors.Is(err, ErrNoPlayer) {
		return err
	}
	defer access.Peers.ReloadSanctions(context.WithoutCancel(ctx))
	subjectTargets := subject.listTargets(false)
	removedCount := 0
	for _, sanction := range access.Sanctions.ListActive(time.Now()) {
		hasName := sanction.Name != "" && keys.FoldName(sanction.Name) == keys.FoldName(target)
		if sanction.Kind != kind || !hasName && !slices.Contains(subjectTargets, sanction.Target) {
			continue
		}
		if _, err := access.Sanctions.Remove(ctx, kind, sanction.Target); err != nil {
			return access.Local.Database.ToUserError(err)
		}
		removedCount++
		queueAuditEntry(access, "un"+string(kind), formatAuditTarget(sanction), "")
	}
	if removedCount == 0 {
		return fmt.Errorf("there is no %s of that name, key or address", kind)
	}
	return nil
}

// formatAuditTarget returns the sanction's name, if it has one, followed by its fingerprint or address.
func formatAuditTarget(sanction keys.Sanction) string {
	return strings.TrimSpace(sanction.Name + " " + sanction.Target)
}
