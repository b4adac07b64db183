package lobby

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"infection/game/rules"
	"infection/keys"
	"infection/lobby/account"
	"infection/lobby/room"
)

const roomListNotifyInterval = time.Second

// roomList caches the sorted list of rooms for all its readers, and notifies the subscribed sessions of changes. It is
// safe for concurrent use.
type roomList struct {
	mu             sync.Mutex
	allListings    []room.Listing
	publicListings []room.Listing
	builtAt        time.Time // when the listings were built; zero if a change has invalidated them

	subscribers     map[*account.Session]bool // the value is true if the session sees private rooms
	notifyTimer     *time.Timer               // set while a notification is pending
	hasPublicChange bool                      // a public listing has changed since the last notification
	isClosed        bool
}

func newRoomList() *roomList { return &roomList{subscribers: map[*account.Session]bool{}} }

// getOrRebuildListings returns the cached list. It rebuilds the cache from collect after a change, and at most once per
// tick otherwise, because listings contain the current tick.
func (list *roomList) getOrRebuildListings(includesPrivate bool, collect func() []room.Listing) []room.Listing {
	list.mu.Lock()
	defer list.mu.Unlock()
	if time.Since(list.builtAt) >= rules.TickInterval {
		list.builtAt = time.Now()
		list.allListings = collect()
		slices.SortFunc(list.allListings, compareListings)
		isPrivate := func(listing room.Listing) bool { return !listing.IsPublic }
		list.publicListings = slices.DeleteFunc(slices.Clone(list.allListings), isPrivate)
	}
	if includesPrivate {
		return list.allListings
	}
	return list.publicListings
}

// compareListings orders by stage (waiting, playing, over, which is reverse alphabetical), then by descending number
// of players, then by code.
func compareListings(a, b room.Listing) int {
	return cmp.Or(cmp.Compare(b.Stage, a.Stage), b.PlayerCount-a.PlayerCount, cmp.Compare(a.Code, b.Code))
}

// addSubscriber subscribes session unless it is dropped, so a call that races with Client.Close leaves no entry.
func (list *roomList) addSubscriber(session *account.Session, seesPrivateRooms bool) {
	list.mu.Lock()
	defer list.mu.Unlock()
	if session.DropReason() == nil {
		list.subscribers[session] = seesPrivateRooms
	}
}

func (list *roomList) removeSubscriber(session *account.Session) {
	list.mu.Lock()
	defer list.mu.Unlock()
	delete(list.subscribers, session)
}

// invalidateAndScheduleNotification marks the cache as stale and, if there are subscribers, schedules a notification.
// isPublic is set if the change concerns a public room.
func (list *roomList) invalidateAndScheduleNotification(isPublic bool) {
	list.mu.Lock()
	defer list.mu.Unlock()
	list.builtAt = time.Time{}
	if len(list.subscribers) == 0 || list.isClosed {
		return
	}
	list.hasPublicChange = list.hasPublicChange || isPublic
	if list.notifyTimer == nil {
		list.notifyTimer = time.AfterFunc(roomListNotifyInterval, list.notifySubscribers)
	}
}

func (list *roomList) notifySubscribers() {
	var recipients []*account.Session
	list.mu.Lock()
	for session, seesPrivateRooms := range list.subscribers {
		if seesPrivateRooms || list.hasPublicChange {
			recipients = append(recipients, session)
		}
	}
	list.notifyTimer = nil
	list.hasPublicChange = false
	list.mu.Unlock()
	for _, session := range recipients {
		session.NotifyChange()
	}
}

// stopNotifications cancels the pending notification, and prevents further ones.
func (list *roomList) stopNotifications() {
	list.mu.Lock()
	defer list.mu.Unlock()
	list.isClosed = true
	if list.notifyTimer != nil {
		list.notifyTimer.Stop()
	}
}

// collectListings returns the rooms of all nodes, unsorted, in a new slice that is never nil.
func (l *Lobby) collectListings() []room.Listing {
	localRooms := l.directory.listRooms()
	remoteListings := l.cluster.ListRemoteRooms()
	listings := make([]room.Listing, 0, len(localRooms)+len(remoteListings))
	isLocal := make(map[string]bool, len(localRooms))
	for _, r := range localRooms {
		listings = append(listings, r.Listing())
		isLocal[r.Code()] = true
	}
	for _, listing := range remoteListings {
		if !isLocal[keys.NormaliseCode(listing.Code)] { // a remote room may have moved to this node since the last poll
			listings = append(listings, listing)
		}
	}
	return listings
}
