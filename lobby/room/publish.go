package room

import (
	"fmt"

	"infection/keys"
)

// publishState publishes the room's Summary, and a View and an Info for each participant. The View comes first, so
// that a client that reads StagePlaying always has a View.
func (st *state) publishState() {
	st.dirty.needsPublish = false
	summary := st.publishSummary()
	if st.match != nil {
		st.publishViews()
	}
	common := st.buildCommonInfo(summary)
	for _, s := range st.roster.filterSeats(isConnected) {
		user := s.participant.session.User()
		info := common
		info.SelfID = s.ID
		info.PlayerID = s.Player
		info.ChatLines = omitIgnoredLines(s.chatLines, user)
		info.RunReward = s.lastRun.reward
		if resumeCode := user.ResumeCode(); resumeCode != "" {
			info.ResumeCommand = formatSSHCommand(st.config.SSHTarget, "resume", resumeCode)
		}
		s.participant.publishInfo(&info, s.pendingNotice)
		s.pendingNotice = ""
	}
	for p, spectator := range st.spectators {
		info := common
		info.IsSpectator = true
		info.ViewFaction = st.resolveViewFaction(spectator)
		info.ChatLines = st.chat.copyAllLines()
		p.publishInfo(&info, "")
	}
}

// publishSummary returns the current Summary. If it has changed, it stores it, invalidates the room list and, in a
// cluster, schedules a checkpoint.
func (st *state) publishSummary() *Summary {
	summary := st.buildSummary()
	previous := st.room.summary.Load()
	if *summary == *previous {
		return previous
	}
	st.room.summary.Store(summary)
	st.config.Registry.InvalidateRoomList(summary.IsPublic || previous.IsPublic)
	if st.config.Cluster.IsClustered() { // other nodes find the room and its seats through its checkpoint
		st.dirty.needsSave = true
		st.schedule.scheduleSaveNow()
	}
	return summary
}

// publishViews rebuilds the match's views, and publishes one to each connected player and spectator.
func (st *state) publishViews() {
	m := st.match
	m.invalidateViews()
	for _, s := range st.roster.seats {
		if isConnected(s) {
			s.participant.publishView(m.getSeatView(s))
		}
	}
	for p, spectator := range st.spectators {
		p.publishView(m.getView(st.resolveViewFaction(spectator)))
	}
}

func (st *state) buildSummary() *Summary {
	listing := Listing{
		Code:        keys.FormatCode(st.room.code),
		Name:        st.settings.Name,
		Mode:        st.settings.Mode,
		Stage:       st.stage,
		PlayerCount: st.roster.countSeats(isPerson),
		BotCount:    st.roster.countSeats(isBot),
		Capacity:    st.roster.computeTotalCapacity(),
		IsOpen:      st.canAcceptPerson() && !st.settings.IsTutorial,
		IsPublic:    st.settings.IsPublic,
		MeanRating:  st.roster.computeMeanRating(),
		IsPaused:    st.pauseReason != "",
	}
	if st.match != nil {
		listing.MatchID = st.match.ID
		if !st.mode.AllowsDropIn {
			listing.Capacity = len(st.roster.seats)
		}
	}
	if host := st.roster.findByID(st.roster.hostID); host != nil {
		listing.HostName = host.Name
	}
	return &Summary{
		SharedListing:  SharedListing{Listing: listing, IsQuick: st.settings.IsQuick},
		ConnectedCount: st.roster.countSeats(isConnected),
	}
}

// buildCommonInfo returns the fields of Info that are the same for all participants.
func (st *state) buildCommonInfo(summary *Summary) Info {
	info := Info{
		Code:             summary.Code,
		Name:             st.settings.Name,
		Mode:             st.settings.Mode,
		Rules:            st.settings.Rules,
		Stage:            st.stage,
		IsPublic:         st.settings.IsPublic,
		IsQuick:          st.settings.IsQuick,
		IsTutorial:       st.settings.IsTutorial,
		Size:             st.settings.Size,
		Members:          make([]Member, 0, len(st.roster.seats)),
		HostID:           st.roster.hostID,
		CountdownSeconds: st.countdownSeconds,
		PauseReason:      st.pauseReason,
		LastMatch:        st.lastMatch,
	}
	if summary.IsOpen {
		info.JoinCommand = formatSSHCommand(st.config.SSHTarget, "join", st.room.code)
	}
	for _, s := range st.roster.seats {
		info.Members = append(info.Members, s.buildMember())
	}
	return info
}

// formatSSHCommand returns the shell command that runs "command code" on the server at sshTarget.
func formatSSHCommand(sshTarget, command, code string) string {
	return fmt.Sprintf("ssh -t %s %s %s", sshTarget, command, keys.FormatCode(code))
}
