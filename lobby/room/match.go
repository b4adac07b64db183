package room

import (
	"slices"

	"infection/game"
	"infection/game/bot"
	"infection/game/replay"
	"infection/game/sim"
	"infection/lobby/account"
)

const matchIDLength = 10

// match is a room's running game. Its exported fields are part of the checkpoint.
type match struct {
	// ID identifies the result and the replay. It is chosen at the start, so that a restored match stores one result.
	ID   string `cbor:"ID"`
	Seed uint64 `cbor:"Seed"`
	// the weakest opposing bot's level; 0 unless the match counts for the ladder
	LadderLevel int              `cbor:"Ladder"`
	Departed    []departedPlayer `cbor:"Left"`
	IsRecorded  bool             `cbor:"Recorded"`

	game       *sim.State
	views      []*game.View   // each faction's view of the current tick; nil until getView builds it
	commands   []game.Command // a buffer that each tick reuses
	recorder   replay.Recorder
	isRestored bool // the match was loaded from a checkpoint
}

// collectCommandsAndStep collects the commands of seats, records each person's participation, and runs one tick.
func (m *match) collectCommandsAndStep(seats []*seat) {
	commands := m.commands[:0]
	for _, s := range seats {
		firstIndex := len(commands)
		if s.Bot != nil {
			commands = s.Bot.AppendCommands(m.getSeatView(s), commands)
		} else if isConnected(s) {
			commands = appendQueuedCommands(commands, s)
		}
		if isPerson(s) && !m.isEliminated(s) {
			isActive := isConnected(s) && slices.ContainsFunc(commands[firstIndex:], isManualCommand)
			s.Participation.recordTick(isConnected(s), s.Bot != nil, isActive)
		}
	}
	m.game.Step(commands)
	m.commands = commands
}

// appendQueuedCommands dequeues up to maxCommandsPerTick commands of s, and appends them with Player set. It replaces a
// concede vote with a notice unless canConcede holds.
func appendQueuedCommands(commands []game.Command, s *seat) []game.Command {
	p := s.participant
	for range min(len(p.commands), maxCommandsPerTick) {
		command := <-p.commands
		if command.Op == game.OpConcede && !s.Participation.canConcede() {
			p.ShowNotice(Notice{Text: "You joined late, so you can vote to concede after a minute of play."})
			continue
		}
		command.Player = s.Player
		commands = append(commands, command)
	}
	return commands
}

// isManualCommand reports whether command is not OpSetAutoBeam, which the client sends automatically.
func isManualCommand(command game.Command) bool { return command.Op != game.OpSetAutoBeam }

// invalidateViews discards the cached views, after the game has changed.
func (m *match) invalidateViews() { clear(m.views) }

// getView returns the view of faction, which it builds and caches on first use. game.FactionNeutral sees everything.
func (m *match) getView(faction game.Faction) *game.View {
	for len(m.views) <= int(faction) {
		m.views = append(m.views, nil)
	}
	switch {
	case m.views[faction] != nil:
	case faction == game.FactionNeutral:
		m.views[faction] = m.game.Snapshot().NewSpectatorView()
	default:
		m.views[faction] = m.game.View(faction)
	}
	return m.views[faction]
}

func (m *match) getSeatView(s *seat) *game.View { return m.getView(m.game.FactionOf(s.Player)) }

func (m *match) getPlayer(id game.PlayerID) *game.Player { return &m.game.Snapshot().Players[id-1] }

// isEliminated reports whether the player of s is eliminated, and only spectates.
func (m *match) isEliminated(s *seat) bool { return m.getPlayer(s.Player).IsEliminated }

// isReplaceableBot reports whether s is a bot that is not eliminated, which a latecomer may therefore replace.
func (m *match) isReplaceableBot(s *seat) bool { return isBot(s) && !m.isEliminated(s) }

func (m *match) hasDeparted(owner account.OwnerID) bool {
	return slices.ContainsFunc(m.Departed, func(departed departedPlayer) bool { return departed.Owner == owner })
}

// addPlayer adds a player for s to the running game, whose mode must have AllowsDropIn.
func (m *match) addPlayer(s *seat) { s.Player = m.game.AddPlayer(s.buildPlayerInfo()) }

// syncPlayerInfo copies the name, look and bot flag of s to its player, and releases the player's held keys.
func (m *match) syncPlayerInfo(s *seat) { m.game.ReplacePlayerInfo(s.Player, s.buildPlayerInfo()) }

// attachBot creates the bot that controls s. Its seed derives from m.Seed, so a chosen seed reproduces the opponent.
func (m *match) attachBot(s *seat) { s.Bot = bot.New(s.Player, s.BotLevel, m.Seed+uint64(s.Player)) }
