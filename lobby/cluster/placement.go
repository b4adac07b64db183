package cluster

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"infection/lobby/store"
)

// minLoadTolerance is the smallest margin by which a node's load may exceed the minimum load without counting as
// overloaded; otherwise the margin is 25% of the minimum. The margin keeps rooms on their players' nodes, and lets
// nodes with slightly different load data make the same choice.
const minLoadTolerance = 16

// chooseNonOverloadedNode returns an active node that is not overloaded, preferably one for which isPreferred returns
// true. It selects among the candidates by hashing key, and returns this node if no node is active.
func (m *member) chooseNonOverloadedNode(key string, isPreferred func(nodeName string) bool) store.Node {
	nodes := m.listActiveNodes()
	if len(nodes) > 0 {
		minLoad := nodes[0].Load
		maxLoad := minLoad + max(minLoad/4, minLoadTolerance)
		nodes = slices.DeleteFunc(nodes, func(n store.Node) bool { return n.Load > maxLoad })
	}
	preferredNodes := slices.DeleteFunc(slices.Clone(nodes), func(n store.Node) bool { return !isPreferred(n.ID) })
	if len(preferredNodes) > 0 {
		nodes = preferredNodes
	}
	return m.chooseNodeByHash(key, nodes)
}

// chooseNodeByKey returns the active node for key regardless of load, so the result changes only when a node joins or
// leaves.
func (m *member) chooseNodeByKey(key string) store.Node {
	return m.chooseNodeByHash(key, m.listActiveNodes())
}

// listActiveNodes returns the live nodes that are not draining, in ascending order of load.
func (m *member) listActiveNodes() []store.Node {
	return slices.DeleteFunc(slices.Clone(*m.liveNodes.Load()), func(n store.Node) bool { return n.Draining })
}

// chooseNodeByHash selects one of nodes for key by rendezvous hashing. It returns this node if nodes is empty.
func (m *member) chooseNodeByHash(key string, nodes []store.Node) store.Node {
	if len(nodes) == 0 {
		return m.self
	}
	return slices.MaxFunc(nodes, func(a, b store.Node) int {
		hashA := sha256.Sum256([]byte(key + "\x00" + a.ID))
		hashB := sha256.Sum256([]byte(key + "\x00" + b.ID))
		return bytes.Compare(hashA[:], hashB[:])
	})
}
