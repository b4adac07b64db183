package console

import (
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

// An address's budget is these rates multiplied by its connection limit. Each is about twice the cost of a busy match
// in a 120×40 window. Bytes approximate the cost of the link and the encoder, and cells the cost of painting.
const (
	bytesPerConnectionSecond = 32 << 10
	cellsPerConnectionSecond = 300_000
	// the minimum for Budgets.connectionLimit, so that the budget suffices for the largest window
	minBudgetConnections = 16

	// budgetBurstDuration is the amount of budget time that a console may use in advance, as for its first frame.
	budgetBurstDuration = 2 * time.Second
)

// Budgets limits the output of each address, and divides it evenly among the address's consoles. A nil *Budgets limits
// nothing. It is safe for concurrent use.
type Budgets struct {
	connectionLimit int
	divisor         atomic.Int64

	mu     sync.Mutex
	shares map[netip.Prefix]*Share
}

// NewBudgets returns budgets sized for connectionsPerAddress connections, but at least minBudgetConnections. It returns
// nil if connectionsPerAddress is 0 (unlimited).
func NewBudgets(connectionsPerAddress int) *Budgets {
	if connectionsPerAddress == 0 {
		return nil
	}
	b := &Budgets{connectionLimit: max(connectionsPerAddress, minBudgetConnections), shares: map[netip.Prefix]*Share{}}
	b.divisor.Store(1)
	return b
}

// SetDivisor sets the factor by which every budget is divided. It slows only the addresses that exceed the result.
func (b *Budgets) SetDivisor(divisor int) {
	if b != nil {
		b.divisor.Store(int64(divisor))
	}
}

// Share is the budget of one address. All consoles of the address hold the same Share, and each may use 1/consoleCount
// of it. A nil *Share limits nothing.
type Share struct {
	budgets      *Budgets
	consoleCount atomic.Int64
}

// AcquireShare increments the console count of address and returns the address's Share, or nil if b is nil. Call
// release when that console has ended.
func (b *Budgets) AcquireShare(address netip.Prefix) (share *Share, release func()) {
	if b == nil {
		return nil, func() {}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shares[address] == nil {
		b.shares[address] = &Share{budgets: b}
	}
	share = b.shares[address]
	share.consoleCount.Add(1)
	return share, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if share.consoleCount.Add(-1) == 0 {
			delete(b.shares, address)
		}
	}
}

// computeBudgetDuration returns the time in which one console's part of the budget accrues byteCount bytes and
// cellCount cells.
func (s *Share) computeBudgetDuration(byteCount, cellCount int) time.Duration {
	if s == nil {
		return 0
	}
	connectionSeconds := max(float64(byteCount)/bytesPerConnectionSecond, float64(cellCount)/cellsPerConnectionSecond)
	scale := float64(s.consoleCount.Load()*s.budgets.divisor.Load()) / float64(s.budgets.connectionLimit)
	return time.Duration(connectionSeconds * scale * float64(time.Second))
}
