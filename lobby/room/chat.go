package room

import (
	"slices"
	"time"

	"infection/keys"
	"infection/lobby/account"
)

const (
	maxChatLinesPerWindow = 3
	chatRateWindow        = 3 * time.Second
	maxChatHistoryLines   = 50
)

// chatLog is the recent chat of a room. When a line is sent, it is copied to each seat that may read it, so that a
// player who later changes sides sees none of the new side's earlier team chat.
type chatLog struct {
	roster *roster
	dirty  *dirtyFlags
	lines  []ChatLine // the history, including both sides' team chat, oldest first
}

func (c *chatLog) addPlayerLine(sender *seat, text string, isTeamOnly bool) {
	c.addLine(ChatLine{
		Sender: sender.Name, Colour: sender.Look.Colour, Side: sender.Side, IsTeamOnly: isTeamOnly, Text: text,
		foldedSender: keys.FoldName(sender.Name),
	})
}

func (c *chatLog) addSystemLine(text string) { c.addLine(ChatLine{Text: text}) }

func (c *chatLog) addLine(line ChatLine) {
	line.SentAt = time.Now()
	c.lines = appendBounded(c.lines, line, maxChatHistoryLines)
	for _, s := range c.roster.seats {
		if isPerson(s) && (!line.IsTeamOnly || s.Side == line.Side) {
			s.chatLines = appendBounded(s.chatLines, line, maxChatHistoryLines)
		}
	}
	c.dirty.needsPublish = true
}

// copyAllLines returns a copy of the history, including both sides' team chat.
func (c *chatLog) copyAllLines() []ChatLine { return slices.Clone(c.lines) }

// copyPublicLines returns a copy of the history without team chat.
func (c *chatLog) copyPublicLines() []ChatLine {
	return slices.DeleteFunc(c.copyAllLines(), func(line ChatLine) bool { return line.IsTeamOnly })
}

// omitIgnoredLines returns a copy of lines without those of the senders whom reader ignores.
func omitIgnoredLines(lines []ChatLine, reader *account.User) []ChatLine {
	return slices.DeleteFunc(slices.Clone(lines), func(line ChatLine) bool { return reader.IsIgnoring(line.foldedSender) })
}

// chatRateLimiter holds the times of a participant's last chat lines, oldest first.
type chatRateLimiter [maxChatLinesPerWindow]time.Time

// tryRecordLine reports whether a line may be sent at now, and records it if so.
func (l *chatRateLimiter) tryRecordLine(now time.Time) bool {
	if now.Sub(l[0]) < chatRateWindow {
		return false
	}
	copy(l[:], l[1:])
	l[len(l)-1] = now
	return true
}
