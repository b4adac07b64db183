package lobby

import (
	"maps"
	"slices"
	"sync"
)

// clientSet is the set of connected clients. It is safe for concurrent use.
type clientSet struct {
	mu       sync.Mutex
	clients  map[*Client]bool
	isClosed bool
}

func newClientSet() *clientSet { return &clientSet{clients: map[*Client]bool{}} }

// addClient adds c, or returns ErrShutdown after rejectNewClients.
func (s *clientSet) addClient(c *Client) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isClosed {
		return ErrShutdown
	}
	s.clients[c] = true
	return nil
}

func (s *clientSet) removeClient(c *Client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.clients, c)
}

func (s *clientSet) hasClient(c *Client) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clients[c]
}

func (s *clientSet) listClients() []*Client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.clients))
}

func (s *clientSet) countClients() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.clients)
}

// rejectNewClients makes addClient fail. It keeps the existing clients.
func (s *clientSet) rejectNewClients() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isClosed = true
}
