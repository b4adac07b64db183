// Package store holds the server's persistent data, in SQLite or PostgreSQL, with the same queries for both.
//
// Open returns a Store, whose fields are one sub-store for each kind of record. All are safe for concurrent use. A call
// that writes is one transaction, except for batch operations such as PruneReplays and PayDuePrizes. After an error a
// transaction has either been rolled back or, if only the reply to its commit was lost, been applied in full; calls
// that get retried are idempotent. Callers pass in the current time, except for leases and heartbeats, which use the
// database's clock so that node clocks need not be synchronised.
package store
