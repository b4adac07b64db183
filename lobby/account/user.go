package account

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"infection/keys"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// OwnerID identifies the owner of a seat or a name: a profile or a guest. It is stored, so a guest's OwnerID is a hash
// that does not reveal the resume code.
type OwnerID string

// FormatProfileOwnerID returns the OwnerID of profile id.
func FormatProfileOwnerID(id progress.ProfileID) OwnerID { return OwnerID(fmt.Sprint("profile ", id)) }

// ComputeGuestOwnerID returns the OwnerID of the guest with resumeCode.
func ComputeGuestOwnerID(resumeCode string) OwnerID {
	sum := sha256.Sum256([]byte(resumeCode))
	return OwnerID(fmt.Sprintf("%X", sum[:16]))
}

// User is the player who is using a session. It is immutable. A guest's Profile has no ID, and is not stored.
type User struct {
	store.Profile        // its Name is empty until the player chooses one
	Fingerprint   string // fingerprint of the connection's SSH key; "" without a key
	IsGuest       bool   // the connection has no key, or the player chose not to use it

	resumeCode   string   // lets a named guest resume after a disconnect; otherwise ""
	ignoredNames []string // Settings.IgnoredNames, each normalised by keys.FoldName
}

// ComputeOwnerID returns the ID under which u holds a seat. Until u has a name, no seat has that ID.
func (u *User) ComputeOwnerID() OwnerID {
	switch {
	case u.ID != 0:
		return FormatProfileOwnerID(u.ID)
	case u.resumeCode != "":
		return ComputeGuestOwnerID(u.resumeCode)
	}
	return OwnerID(u.Fingerprint)
}

// ResumeCode returns the secret with which a named guest returns to a seat. It is empty for other users.
func (u *User) ResumeCode() string { return u.resumeCode }

// IsIgnoring reports whether u hides the chat of foldedName, which is a result of keys.FoldName.
func (u *User) IsIgnoring(foldedName string) bool { return slices.Contains(u.ignoredNames, foldedName) }

func foldNames(names []string) (folded []string) {
	for _, name := range names {
		folded = append(folded, keys.FoldName(name))
	}
	return folded
}
