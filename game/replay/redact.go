package replay

import (
	"slices"

	"infection/game"
	"infection/game/rules"
)

// Redactor replaces players' names in snapshots. It is not safe for concurrent use.
type Redactor struct {
	names       []string
	replacement string
	// redactedInfos caches the redacted copies, so that unchanged player info keeps its address and encodes smaller.
	redactedInfos map[game.PlayerInfo]*game.PlayerInfo
}

// NewRedactor returns a Redactor that substitutes replacement for each of names.
func NewRedactor(names []string, replacement string) *Redactor {
	return &Redactor{names: names, replacement: replacement, redactedInfos: map[game.PlayerInfo]*game.PlayerInfo{}}
}

// RedactSnapshot returns s if no player in it has one of r.names, and otherwise a copy with those names replaced.
func (r *Redactor) RedactSnapshot(s *game.Snapshot) *game.Snapshot {
	needsRedaction := func(p game.Player) bool { return p.PlayerInfo != nil && slices.Contains(r.names, p.Name) }
	if !slices.ContainsFunc(s.Players, needsRedaction) {
		return s
	}
	redacted := *s
	redacted.Players = slices.Clone(s.Players)
	for i, p := range s.Players {
		if !needsRedaction(p) {
			continue
		}
		if r.redactedInfos[*p.PlayerInfo] == nil {
			info := *p.PlayerInfo
			info.Name = r.replacement
			r.redactedInfos[*p.PlayerInfo] = &info
		}
		redacted.Players[i].PlayerInfo = r.redactedInfos[*p.PlayerInfo]
	}
	return &redacted
}

// RedactSegment re-encodes segment with the names replaced. Editing its string table in place would be wrong for a name
// such as "red", whose entry other columns share. The error for an undecodable segment wraps ErrCorrupt.
func (r *Redactor) RedactSegment(segment Segment, knownRules ...*rules.Rules) (Segment, error) {
	reader := NewReader(func(game.Ticks) (Segment, error) { return segment, nil }, knownRules...)
	var recorder Recorder
	for tick := segment.FirstTick; tick <= max(segment.FirstTick, segment.LastTick); tick++ {
		snapshot, err := reader.ReadSnapshot(tick)
		if err != nil {
			return Segment{}, err
		}
		recorder.AddSnapshot(r.RedactSnapshot(snapshot))
	}
	return recorder.Flush().Compress()
}
