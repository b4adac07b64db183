package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"time"
)

// encodeArgs converts args to values that both dialects store identically: times and durations become milliseconds (0
// for the zero time), and strings pass through sanitiseForStorage.
func encodeArgs(args []any) []any {
	encoded := make([]any, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case time.Time:
			arg = int64(0)
			if !v.IsZero() {
				arg = v.UnixMilli()
			}
		case time.Duration:
			arg = v.Milliseconds()
		default:
			if text := reflect.ValueOf(arg); text.Kind() == reflect.String {
				arg = sanitiseForStorage(text.String())
			}
		}
		encoded[i] = arg
	}
	return encoded
}

// wrapScanTargets replaces, in place, each time and duration pointer in targets with a scanner that reverses
// encodeArgs.
func wrapScanTargets(targets []any) []any {
	for i, target := range targets {
		switch v := target.(type) {
		case *time.Time:
			targets[i] = millisecondScanner(func(ms int64) {
				*v = (time.Time{})
				if ms != 0 {
					*v = time.UnixMilli(ms).UTC()
				}
			})
		case *time.Duration:
			targets[i] = millisecondScanner(func(ms int64) { *v = time.Duration(ms) * time.Millisecond })
		}
	}
	return targets
}

type millisecondScanner func(ms int64)

func (set millisecondScanner) Scan(column any) error {
	var ms sql.NullInt64
	err := ms.Scan(column)
	set(ms.Int64)
	return err
}

// jsonColumn stores value as JSON in a text column. For Scan, value must be a pointer.
type jsonColumn struct{ value any }

func (j jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j jsonColumn) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.value)
}
