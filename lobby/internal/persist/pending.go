package persist

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"infection/lobby/internal/writequeue"
	"infection/lobby/progress"
	"infection/lobby/store"
)

// pendingWrite is the content of one spool file: a write that must not be lost. Exactly one pointer is set.
type pendingWrite struct {
	DatabaseID []byte             `cbor:"DatabaseID"` // identifies the database in which the write's profile IDs are valid
	Room       *roomWrite         `cbor:"Room,omitempty"`
	Result     *progress.Result   `cbor:"Result,omitempty"`
	Settings   *settingsWrite     `cbor:"Settings,omitempty"`
	Action     *store.AdminAction `cbor:"Action,omitempty"`
}

type settingsWrite struct {
	Profile progress.ProfileID   `cbor:"Profile"`
	Changes store.SettingChanges `cbor:"Changes"`
}

func (db *Database) computeDatabaseID() []byte { return db.computeKeyedHash("database") }

func (db *Database) encodePendingWrite(write pendingWrite) ([]byte, error) {
	write.DatabaseID = db.computeDatabaseID()
	return encodeChecksummed(write)
}

// decodePendingWrite returns the job for the content of a spool file.
func (db *Database) decodePendingWrite(data []byte) (writequeue.Job, error) {
	var write pendingWrite
	if err := decodeChecksummed(data, &write); err != nil {
		return writequeue.Job{}, err
	}
	switch {
	case !bytes.Equal(write.DatabaseID, db.computeDatabaseID()):
		return writequeue.Job{}, errors.New("the spool file belongs to another database")
	case write.Room != nil:
		return db.newSpooledRoomJob(write.Room), nil
	case write.Result != nil:
		return db.newResultJob(*write.Result, noopRoomListener{}), nil
	case write.Settings != nil:
		return db.newSettingsJob(*write.Settings), nil
	case write.Action != nil:
		return db.newAuditLogJob(*write.Action), nil
	}
	return writequeue.Job{}, errors.New("the spool file contains no known write type")
}

// QueueSettings stores changes to the settings of profile id in the background. Each setting has its own queue key,
// because a job replaces the waiting job with the same key.
func (db *Database) QueueSettings(id progress.ProfileID, changes store.SettingChanges) {
	for name, value := range changes {
		write := settingsWrite{Profile: id, Changes: store.SettingChanges{name: value}}
		db.queue.Add(fmt.Sprint("settings ", id, " ", name), db.newSettingsJob(write))
	}
}

func (db *Database) newSettingsJob(write settingsWrite) writequeue.Job {
	return writequeue.Job{
		Run: func(ctx context.Context) error {
			err := db.Store.Profiles.SaveSettings(ctx, write.Profile, write.Changes)
			return IgnoreErrors(err, store.ErrNotFound, store.ErrSettingsTooLarge)
		},
		Encode: func() ([]byte, error) { return db.encodePendingWrite(pendingWrite{Settings: &write}) },
	}
}

// QueueAdminAction logs action at once, and appends it to the audit log in the background.
func (db *Database) QueueAdminAction(action store.AdminAction) {
	db.config.Log.Info("admin action",
		"admin", action.Admin, "action", action.Action, "target", action.Target, "detail", action.Detail)
	action.Token = rand.Text()
	db.queue.Add("action "+action.Token, db.newAuditLogJob(action))
}

func (db *Database) newAuditLogJob(action store.AdminAction) writequeue.Job {
	return writequeue.Job{
		Run:    func(ctx context.Context) error { return db.Store.Moderation.LogAction(ctx, action) },
		Encode: func() ([]byte, error) { return db.encodePendingWrite(pendingWrite{Action: &action}) },
	}
}

// queueResult queues a separate job that stores result without the lease of its room. If the queue is full, it reports
// result as lost.
func (db *Database) queueResult(result progress.Result, room RoomListener) {
	job := db.newResultJob(result, room)
	if !db.queue.Add("result "+result.ID, job) {
		job.OnLost()
	}
}

func (db *Database) newResultJob(result progress.Result, room RoomListener) writequeue.Job {
	db.unstoredResultCount.Add(1)
	decrementCount := sync.OnceFunc(func() { db.unstoredResultCount.Add(-1) })
	return writequeue.Job{
		Run: func(ctx context.Context) error {
			rewards, err := db.Store.Results.RecordDetachedResult(ctx, result)
			if err == nil {
				decrementCount()
				db.notifyResultStored(ctx, room, result.ID, rewards)
			}
			return err
		},
		Encode: func() ([]byte, error) { return db.encodePendingWrite(pendingWrite{Result: &result}) },
		OnLost: func() {
			decrementCount()
			db.reportLostResult(result)
		},
	}
}

// notifyResultStored notifies the Listener before room, because the room reads the reloaded profiles.
func (db *Database) notifyResultStored(
	ctx context.Context, room RoomListener, resultID string, rewards []progress.Reward,
) {
	db.config.Listener.OnResultStored(ctx, rewards)
	room.OnResultStored(resultID, rewards)
}

// reportLostResult logs result as JSON, so that an operator can recover it, and notifies the Listener.
func (db *Database) reportLostResult(result progress.Result) {
	resultJSON := UnwrapOrPanic(json.Marshal(result))
	db.config.Log.Error("match result lost: neither stored nor spooled", "result", string(resultJSON))
	db.config.Listener.OnResultLost(result)
}

// UnwrapOrPanic returns data, and panics if err is not nil. It wraps calls that encode types which cannot fail to
// encode.
func UnwrapOrPanic(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}
