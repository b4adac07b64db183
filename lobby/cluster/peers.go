package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"infection/lobby"
	"infection/lobby/account"
	"infection/lobby/store"
)

const (
	listPeersTimeout = time.Second
	requestTimeout   = 3 * time.Second
)

// IsNameClaimed implements lobby.Peers.
func (n *Node) IsNameClaimed(ctx context.Context, name string, exemptOwner account.OwnerID) bool {
	return n.broadcastAndCheckFound(ctx, peerRequest{Type: requestNameClaim, Target: name, Owner: exemptOwner})
}

// SignOut implements lobby.Peers.
func (n *Node) SignOut(ctx context.Context, owner account.OwnerID, fingerprint string) {
	n.broadcastRequest(ctx, peerRequest{Type: requestSignOut, Target: fingerprint, Owner: owner})
}

// AddPeerStatus implements lobby.Peers. StartedAt remains that of local.
func (n *Node) AddPeerStatus(ctx context.Context, local lobby.Status) lobby.Status {
	responses, failedCount := n.broadcastRequest(ctx, peerRequest{Type: requestStatus})
	total := local
	total.NodeCount = 1 + len(responses)
	total.UnresponsiveNodeCount = failedCount
	for _, response := range responses {
		total.Add(response.Status)
	}
	return total
}

// ListPlayers implements lobby.Peers.
func (n *Node) ListPlayers(ctx context.Context) (players []lobby.PlayerStatus) {
	responses, _ := n.broadcastRequest(ctx, peerRequest{Type: requestPlayers})
	for _, response := range responses {
		players = append(players, response.Players...)
	}
	return players
}

// FindPresences implements lobby.Peers.
func (n *Node) FindPresences(ctx context.Context, target string) (current, departed []lobby.Presence) {
	responses, _ := n.broadcastRequest(ctx, peerRequest{Type: requestPresences, Target: target})
	for _, response := range responses {
		current = append(current, response.Current...)
		departed = append(departed, response.Departed...)
	}
	return current, departed
}

// KickPlayers implements lobby.Peers.
func (n *Node) KickPlayers(ctx context.Context, target, reason string) bool {
	return n.broadcastAndCheckFound(ctx, peerRequest{Type: requestKick, Target: target, Text: reason})
}

// CloseRoom implements lobby.Peers.
func (n *Node) CloseRoom(ctx context.Context, code, reason string) bool {
	return n.broadcastAndCheckFound(ctx, peerRequest{Type: requestCloseRoom, Target: code, Text: reason})
}

// SendAnnouncement implements lobby.Peers.
func (n *Node) SendAnnouncement(ctx context.Context, text string) {
	n.broadcastRequest(ctx, peerRequest{Type: requestAnnouncement, Text: text})
}

// ReloadSanctions implements lobby.Peers.
func (n *Node) ReloadSanctions(ctx context.Context) {
	n.broadcastRequest(ctx, peerRequest{Type: requestReloadSanctions})
}

func (n *Node) broadcastAndCheckFound(ctx context.Context, request peerRequest) bool {
	responses, _ := n.broadcastRequest(ctx, request)
	return slices.ContainsFunc(responses, func(response peerResponse) bool { return response.WasFound })
}

// broadcastRequest sends request to all other nodes concurrently. It returns their responses, and the number of nodes
// that failed or timed out.
func (n *Node) broadcastRequest(ctx context.Context, request peerRequest) (responses []peerResponse, failedCount int) {
	listCtx, cancel := context.WithTimeout(ctx, listPeersTimeout)
	defer cancel()
	peers := n.member.listPeers(listCtx)
	var mu sync.Mutex
	var requests sync.WaitGroup
	for _, peer := range peers {
		requests.Go(func() {
			if response, err := n.sendRequest(ctx, peer, request); err == nil {
				mu.Lock()
				defer mu.Unlock()
				responses = append(responses, response)
			}
		})
	}
	requests.Wait()
	return responses, len(peers) - len(responses)
}

func (n *Node) sendRequest(ctx context.Context, peer store.Node, request peerRequest) (peerResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var response peerResponse
	payload, err := json.Marshal(request)
	if err == nil {
		payload, err = n.transport.SendRequest(ctx, peer, payload)
	}
	if err == nil {
		err = json.Unmarshal(payload, &response)
	}
	return response, err
}
