package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"infection/game/rules"
	"infection/lobby/progress"
)

// MaxIgnoredNames is the maximum length of Settings.IgnoredNames.
const MaxIgnoredNames = 100

const maxSettingsBytes = 16 << 10

// ErrSettingsTooLarge is returned for settings that exceed MaxIgnoredNames or maxSettingsBytes.
var ErrSettingsTooLarge = fmt.Errorf("settings hold at most %d ignored names and %d bytes",
	MaxIgnoredNames, maxSettingsBytes)

// Settings holds a player's preferences. Each field's zero value is its default, so adding a field needs no migration.
type Settings struct {
	ColourDepth    string   `json:"depth,omitempty"` // "" means that the terminal's colour depth is auto-detected
	KeyboardLayout string   `json:"layout,omitempty"`
	Glide          bool     `json:"glide,omitempty"`
	AutoBeamOff    bool     `json:"auto_beam_off,omitempty"`
	TutorialSeen   bool     `json:"tutorial_seen,omitempty"`
	IgnoredNames   []string `json:"ignored,omitempty"`
	Side           string   `json:"side,omitempty"` // the side that the player last chose
	HumanClass     string   `json:"human_class,omitempty"`
	VirusClass     string   `json:"virus_class,omitempty"`
}

// SettingChanges maps the JSON keys of Settings to new values. JSON null restores the default.
type SettingChanges map[string]json.RawMessage

// DiffSettings returns the changes that transform before into after.
func DiffSettings(before, after Settings) SettingChanges {
	previous := encodeSettingFields(before)
	changes := encodeSettingFields(after)
	for name, value := range previous {
		if changes[name] == nil {
			changes[name] = json.RawMessage("null")
		} else if bytes.Equal(changes[name], value) {
			delete(changes, name)
		}
	}
	return changes
}

func encodeSettingFields(settings Settings) (fields SettingChanges) {
	text, _ := json.Marshal(settings) // encoding Settings cannot fail, and always yields a JSON object
	_ = json.Unmarshal(text, &fields)
	return fields
}

// SaveSettings applies changes to the settings of profile id. Other fields keep their stored values, so that two nodes
// do not overwrite each other's changes.
func (s *ProfileStore) SaveSettings(ctx context.Context, id progress.ProfileID, changes SettingChanges) error {
	return s.db.runWriteTransaction(ctx, func(c conn) error {
		var fields SettingChanges
		err := c.queryRow(`UPDATE profiles SET gold = gold WHERE id = $1 RETURNING settings`, id).Scan(jsonColumn{&fields})
		if err != nil {
			return err
		}
		maps.Copy(fields, changes)
		maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		var merged Settings
		text, err := json.Marshal(fields)
		if err == nil {
			err = json.Unmarshal(text, &merged)
		}
		if err != nil {
			return fmt.Errorf("%w: settings: %w", ErrInvalid, err)
		}
		if len(merged.IgnoredNames) > MaxIgnoredNames || len(text) > maxSettingsBytes {
			return ErrSettingsTooLarge
		}
		return c.execStatement(`UPDATE profiles SET settings = $2 WHERE id = $1`, id, string(text))
	})
}

// PreferredClass returns the name of the class that the player last chose on side, or "".
func (s Settings) PreferredClass(side rules.Side) string { return *s.getClassFieldPointer(side) }

// SetPreferredClass stores class as the player's choice on side.
func (s *Settings) SetPreferredClass(side rules.Side, class string) {
	*s.getClassFieldPointer(side) = class
}

func (s *Settings) getClassFieldPointer(side rules.Side) *string {
	if side == rules.Virus {
		return &s.VirusClass
	}
	return &s.HumanClass
}
