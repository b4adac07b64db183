package sshd

import (
	"container/list"
	"maps"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/time/rate"

	"infection/keys"
)

// connectionRegistry tracks all connections and counts them against the limits. It is safe for concurrent use.
//
// A connection counts as a handshake until it is admitted. Admission follows authentication, because an admin's key is
// exempt from Limits. Above the handshake limit, an old handshake is evicted instead of the newest, so that idle
// connections cannot block new clients.
type connectionRegistry struct {
	limits Limits

	mu        sync.Mutex
	conns     map[*conn]queuePosition
	addresses map[netip.Prefix]*addressState
	total     usage
	drained   chan struct{} // nil until stopAdmitting; closed when the last session ends
}

// usage counts the resources held by all clients, or by those of one address.
type usage struct {
	handshakes                    handshakeQueue
	connectionCount, sessionCount int
}

// handshakeQueue holds the connections that are not yet admitted, as *conn, oldest first. A connection moves from
// silent to exchanging when its key exchange starts.
type handshakeQueue struct{ silent, exchanging list.List }

func (h *handshakeQueue) Len() int { return h.silent.Len() + h.exchanging.Len() }

// Remove removes element from whichever list holds it.
func (h *handshakeQueue) Remove(element *list.Element) {
	h.silent.Remove(element)
	h.exchanging.Remove(element)
}

// chooseConnToEvict returns the oldest connection of the longer list, or of silent on a tie. So a flood of silent
// connections cannot evict a user at a prompt, nor a flood of stalled key exchanges a client that has just connected.
func (h *handshakeQueue) chooseConnToEvict() *conn {
	if h.exchanging.Len() > h.silent.Len() {
		return h.exchanging.Front().Value.(*conn)
	}
	return h.silent.Front().Value.(*conn)
}

// addressState is the usage and the rate limiters of one IPv4 address or IPv6 /64.
type addressState struct {
	usage
	keyExchangeLimiter, terminalLimiter, inputLimiter *rate.Limiter
}

func newAddressState(connectionLimit int) *addressState {
	a := &addressState{
		keyExchangeLimiter: rate.NewLimiter(rate.Inf, 0), terminalLimiter: rate.NewLimiter(rate.Inf, 0),
		inputLimiter: rate.NewLimiter(addressBytesPerSecond, addressBurstBytes),
	}
	if connectionLimit > 0 {
		a.keyExchangeLimiter = rate.NewLimiter(rate.Limit(max(connectionLimit/4, 4)), max(2*connectionLimit, 32))
		a.terminalLimiter = rate.NewLimiter(rate.Limit(max(connectionLimit/16, 2)), max(2*connectionLimit, 32))
	}
	return a
}

// isIdle reports whether the address holds no resources and its rate limiters are full, so that it can be deleted.
func (a *addressState) isIdle() bool {
	isFull := func(l *rate.Limiter) bool { return l.Limit() == rate.Inf || l.Tokens() >= float64(l.Burst()) }
	return a.handshakes.Len()+a.connectionCount+a.sessionCount == 0 &&
		isFull(a.keyExchangeLimiter) && isFull(a.terminalLimiter) && isFull(a.inputLimiter)
}

// queuePosition is a connection's elements in the global and the per-address handshakeQueue. It is zero once the
// connection is admitted.
type queuePosition struct{ global, perAddress *list.Element }

func newConnectionRegistry(limits Limits) *connectionRegistry {
	return &connectionRegistry{
		limits: limits, conns: map[*conn]queuePosition{}, addresses: map[netip.Prefix]*addressState{},
	}
}

// addConn registers c as a handshake. If that exceeds a limit, it unregisters an older handshake and returns it for the
// caller to close. After stopAdmitting it returns ErrShutdown.
func (r *connectionRegistry) addConn(c *conn) (evicted *conn, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.drained != nil {
		return nil, ErrShutdown
	}
	group := keys.ComputeAddrGroup(c.remoteAddr)
	address := r.addresses[group]
	if address == nil {
		address = newAddressState(r.limits.MaxPerAddress)
		r.addresses[group] = address
	}
	c.addressState = address
	switch {
	case r.limits.MaxPerAddress > 0 && address.handshakes.Len() >= max(r.limits.MaxPerAddress, 16):
		evicted = address.handshakes.chooseConnToEvict()
	case r.limits.MaxConnections > 0 && r.total.handshakes.Len() >= max(r.limits.MaxConnections/2, 128):
		evicted = r.total.handshakes.chooseConnToEvict()
	}
	r.removeConnLocked(evicted)
	r.conns[c] = queuePosition{r.total.handshakes.silent.PushBack(c), address.handshakes.silent.PushBack(c)}
	return evicted, nil
}

