package lobby

import "context"

// Close checkpoints every room, and waits for the store until ctx ends or a short timeout expires. Writes that the
// store has not accepted by then are spooled to Config.PendingDirectory; the error describes those that could not be
// spooled. It then drops the clients, with a reason that wraps ErrShutdown unless the client's data was lost. In a
// cluster, it releases the rooms to the other nodes if all writes were stored.
//
// Call it before closing the connections, because a client that disconnects first leaves its waiting room.
func (l *Lobby) Close(ctx context.Context) error {
	l.cluster.Drain(ctx)
	l.clients.rejectNewClients()
	l.roomList.stopNotifications()
	l.directory.closeAndSuspendRooms()
	l.stopMaintenance()
	l.maintenance.Wait()
	spooledCount, err := l.db.Drain(ctx)
	for _, c := range l.clients.listClients() {
		c.session.Drop(c.chooseShutdownReason())
	}
	if spooledCount > 0 {
		l.config.Log.Warn("writes were pending at shutdown; they are spooled to disk, and the next start applies them",
			"writes", spooledCount, "directory", l.config.PendingDirectory)
	}
	if err != nil || spooledCount > 0 { // keep the leases: another node would restore an old checkpoint
		return err
	}
	if err := l.cluster.Leave(ctx); err != nil {
		l.config.Log.Warn("room leases could not be released; other nodes restore the rooms when the leases expire",
			"error", err)
	}
	return nil
}

// chooseShutdownReason returns the drop reason that states whether c's seat was stored, or its data was lost.
func (c *Client) chooseShutdownReason() error {
	r := c.findLocalSeat().room
	switch {
	case c.session.HasLostData(), r != nil && r.HasLostData():
		return errShutdownLoss
	case r != nil:
		return errShutdownSeated
	}
	return ErrShutdown
}
