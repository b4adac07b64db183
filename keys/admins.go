package keys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const maxAdminsFileBytes = 1 << 20

// maxAdminsCacheAge is the time since the last read of the admins file after which HasCached starts another.
const maxAdminsCacheAge = time.Second

// Admins reports whether a connection belongs to an admin, according to a file in authorized_keys format. It is safe
// for concurrent use.
type Admins struct {
	path string
	log  *slog.Logger

	cache        atomic.Pointer[adminsCache] // written under reloadMu; never nil
	isRefreshing atomic.Bool                 // a background reload is in progress

	reloadMu      sync.Mutex // held while the file is read; guards the fields below
	parsedContent []byte
	lastReadError string // kept so that a repeated error is logged once
}

// adminsCache is the immutable result of one read of the admins file.
type adminsCache struct {
	grants   map[string][]grant // the grants of each key, by the key's fingerprint
	readTime time.Time
}

// grantsAdmin reports whether a grant for id's fingerprint allows id's address at now and, if id.TouchWaived, has the
// no-touch-required option.
func (c *adminsCache) grantsAdmin(id Identity, now time.Time) bool {
	return slices.ContainsFunc(c.grants[id.Fingerprint], func(g grant) bool {
		return g.isValidFor(id.Addr, now) && (g.noTouchRequired || !id.TouchWaived)
	})
}

// NewAdmins returns the Admins for the file at path, which need not exist. Unusable lines are logged now, and again
// whenever the file changes.
func NewAdmins(path string, log *slog.Logger) *Admins {
	a := &Admins{path: path, log: log}
	a.cache.Store(&adminsCache{})
	a.reloadFile()
	return a
}

// Has rereads the file and reports whether it makes id an admin at now. A missing file lists no admins; after any other
// read error, the last readable content applies. Use Has to authorise an action.
func (a *Admins) Has(id Identity, now time.Time) bool {
	return !id.IsGuest() && a.reloadFile().grantsAdmin(id, now)
}

// HasCached reports whether the file, as last read, makes id an admin at now. It never blocks, and is for display only.
//
// Has and CountKeys update the cache. An idle server calls neither, so if the cache is older than maxAdminsCacheAge,
// HasCached starts one background reload, whose result later calls see.
func (a *Admins) HasCached(id Identity, now time.Time) bool {
	if id.IsGuest() {
		return false
	}
	cache := a.cache.Load()
	if time.Since(cache.readTime) >= maxAdminsCacheAge && a.isRefreshing.CompareAndSwap(false, true) {
		go func() {
			defer a.isRefreshing.Store(false)
			a.reloadFile()
		}()
	}
	return cache.grantsAdmin(id, now)
}

// CountKeys rereads the file and returns the number of usable keys in it.
func (a *Admins) CountKeys() int { return len(a.reloadFile().grants) }

// reloadFile reads the file, updates a.cache and returns it. It detects a change by content, not by size or
// modification time: replacing one key with another keeps the size, and may keep the time.
func (a *Admins) reloadFile() *adminsCache {
	a.reloadMu.Lock()
	defer a.reloadMu.Unlock()
	cache := &adminsCache{grants: a.cache.Load().grants, readTime: time.Now()}
	content, err := readAdminsFile(a.path)
	a.logReadError(err)
	if err == nil && !bytes.Equal(content, a.parsedContent) {
		var lineProblems []lineProblem
		cache.grants, lineProblems = parseAdminsFile(content)
		a.parsedContent = content
		for _, problem := range lineProblems {
			a.log.Warn("a line of the admins file is invalid or partly ignored",
				"file", a.path, "line", problem.lineNumber, "cause", problem.cause)
		}
	}
	a.cache.Store(cache)
	return cache
}

// logReadError logs err unless it is nil or the previous read failed with the same message.
func (a *Admins) logReadError(err error) {
	if err == nil {
		a.lastReadError = ""
		return
	}
	if err.Error() != a.lastReadError {
		a.log.Error("the admins file cannot be read, so the keys that it last had stay in force",
			"file", a.path, "error", err)
	}
	a.lastReadError = err.Error()
}

func readAdminsFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxAdminsFileBytes+1))
	if len(content) > maxAdminsFileBytes {
		return nil, fmt.Errorf("file size exceeds the limit of %d bytes", maxAdminsFileBytes)
	}
	return content, err
}
