package store

import "context"

// ListTables returns the tables that CopyToPostgres copies.
func ListTables() []string { return listCopiedTables() }

// ExecStatement executes query on the writer pool, outside a transaction.
func (s *Store) ExecStatement(ctx context.Context, query string, args ...any) error {
	return conn{ctx, s.db, s.db.pools.Load().writer}.execStatement(query, args...)
}

// QueryStrings returns the rows of a single-column query.
func (s *Store) QueryStrings(ctx context.Context, query string) ([]string, error) {
	return queryList[string](s.db.newReadConn(ctx), getSingleScanTarget, query)
}

// CountRows returns the number of rows in table.
func (s *Store) CountRows(ctx context.Context, table string) (rowCount int, err error) {
	err = s.db.newReadConn(ctx).queryRow(`SELECT COUNT(*) FROM ` + table).Scan(&rowCount)
	return rowCount, err
}

// RunDuringWrite calls body inside a transaction that holds the write lock.
func (s *Store) RunDuringWrite(ctx context.Context, body func()) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		_, err := c.incrementCounter("test")
		body()
		return err
	})
}
