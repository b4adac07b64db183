// Package persist is the lobby's access to the store. It maps store errors to errors for players, and performs the
// writes for which no caller may wait: room checkpoints, results, settings and admin actions. A write that the store
// has not accepted at shutdown is spooled to a file, and applied at the next start.
package persist

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net/netip"
	"sync/atomic"

	"infection/keys"
	"infection/lobby/internal/writequeue"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// Listener receives the outcome of background writes. Its methods may be called from any goroutine.
type Listener interface {
	// OnResultStored is called after a result has been committed together with rewards.
	OnResultStored(ctx context.Context, rewards []progress.Reward)
	// OnResultLost is called when result has reached neither the store nor the spool.
	OnResultLost(result progress.Result)
	// OnReplayStored is called after a replay has been completed.
	OnReplayStored()
}

// Config holds the dependencies of a Database. All fields are required.
type Config struct {
	Store            *store.Store
	Log              *slog.Logger
	Listener         Listener
	PendingDirectory string // directory to which writes are spooled while the database fails
	NodeName         string // the owner name on this server's leases
	IsClustered      bool   // other nodes may take this server's leases
}

// Database is a store with its queue of background writes. It is safe for concurrent use.
type Database struct {
	Store *store.Store

	config  Config
	queue   *writequeue.Queue
	hashKey []byte // secret key for hashing; constant for the life of the store

	unstoredResultCount  atomic.Int64
	unstoredSegmentCount atomic.Int64
}

// Open returns a Database that accepts writes, and runs them after Start.
func Open(ctx context.Context, config Config) (*Database, error) {
	hashKey, err := config.Store.Secrets.LoadOrCreateHashKey(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the hash key: %w", err)
	}
	queue := writequeue.New(writequeue.Options{
		Log: config.Log, IsPermanent: store.IsPermanent, Spool: writequeue.Spool(config.PendingDirectory),
	})
	return &Database{Store: config.Store, config: config, queue: queue, hashKey: hashKey}, nil
}

// ApplyPendingWrites runs the writes that the previous process spooled. It must be called before Start.
func (db *Database) ApplyPendingWrites(ctx context.Context) error {
	if err := db.queue.ApplySpool(ctx, db.decodePendingWrite); err != nil {
		return fmt.Errorf("apply the pending writes in %s: %w", db.config.PendingDirectory, err)
	}
	return nil
}

// Start starts the goroutines that run the queued writes.
func (db *Database) Start() { db.queue.Start() }

// Drain runs the queued writes for a few seconds or until ctx ends, spools the rest, and stops the queue. The error
// describes the writes that could not be spooled either.
func (db *Database) Drain(ctx context.Context) (spooledCount int, err error) {
	return db.queue.Drain(ctx)
}

// QueueWrite runs write in the background, and retries it after transient failures. It replaces a waiting write with
// the same key. The write is not spooled, so it must be one that the next process repeats or can omit.
func (db *Database) QueueWrite(key string, write func(context.Context) error) {
	db.queue.Add(key, writequeue.Job{Run: write})
}

// IsFailing reports whether a background write is being retried.
func (db *Database) IsFailing() bool { return db.queue.IsFailing() }

// LogFailure logs a store error, with a rate limit.
func (db *Database) LogFailure(err error) { db.queue.LogFailure(err) }

// UnstoredResultCount returns the number of match results that wait for the store.
func (db *Database) UnstoredResultCount() int64 { return db.unstoredResultCount.Load() }

// UnstoredSegmentCount returns the number of replay segments that wait for the store.
func (db *Database) UnstoredSegmentCount() int64 { return db.unstoredSegmentCount.Load() }

// AddressHash identifies an address group (keys.ComputeAddrGroup) in stored data without revealing it. It is empty
// for an unknown address.
type AddressHash string

// HashAddress returns the AddressHash of addr.
func (db *Database) HashAddress(addr netip.Addr) AddressHash {
	if !addr.IsValid() {
		return ""
	}
	return AddressHash(hex.EncodeToString(db.computeKeyedHash(keys.FormatAddrTarget(addr))))
}

func (db *Database) computeKeyedHash(text string) []byte {
	mac := hmac.New(sha256.New, db.hashKey)
	mac.Write([]byte(text))
	return mac.Sum(nil)[:16]
}
