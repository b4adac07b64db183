package store

import (
	"cmp"
	"context"
	"maps"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const postgresConnectionCount = 10

func openPostgres(url string) (*database, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	// Without this timeout, a node that hangs inside a transaction would hold its row locks indefinitely, which would
	// block the takeover of its rooms.
	const idleTimeoutParam = "idle_in_transaction_session_timeout"
	config.RuntimeParams[idleTimeoutParam] = cmp.Or(config.RuntimeParams[idleTimeoutParam], "10s")
	// The lock serialises the migrations of nodes that start concurrently. Each retries once per second, 300 times.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return nil, err
	}
	// PgBouncer rejects most startup parameters, so they are set after connecting. "options" is not a session setting,
	// and remains a startup parameter.
	settings := maps.Clone(config.RuntimeParams)
	delete(settings, "options")
	maps.DeleteFunc(config.RuntimeParams, func(name, _ string) bool { return name != "options" })
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, session *pgx.Conn) error {
		for name, value := range settings {
			if _, err := session.Exec(ctx, `SELECT set_config($1, $2, FALSE)`, name, value); err != nil {
				return err
			}
		}
		return nil
	}))
	pool.SetMaxOpenConns(postgresConnectionCount)
	pool.SetMaxIdleConns(postgresConnectionCount)
	db := &database{dialect: dialect{
		gooseDialect:     goose.DialectPostgres,
		migrationOptions: []goose.ProviderOption{goose.WithSessionLocker(locker)},
		clockQuery:       `SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)`,

		excludedMigrationsGlob: "*.sqlite.sql",
	}}
	db.pools.Store(&connectionPools{reader: pool, writer: pool})
	return db, nil
}
