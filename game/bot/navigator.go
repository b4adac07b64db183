package bot

import (
	"infection/game"
	"infection/world"
	"infection/world/path"
)

const (
	replanInterval = 3 * second
	stallTimeout   = second * 3 / 2 // the time without progress along the route that counts as one stall
	maxStallCount  = 4              // stalls near one position after which the goal counts as unreachable
)

// navigator moves a body to a goal: it runs, jumps, climbs, digs tunnels and builds bridges.
type navigator struct {
	*tickContext
	perception *perception
	keyboard   *keyboard
	digger     *digger

	state  *navigatorState
	finder path.Finder
}

// movementState is the stored state of navigator and keyboard.
type movementState struct {
	navigatorState
	heldKeys
}

// navigatorState is a body's goal, its route and its progress.
type navigatorState struct {
	Goal          world.Pos   `cbor:"Goal"`
	Tolerance     int         `cbor:"Slack"` // the distance from Goal, in steps, that counts as arrival
	EnergyReserve game.Amount `cbor:"Spare"` // energy that tunnelling must not spend
	HasGoal       bool        `cbor:"Going"`

	Route      []world.Pos `cbor:"Route"`  // the steps that remain
	ReplanTick game.Ticks  `cbor:"PlanAt"` // the tick of the next route search; 0 if Goal has had none yet
	// the latest tick at which the body advanced, replanned or had an obstacle in digging reach
	ProgressTick  game.Ticks `cbor:"MovedAt"`
	StallCount    int        `cbor:"Stalls"` // the number of stalls near StallPosition
	StallPosition world.Pos  `cbor:"StalledAt"`
	IsDropping    bool       `cbor:"Dropping"` // a jump failed, and the body must land before the next one
}

// setGoal starts moving to within tolerance steps of goal; tunnelling leaves energyReserve unspent. If goal is at most
// 2 steps from the current one, the route is kept until the next replan.
func (n *navigator) setGoal(goal world.Pos, tolerance int, energyReserve game.Amount) {
	s := n.state
	if !s.HasGoal || goal.ManhattanDistance(s.Goal) > 2 {
		s.ReplanTick = 0
	}
	s.Goal = goal
	s.Tolerance = tolerance
	s.EnergyReserve = energyReserve
	s.HasGoal = true
}

func (n *navigator) clearGoal() {
	n.state.HasGoal = false
	n.state.Route = nil
}

// stopMoving clears the goal and releases the movement keys.
func (n *navigator) stopMoving() {
	n.clearGoal()
	n.keyboard.releaseKeys()
}

// abandonGoal clears an unreachable goal. It sets StallCount to 1, so that routes have no high jumps or bridges until
// the body leaves the area of the stall.
func (n *navigator) abandonGoal() {
	n.state.StallCount = 1
	n.clearGoal()
}

func (n *navigator) getGoal() world.Pos { return n.state.Goal }

func (n *navigator) hasGoal() bool { return n.state.HasGoal }

// isStuck reports whether the body has stalled so often that the goal is probably unreachable.
func (n *navigator) isStuck() bool { return n.state.HasGoal && n.state.StallCount >= maxStallCount }

// setGoalAndRecallIfShorter sets the goal, and sends OpRecall (to the Lander, or from there to a beacon) if that is
// much shorter. It sends none while a recall is pending or within 1 s of damage.
func (n *navigator) setGoalAndRecallIfShorter(body *game.Entity, goal world.Pos, tolerance int) {
	n.setGoal(goal, tolerance, 0)
	if n.self.RecallAt > 0 || n.perception.isRecentlyDamaged(body, second) { // damage cancels a recall
		return
	}
	if n.isRecallShorter(locateFeet(body), goal) {
		n.sendCommand(game.Command{Op: game.OpRecall})
	}
}

// isRecallShorter reports whether OpRecall at feet saves over 25 estimated steps to goal, or over 10 at the Lander.
func (n *navigator) isRecallShorter(feet, goal world.Pos) bool {
	const minSavedSteps = 25
	if home := n.perception.locateHome(); !isWithin(feet, home, 5) {
		savedSteps := feet.ManhattanDistance(goal) - home.ManhattanDistance(goal)*3/2
		if feet.Y > goal.Y+10 { // add to the estimate, because climbing is slow
			savedSteps += 10
		}
		return savedSteps > minSavedSteps
	}
	// At the Lander, OpRecall teleports to the beacon nearest to the rally flag, or nearest to the body without one.
	origin := feet
	if n.self.HasRallyFlag {
		origin = n.self.RallyFlag
	}
	beacon := findNearest(n.perception.team[itemOutpost], origin, unlimitedRadius, (*game.Entity).IsWorking)
	return beacon != nil && beacon.Pos.BlockPos().ManhattanDistance(goal)+10 < feet.ManhattanDistance(goal)
}

