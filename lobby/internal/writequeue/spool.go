package writequeue

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	fileSuffix     = ".write"
	rejectedSuffix = ".rejected"
)

// Spool is the path of the directory that holds one file for each pending write. It is created on first use.
type Spool string

// ListFiles returns the file names of the pending writes.
func (s Spool) ListFiles() (names []string, err error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), fileSuffix) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// buildFilePath returns the path of key's file. key is hex-encoded, so that any key yields a valid file name.
func (s Spool) buildFilePath(key string) string {
	return filepath.Join(string(s), hex.EncodeToString([]byte(key))+fileSuffix)
}

// writeFile writes data to key's file atomically, by renaming a synced temporary file.
func (s Spool) writeFile(key string, data []byte) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(s), "partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.buildFilePath(key))
}

func (s Spool) hasFile(key string) bool {
	_, err := os.Stat(s.buildFilePath(key))
	return err == nil
}

func (s Spool) removeFile(key string) error {
	if err := os.Remove(s.buildFilePath(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ApplySpool runs the writes that the previous process spooled, and removes their files. Call it before Start. If
// decode fails or the job fails permanently, it logs the file and appends rejectedSuffix to its name. After a transient
// failure it keeps the file and returns the error.
func (q *Queue) ApplySpool(ctx context.Context, decode func(data []byte) (Job, error)) error {
	names, err := q.options.Spool.ListFiles()
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := q.applySpoolFile(ctx, filepath.Join(string(q.options.Spool), name), decode); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(names) > 0 {
		q.options.Log.Info("applied the spooled writes from the previous run", "files", len(names))
	}
	return nil
}

func (q *Queue) applySpoolFile(ctx context.Context, path string, decode func([]byte) (Job, error)) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	job, err := decode(data)
	if err == nil {
		err = job.Run(ctx)
		if err != nil && !q.options.IsPermanent(err) {
			return err
		}
	}
	if _, err := q.spooler.syncFiles(true); err != nil { // job.Run may have enqueued other jobs
		return err
	}
	if err == nil {
		return os.Remove(path)
	}
	q.options.Log.Error("a spooled write from the previous run failed permanently; "+
		"to retry it, remove the suffix "+rejectedSuffix+" from the file name and restart",
		"file", path+rejectedSuffix, "error", err)
	if job.OnLost != nil {
		job.OnLost()
	}
	return os.Rename(path, path+rejectedSuffix)
}
