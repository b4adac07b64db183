package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"infection/lobby"
	"infection/lobby/account"
)

// requestType selects the operation of a peerRequest. Nodes of different releases exchange these values.
type requestType string

// The request types, with the fields of peerRequest that each one uses.
const (
	requestPlayers         requestType = "players"
	requestStatus          requestType = "status"
	requestPresences       requestType = "people"   // Target selects the presences to return
	requestNameClaim       requestType = "name"     // Target is the name to look up; a claim by Owner is ignored
	requestKick            requestType = "kick"     // Target selects the players to kick; Text is the reason
	requestCloseRoom       requestType = "close"    // Target is the room's code; Text is the reason
	requestSignOut         requestType = "sign out" // signs Owner out; Target is a fingerprint, or "" for all keys
	requestReloadSanctions requestType = "sanctions"
	requestAnnouncement    requestType = "announce" // Text is the announcement
)

// peerRequest is a query about another node's memory, or a command whose outcome an admin waits for.
type peerRequest struct {
	Type   requestType     `json:"About"`
	Target string          `json:"Who"`
	Text   string          `json:"Why"` // shown to the affected players
	Owner  account.OwnerID `json:"Holder"`
}

// peerResponse is the reply to a peerRequest. Only the fields for the request's Type are set.
type peerResponse struct {
	Players  []lobby.PlayerStatus `json:"Players"`
	Status   lobby.Status         `json:"Status"`
	Current  []lobby.Presence     `json:"People"`
	Departed []lobby.Presence     `json:"Departed"` // presences that have disconnected, oldest first
	WasFound bool                 `json:"Found"`
}

// HandleRequest executes a request from another node's Transport on this node, and returns the response.
func (n *Node) HandleRequest(ctx context.Context, payload []byte) ([]byte, error) {
	var request peerRequest
	var response peerResponse
	err := json.Unmarshal(payload, &request)
	moderator := n.local.Moderator
	switch request.Type {
	case requestPlayers:
		response.Players = moderator.ListPlayers()
	case requestStatus:
		response.Status = n.local.CollectStatus()
	case requestPresences:
		response.Current, response.Departed = moderator.FindPresences(request.Target)
	case requestNameClaim:
		response.WasFound = n.local.Accounts.IsNameClaimed(request.Target, request.Owner)
	case requestKick:
		response.WasFound = moderator.KickPlayers(request.Target, request.Text, nil)
	case requestCloseRoom:
		if r := n.local.FindRoom(request.Target); r != nil {
			response.WasFound = r.Close(request.Text)
		}
	case requestSignOut:
		n.local.Accounts.SignOut(request.Owner, request.Target)
	case requestReloadSanctions:
		err = moderator.ReloadAndEnforceSanctions(ctx)
	case requestAnnouncement:
		moderator.ShowAnnouncement(request.Text)
	default:
		err = errors.Join(err, fmt.Errorf("unknown request type %.32q", request.Type))
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(response)
}
