package store

// Store is an open database. Queries belong to its sub-stores, one for each kind of record, which share its
// connections. The methods of Store itself concern the database as a whole.
type Store struct {
	Profiles     *ProfileStore
	ProfileKeys  *ProfileKeyStore
	Shop         *ShopStore
	Results      *ResultStore
	Leaderboards *LeaderboardStore
	Rooms        *RoomStore
	Leases       *LeaseStore
	Nodes        *NodeStore
	Replays      *ReplayStore
	Moderation   *ModerationStore
	Secrets      *SecretStore

	db *database
}
