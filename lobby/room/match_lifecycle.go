package room

import (
	"net/netip"
	"slices"

	"infection/game"
	"infection/game/sim"
	"infection/keys"
)

// startMatchWithinLimits calls startMatch if the Limiter accepts the match and its bots.
func (st *state) startMatchWithinLimits() error {
	if err := st.chargeBots(st.roster.countStartingBots(), true); err != nil {
		return err
	}
	st.startMatch()
	return nil
}

// startMatch starts a match with the connected people and bots. Absent people lose their seats.
func (st *state) startMatch() {
	for _, s := range st.roster.filterSeats(isAbsent) {
		st.removeMember(s, "")
	}
	for _, s := range st.roster.filterSeats(isConnected) {
		s.copyLookAndRating(s.participant.session.User())
		s.participant.discardCommands()
	}
	if st.settings.IsQuick {
		st.roster.finaliseQuickPlaySides()
	}
	if !st.mode.AllowsDropIn {
		st.roster.addFillerBots()
	}
	m := &match{
		ID:          keys.NewCode(matchIDLength),
		Seed:        st.config.Seed(),
		LadderLevel: st.roster.computeLadderLevel(),
		IsRecorded:  st.mode.IsRecorded && !st.settings.IsTutorial,
	}
	if st.settings.Seed != nil {
		m.Seed = *st.settings.Seed
	}
	st.match = m
	st.stage = StagePlaying
	st.lastMatch = nil
	st.countdowns = startCountdowns{}
	st.room.tick.Store(0)
	setup := sim.Setup{Mode: st.settings.Mode, Seed: m.Seed, Rules: st.settings.Rules}
	for i, s := range st.roster.seats {
		s.Player = game.PlayerID(i + 1)
		s.Participation = participation{}
		setup.Players = append(setup.Players, s.buildPlayerInfo())
		if isBot(s) {
			m.attachBot(s)
		}
	}
	m.game = sim.New(setup)
	m.recordFrame(st.roster.seats)
	st.requestImmediateSave()
}

// stepMatch runs one tick, publishes and records it, and handles the end of the match or of arena runs.
func (st *state) stepMatch() {
	m := st.match
	m.collectCommandsAndStep(st.roster.seats)
	st.dirty.needsSave = true
	st.room.tick.Store(int32(m.game.Tick))
	st.publishViews()
	m.recordFrame(st.roster.seats)
	if m.game.IsOver() {
		st.finishMatch()
	} else if st.mode.ScoresRuns {
		st.updateArenaRuns()
	}
}

// startStandIn lets a bot play for the absent person in s.
func (st *state) startStandIn(s *seat) {
	s.BotLevel = s.computeStandInLevel()
	st.match.attachBot(s)
	st.match.syncPlayerInfo(s)
	st.chat.addSystemLine("A bot plays for " + s.Name + ".")
	st.dirty.markDirty()
}

// replaceBotWithLatecomer removes a replaceable bot of the side with fewer people, and assigns its player to s.
func (st *state) replaceBotWithLatecomer(s *seat) (botDescription string) {
	m := st.match
	replaced := slices.MinFunc(st.roster.filterSeats(m.isReplaceableBot), func(a, b *seat) int {
		return st.roster.countSeatsOnSide(a.Side, isPerson) - st.roster.countSeatsOnSide(b.Side, isPerson)
	})
	st.roster.removeSeat(replaced)
	s.Side = replaced.Side
	s.Class = replaced.Class
	s.Player = replaced.Player
	s.BotLevel = replaced.BotLevel
	s.Participation = participation{TotalTicks: m.game.Tick, MissedTicks: m.game.Tick, IsLatecomer: true}
	m.game.ResetStats(s.Player)
	m.syncPlayerInfo(s)
	if !st.mode.HasSides {
		return "the bot " + replaced.Name
	}
	return "the " + string(replaced.Side) + " bot " + replaced.Name
}

// removeOrReplacePlayer handles the player of s, a seat that was removed during a match. A mode with AllowsDropIn
// removes the player and finishes any arena run. Other modes record the departure and, unless the player is eliminated,
// add a replacement bot.
func (st *state) removeOrReplacePlayer(s *seat) {
	m := st.match
	if st.mode.ScoresRuns {
		st.finishArenaRun(s)
	}
	if st.mode.AllowsDropIn {
		m.game.RemovePlayer(s.Player)
		return
	}
	m.recordDeparture(s)
	if !m.isEliminated(s) {
		replacement := st.roster.addBot(s.Side, s.computeStandInLevel())
		replacement.IsFiller = true
		replacement.Class = s.Class
		replacement.Player = s.Player
		m.attachBot(replacement)
		m.syncPlayerInfo(replacement)
	}
	st.requestImmediateSave()
}

// chargeBots counts botCount against the Limiter's bot quota, and updates chargedBotCount. It passes the addresses of
// all connected people, so that one address over its limit does not block the room.
func (st *state) chargeBots(botCount int, isMatchStart bool) error {
	var addrs []netip.Addr
	for _, s := range st.roster.filterSeats(isConnected) {
		addrs = append(addrs, s.addr)
	}
	err := st.config.Limiter.ChargeBots(st.room, addrs, botCount, isMatchStart)
	st.chargedBotCount = 0
	if err == nil && len(addrs) > 0 {
		st.chargedBotCount = botCount
	}
	return err
}

// updateBotCharge calls chargeBots if the number of bot-controlled players, or 0 unless isRunning, differs from
// chargedBotCount. It reports whether that number is within the limit.
func (st *state) updateBotCharge(isRunning bool) bool {
	botCount := 0
	if isRunning {
		botCount = st.roster.countSeats(func(s *seat) bool { return s.Bot != nil })
	}
	return botCount == st.chargedBotCount || st.chargeBots(botCount, false) == nil
}
