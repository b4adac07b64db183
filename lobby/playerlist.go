package lobby

import (
	"cmp"
	"net/netip"

	"infection/game"
	"infection/game/rules"
	"infection/keys"
	"infection/lobby/room"
	"infection/world"
)

// PlayerStatus is a row of the admins' player list: a seat, or a player in the menus.
type PlayerStatus struct {
	Name        string     `json:"name"`
	Fingerprint string     `json:"fingerprint"`
	Address     string     `json:"address"`
	IsGuest     bool       `json:"guest"`
	IsBot       bool       `json:"bot"`
	IsConnected bool       `json:"connected"`
	RoomCode    string     `json:"room"`
	Side        rules.Side `json:"side"`
	X           float64    `json:"x"` // x of the body's centre or the camera's target, in blocks
	Y           float64    `json:"y"` // y of the same point, in blocks; increases downward
	Health      int        `json:"health"`
	Energy      int        `json:"energy"`
	Stone       int        `json:"stone"`
	Iron        int        `json:"iron"`
}

// ListPlayers returns every seat, including those of bots, and every named player in the menus. It is never nil.
func (m *Moderator) ListPlayers() []PlayerStatus {
	players := []PlayerStatus{}
	for _, r := range m.directory.listRooms() {
		inspection := r.BuildInspection()
		for _, seat := range inspection.Seats {
			players = append(players, buildSeatStatus(r.Code(), seat, inspection.Snapshot))
		}
	}
	for _, c := range m.clients.listClients() {
		user := c.User()
		if user.Name != "" && c.session.IsInteractive() && !c.IsInRoom() && c.GetSeatState() == NoSeat {
			players = append(players, PlayerStatus{
				Name:        user.Name,
				Fingerprint: user.Fingerprint,
				Address:     formatAddress(c.Address()),
				IsGuest:     user.IsGuest,
				IsConnected: true,
			})
		}
	}
	return players
}

// buildSeatStatus returns the player list row for seat. snapshot is nil between matches.
func buildSeatStatus(roomCode string, seat room.SeatInfo, snapshot *game.Snapshot) PlayerStatus {
	status := PlayerStatus{
		Name:        seat.Name,
		Fingerprint: seat.Identity.Fingerprint,
		Address:     formatAddress(seat.Identity.Addr),
		IsGuest:     seat.IsGuest,
		IsBot:       seat.IsBot,
		IsConnected: seat.IsConnected,
		RoomCode:    keys.FormatCode(roomCode),
		Side:        seat.Side,
	}
	if snapshot == nil {
		return status
	}
	view := snapshot.NewSpectatorView()
	player := view.FindPlayer(seat.PlayerID)
	status.X = float64(player.Pos.X) / float64(world.One)
	status.Y = float64(player.Pos.Y) / float64(world.One)
	status.Energy = player.Resources.Energy.Points()
	status.Stone = player.Resources.Stone.Points()
	status.Iron = player.Resources.Iron.Points()
	if entity := view.FindEntity(cmp.Or(player.BodyID, player.CoreID)); entity != nil {
		status.Health = (entity.HP + rules.OnePoint - 1).Points() // rounded up, so a living entity has at least 1
	}
	return status
}

func formatAddress(addr netip.Addr) string {
	if !addr.IsValid() {
		return ""
	}
	return addr.String()
}