// markKeyExchangeStarted moves c from the silent lists to the exchanging lists, if it is still a handshake.
func (r *connectionRegistry) markKeyExchangeStarted(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conns[c] != (queuePosition{}) {
		r.removeConnLocked(c)
		r.conns[c] = queuePosition{
			global:     r.total.handshakes.exchanging.PushBack(c),
			perAddress: c.addressState.handshakes.exchanging.PushBack(c),
		}
	}
}

// admitSession counts a session of c, and admits c if it is still a handshake. Sessions have the same limits as
// connections, since multiplexing would otherwise bypass them. Admins are exempt; isAdmin is called only after a
// rejection.
func (r *connectionRegistry) admitSession(c *conn, isAdmin func() bool) error {
	err := r.reserveCapacity(c, 1, r.limits)
	if err != nil && isAdmin() {
		return r.reserveCapacity(c, 1, Limits{})
	}
	return err
}

// tryAdmitConn admits c, which has no session yet (such as a ControlMaster), and reports whether the limits allowed it.
func (r *connectionRegistry) tryAdmitConn(c *conn) bool {
	return r.reserveCapacity(c, 0, r.limits) == nil
}

// reserveCapacity admits c, if it is still a handshake, and counts sessionCount more sessions. It returns a rejection
// if limits do not allow that, and ErrShutdown after stopAdmitting or if c is not registered.
func (r *connectionRegistry) reserveCapacity(c *conn, sessionCount int, limits Limits) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	position, isRegistered := r.conns[c]
	isNew := position != queuePosition{}
	isFull := func(u *usage, limit int) bool {
		return limit > 0 && (u.sessionCount >= limit || isNew && u.connectionCount >= limit)
	}
	switch {
	case r.drained != nil || !isRegistered:
		return ErrShutdown
	case isFull(&c.addressState.usage, limits.MaxPerAddress):
		return newRejection(rejectedAddressFull,
			"too many connections from your address: the limit is %d", limits.MaxPerAddress)
	case isFull(&r.total, limits.MaxConnections):
		return newRejection(rejectedServerFull,
			"the server is full: its limit is %d connections; try again later", limits.MaxConnections)
	}
	if isNew {
		r.removeConnLocked(c)
		r.conns[c] = queuePosition{}
		r.total.connectionCount++
		c.addressState.connectionCount++
		c.isAdmitted.Store(true)
	}
	r.total.sessionCount += sessionCount
	c.addressState.sessionCount += sessionCount
	return nil
}

func (r *connectionRegistry) decrementSessionCount(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c.addressState.sessionCount--
	r.total.sessionCount--
	if r.total.sessionCount == 0 && r.drained != nil {
		close(r.drained)
	}
}

func (r *connectionRegistry) removeConn(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.removeConnLocked(c)
}

func (r *connectionRegistry) removeConnLocked(c *conn) {
	switch position, isRegistered := r.conns[c]; {
	case !isRegistered:
	case position == queuePosition{}:
		r.total.connectionCount--
		c.addressState.connectionCount--
	default:
		r.total.handshakes.Remove(position.global)
		c.addressState.handshakes.Remove(position.perAddress)
	}
	delete(r.conns, c)
}

// deleteIdleAddresses frees the state of each address for which isIdle holds.
func (r *connectionRegistry) deleteIdleAddresses() {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.addresses, func(_ netip.Prefix, a *addressState) bool { return a.isIdle() })
}

// stopAdmitting rejects all further connections and sessions. The returned channel is closed when no session is left.
func (r *connectionRegistry) stopAdmitting() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drained = make(chan struct{})
	if r.total.sessionCount == 0 {
		close(r.drained)
	}
	return r.drained
}

func (r *connectionRegistry) listConns() []*conn {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.AppendSeq(make([]*conn, 0, len(r.conns)), maps.Keys(r.conns))
}

func (r *connectionRegistry) collectStats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Stats{
		HandshakeCount:  r.total.handshakes.Len(),
		ConnectionCount: r.total.connectionCount,
		SessionCount:    r.total.sessionCount,
	}
}
