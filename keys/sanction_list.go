package keys

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// SanctionStore persists sanctions across restarts and shares them among nodes.
type SanctionStore interface {
	// ListSanctions returns every stored sanction.
	ListSanctions(ctx context.Context) ([]Sanction, error)
	// PutSanction stores s, replacing any sanction with the same Kind and Target.
	PutSanction(ctx context.Context, s Sanction) error
	// DeleteSanction deletes the sanction with kind and target, and reports whether it existed.
	DeleteSanction(ctx context.Context, kind SanctionKind, target string) (bool, error)
}

type sanctionKey struct {
	kind   SanctionKind
	target string
}

// SanctionList is a write-through cache of the bans and mutes in a SanctionStore. It is safe for concurrent use.
// FindActive and ListActive never block on the store.
type SanctionList struct {
	store   SanctionStore
	storeMu sync.Mutex // held across store calls, so that a slow Reload cannot overwrite a later change

	mu      sync.RWMutex
	entries map[sanctionKey]Sanction
}

// LoadSanctions returns a SanctionList with the content of store.
func LoadSanctions(ctx context.Context, store SanctionStore) (*SanctionList, error) {
	l := &SanctionList{store: store}
	if err := l.Reload(ctx); err != nil {
		return nil, err
	}
	return l, nil
}

// Reload replaces the cache with the store's content, to apply other nodes' changes. On error the cache is unchanged.
func (l *SanctionList) Reload(ctx context.Context) error {
	l.storeMu.Lock()
	defer l.storeMu.Unlock()
	stored, err := l.store.ListSanctions(ctx)
	if err != nil {
		return err
	}
	entries := make(map[sanctionKey]Sanction, len(stored))
	for _, s := range stored {
		entries[sanctionKey{s.Kind, s.Target}] = s
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = entries
	return nil
}

// Add sanitises s.Reason, and writes s to the store and the cache. s.Target may be in any form that ParseTarget
// accepts.
func (l *SanctionList) Add(ctx context.Context, s Sanction) (err error) {
	s.Target, err = ParseTarget(s.Target)
	if err != nil {
		return err
	}
	s.Reason = SanitiseText(s.Reason, MaxChatRunes)
	l.storeMu.Lock()
	defer l.storeMu.Unlock()
	if err := l.store.PutSanction(ctx, s); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries[sanctionKey{s.Kind, s.Target}] = s
	return nil
}

// Remove deletes the sanction with kind and target, and reports whether it existed.
func (l *SanctionList) Remove(ctx context.Context, kind SanctionKind, target string) (removed bool, err error) {
	target, err = ParseTarget(target)
	if err != nil {
		return false, err
	}
	l.storeMu.Lock()
	defer l.storeMu.Unlock()
	removed, err = l.store.DeleteSanction(ctx, kind, target)
	if err != nil {
		return false, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.entries, sanctionKey{kind, target})
	return removed, nil
}

// FindActive returns the sanction of kind that is active at now for id's fingerprint or, failing that, for its address
// group.
func (l *SanctionList) FindActive(kind SanctionKind, id Identity, now time.Time) (Sanction, bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, target := range []string{id.Fingerprint, FormatAddrTarget(id.Addr)} {
		if s, ok := l.entries[sanctionKey{kind, target}]; ok && s.isActive(now) {
			return s, true
		}
	}
	return Sanction{}, false
}

// ListActive returns the sanctions that are active at now, newest first.
func (l *SanctionList) ListActive(now time.Time) []Sanction {
	l.mu.RLock()
	defer l.mu.RUnlock()
	var active []Sanction
	for _, s := range l.entries {
		if s.isActive(now) {
			active = append(active, s)
		}
	}
	slices.SortFunc(active, func(a, b Sanction) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Kind, b.Kind))
	})
	return active
}
