package datadir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"

	"infection/keys"
	"infection/lobby"
	"infection/lobby/store"
)

// Backup copies the SQLite database to a new file at backupPath, and prints a summary to out. A server may be using the
// database. It fails if the directory's last server ran on PostgreSQL.
func Backup(ctx context.Context, location Location, backupPath string, out io.Writer) error {
	if backupPath == "-" {
		return errors.New("a backup is written to a file, not to the standard output; specify a path")
	}
	if _, err := os.Stat(location.postgresMarkerPath()); err == nil {
		return fmt.Errorf("the server of %s last ran on PostgreSQL, so any %s there is out of date; back up with pg_dump",
			location.Path, databaseFileName)
	}
	database := location.resolveDatabaseSource()
	if err := store.CheckStaleWAL(database); err != nil {
		return err
	}
	dataLoss, err := store.WriteBackup(ctx, database, backupPath)
	if err != nil {
		return err
	}
	info, err := os.Stat(backupPath)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("Backed up %s to %s (%s).\n", database, backupPath, humanize.Bytes(uint64(info.Size())))
	summary += formatDataLoss(dataLoss)
	pendingCount, _ := lobby.CountPendingWrites(location.pendingWritesPath()) // the backup is valid even if this fails
	if pendingCount > 0 {
		summary += fmt.Sprintf("It lacks %d writes that wait in %s.\n", pendingCount, location.pendingWritesPath())
	}
	_, err = io.WriteString(out, summary)
	return err
}

// formatDataLoss returns one line for each room and replay in dataLoss.
func formatDataLoss(dataLoss store.DataLoss) (lines string) {
	for _, code := range formatRoomCodes(dataLoss.RoomCodes) {
		lines += fmt.Sprintf("It lacks room %s, whose checkpoint is damaged.\n", code)
	}
	for _, id := range dataLoss.ReplayIDs {
		lines += fmt.Sprintf("It lacks replay %s, which is damaged.\n", id)
	}
	return lines
}

func formatRoomCodes(codes []string) (formatted []string) {
	for _, code := range codes {
		formatted = append(formatted, keys.FormatCode(code))
	}
	return formatted
}

// CopyToPostgres copies the data directory's SQLite database to location.PostgresURL, and prints a summary to out.
func CopyToPostgres(ctx context.Context, location Location, out io.Writer) error {
	if location.PostgresURL == "" {
		return errors.New("specify the destination PostgreSQL database with --database or INFECTION_DATABASE")
	}
	sourcePath := location.sqlitePath()
	if _, err := os.Stat(sourcePath); err != nil {
		return fmt.Errorf("there is no database to copy; specify the server's data directory with --data: %w", err)
	}
	// the lock excludes a running server, whose later writes the copy would miss
	lock, err := createAndLockDirectory(location.Path)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := store.CheckStaleWAL(sourcePath); err != nil {
		return err
	}
	switch pendingCount, err := lobby.CountPendingWrites(location.pendingWritesPath()); {
	case err != nil:
		return err
	case pendingCount > 0:
		return fmt.Errorf("%d writes are pending in %s; start and stop the server once without --database to apply them",
			pendingCount, location.pendingWritesPath())
	}
	rowCount, dataLoss, err := store.CopyToPostgres(ctx, sourcePath, location.PostgresURL)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Copied %d rows from %s, which is left as it was.\n%s",
		rowCount, sourcePath, formatDataLoss(dataLoss))
	return err
}