// moveBody sends this tick's movement, dig and bridge commands. It clears the goal on arrival, counts stalls, and
// replans the route when that is due or body stalls.
func (n *navigator) moveBody(body *game.Entity) {
	s := n.state
	feet := locateFeet(body)
	now := n.view.Tick
	if s.HasGoal && body.HasFlag(game.FlagGrounded) && feet.ManhattanDistance(s.Goal) <= s.Tolerance {
		n.clearGoal()
	}
	if !s.HasGoal {
		n.keyboard.releaseKeys()
		return
	}
	n.trimRouteAndScheduleReplan(feet)
	isStalled := now >= s.ProgressTick+stallTimeout
	if isStalled && s.ReplanTick > 0 {
		s.StallCount++
		s.StallPosition = feet
	} else if feet.ManhattanDistance(s.StallPosition) > 6 {
		s.StallCount = 0
	}
	if isStalled || now >= s.ReplanTick && body.HasFlag(game.FlagGrounded|game.FlagClimbing) {
		n.planRoute(feet)
	}
	if len(s.Route) == 0 {
		n.keyboard.releaseKeys()
		return
	}
	if now%3 == 0 {
		n.digTunnel(feet)
		n.placeBridge(feet)
	}
	n.steerAlongRoute(body, feet)
}

// planRoute replaces the route with one from feet, and restarts the replan and stall timers.
func (n *navigator) planRoute(feet world.Pos) {
	s := n.state
	costs := routeCostModel{
		blockMap: n.view.Map, lander: n.view.MapInfo.LanderPos,
		canPlaceWalls: !n.view.Faction.IsSolo(), allowsRiskySteps: s.StallCount == 0,
	}
	s.Route = costs.findRoute(&n.finder, feet, s.Goal, s.Tolerance)
	s.ReplanTick = n.view.Tick + replanInterval
	s.ProgressTick = n.view.Tick
}

// trimRouteAndScheduleReplan drops the steps that the body has passed or is about to fall past. It schedules an early
// replan if the route is finished or the body has left it.
func (n *navigator) trimRouteAndScheduleReplan(feet world.Pos) {
	s := n.state
	for i := min(len(s.Route), 6) - 1; i >= 0; i-- {
		step := s.Route[i]
		isJustBelow := step.X == feet.X && step.Y > feet.Y && step.Y <= feet.Y+3
		switch {
		case step == feet:
			s.Route = s.Route[i+1:]
		case i > 0 && isJustBelow && step.X != s.Route[i-1].X && isColumnClear(n.view.Map, feet, step.Y):
			s.Route = s.Route[i:]
		default:
			continue
		}
		s.ProgressTick = n.view.Tick
		if len(s.Route) == 0 {
			s.ReplanTick = min(s.ReplanTick, n.view.Tick+second/3)
		}
		return
	}
	if len(s.Route) > 0 && (world.Abs(s.Route[0].X-feet.X) > 1 || world.Abs(s.Route[0].Y-feet.Y) > 3) {
		s.ReplanTick = min(s.ReplanTick, n.view.Tick)
	}
}

// digTunnel calls tryDigBlock for the diggable obstacles of the next 4 steps. An obstacle other than bedrock in reach
// on the next 2 steps counts as progress, so that waiting for its removal is not a stall.
func (n *navigator) digTunnel(feet world.Pos) {
	s, m := n.state, n.view.Map
	sentCount := 0
	previousBlocks := [2]world.Pos{feet, feet.Add(0, -1)}
	for i, step := range s.Route[:min(len(s.Route), 4)] {
		bodyBlocks := [2]world.Pos{step, step.Add(0, -1)}
		for _, position := range bodyBlocks {
			if position == previousBlocks[0] || position == previousBlocks[1] || !m.HasKindAt(position, obstacleKinds) {
				continue
			}
			if i <= 1 && !m.HasKindAt(position, 1<<world.Bedrock) && n.view.CanReach(n.self, position) {
				s.ProgressTick = n.view.Tick
			}
			if m.HasKindAt(position, diggableKinds) && n.digger.tryDigBlock(position, sentCount, s.EnergyReserve) {
				sentCount++
			}
		}
		previousBlocks = bodyBlocks
	}
}

// placeBridge orders a wall below the first of the next 3 steps that crosses a gap too wide to jump.
func (n *navigator) placeBridge(feet world.Pos) {
	route, m := n.state.Route, n.view.Map
	previous := feet
	for i, step := range route[:min(len(route)-1, 3)] {
		next := route[i+1]
		floor := step.Add(0, 1)
		needsFloor := previous.Y == step.Y && (!hasFloor(m, previous) || next.Y == step.Y && !hasFloor(m, next))
		if needsFloor && m.HasKindAt(floor, world.OpenKinds) && next != floor && !n.perception.hasJobAt(floor) {
			n.sendCommand(game.Command{Op: game.OpPlaceBlock, Pos: floor})
			return
		}
		previous = step
	}
}

// findBlockingFlesh returns the first living block that obstructs the next 3 steps of the route.
func (n *navigator) findBlockingFlesh() (world.Pos, bool) {
	route := n.state.Route
	for _, step := range route[:min(len(route), 3)] {
		for _, position := range [...]world.Pos{step.Add(0, -1), step} {
			if n.view.Map.HasKindAt(position, world.LivingKinds) {
				return position, true
			}
		}
	}
	return world.Pos{}, false
}

// steerAlongRoute sets the movement keys that bring body to the next step. The route must not be empty.
func (n *navigator) steerAlongRoute(body *game.Entity, feet world.Pos) {
	s, m := n.state, n.view.Map
	column, shouldAscend := n.chooseColumnAndAscent(body, feet)
	isJumpFailing := body.Vel.Y > 0 && !hasAdjacentWall(m, feet) && !isColumnClear(m, feet, feet.Y+4)
	s.IsDropping = shouldAscend && !body.HasFlag(game.FlagGrounded) && (s.IsDropping || isJumpFailing)
	var vertical int8
	if s.IsDropping && body.HasFlag(game.FlagClimbing) {
		vertical = 1
	} else if shouldAscend && !s.IsDropping {
		vertical = -1
	}
	n.runToColumn(body, column, vertical)
}

// chooseColumnAndAscent returns the column to run to, and whether to jump or climb, from the next 2 steps of the route.
func (n *navigator) chooseColumnAndAscent(body *game.Entity, feet world.Pos) (column int, shouldAscend bool) {
	route, m := n.state.Route, n.view.Map
	next, afterNext := route[0], route[min(1, len(route)-1)]
	isGrounded := body.HasFlag(game.FlagGrounded)
	isNextAbove := next.Y < feet.Y
	isNextJustBelow := next.X == feet.X && next.Y > feet.Y && next.Y <= feet.Y+2
	changesColumn := afterNext.X != next.X
	switch {
	case !hasBodyClearance(m, next) && next.X == feet.X: // wait for the dig jobs, clinging to the wall if in the air
		return feet.X, isNextAbove && !isGrounded && !body.HasFlag(game.FlagClimbing)
	case !hasBodyClearance(m, next):
		return feet.X, isNextAbove && !isGrounded
	// The body can run up a step of 1 block without a jump.
	case next == feet.Add(0, -1) && changesColumn && isGrounded && hasFloor(m, afterNext):
		if hasBodyClearance(m, afterNext) {
			return afterNext.X, false
		}
		return next.X, false
	case isNextJustBelow && changesColumn && isColumnClear(m, world.Pos{X: afterNext.X, Y: feet.Y - 1}, afterNext.Y):
		return afterNext.X, false // keep running down a slope
	// The next step crosses a gap in the floor.
	case next.Y == feet.Y && !hasFloor(m, next) && afterNext.Y <= next.Y && afterNext != next:
		canJump := hasBodyClearance(m, afterNext) && (afterNext.Y < next.Y || hasFloor(m, afterNext))
		if !canJump && isGrounded {
			return feet.X, false
		}
		return next.X, canJump
	}
	return next.X, isNextAbove
}

// runToColumn moves body towards the centre of column, and holds the vertical key in direction vertical. It covers a
// distance of less than one tick's run with a timed OpRun.
func (n *navigator) runToColumn(body *game.Entity, column int, vertical int8) {
	offset := world.Pos{X: column}.Centre().X - body.Pos.X
	speed := n.view.Rules.Human.RunSpeed.Fixed()
	direction := int8(world.Sign(offset))
	distance := world.Abs(offset)
	if distance >= speed {
		n.keyboard.holdKeys(direction, vertical)
		return
	}
	n.keyboard.holdKeys(0, vertical)
	if distance > world.One/40 {
		milliseconds := max(distance*1000/(speed*world.Fixed(second)), 1)
		n.sendCommand(game.Command{Op: game.OpRun, Direction: direction, DurationMs: uint16(milliseconds)})
	}
}
