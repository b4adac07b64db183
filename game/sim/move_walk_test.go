package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/game"
	"infection/world"
)

const flatLayout = `
	........................
	........................
	........................
	........................
	........................
	........................
	....h...................
	########################`

func TestTimedAndHeldRunCoverExpectedDistance(t *testing.T) {
	sc := newScenario(t, flatLayout)
	from := sc.human.Pos
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1, DurationMs: 111})
	sc.runTicks(second)
	assertNear(t, world.One, sc.human.Pos.X-from.X, world.One/100, "distance of one tap")
	from = sc.human.Pos
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
	sc.runTicks(second - 1)
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun})
	assertNear(t, 9*world.One, sc.human.Pos.X-from.X, world.One/100, "distance in one second")
}

func TestJumpReachesConfiguredHeight(t *testing.T) {
	sc := newScenario(t, flatLayout)
	floor, top := sc.human.Pos.Y, sc.human.Pos.Y
	sc.requireAccepted(sc.human, game.Command{Op: game.OpMoveVertical, Direction: -1, DurationMs: 30})
	sc.stepUntil(2*second, "the body lands", func() bool {
		top = min(top, sc.human.Pos.Y)
		return sc.isGrounded()
	})
	assertNear(t, sc.rules.Human.JumpHeight.Fixed(), floor-top, world.One/10, "jump height")
}

// isGrounded is the stepUntil condition that the first human stands on the ground.
func (sc *scenario) isGrounded() bool { return sc.findBody(sc.human).HasFlag(game.FlagGrounded) }

const cliffLayout = `
	................
	................
	................
	................
	................
	..h.............
	####............
	####............
	####............
	####............
	####............
	################`

func TestJumpIsAllowedDuringCoyoteTime(t *testing.T) {
	for delay, shouldJump := range map[game.Ticks]bool{3: true, 6: false} {
		sc := newScenario(t, cliffLayout)
		sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
		sc.stepUntil(second, "the body is airborne", func() bool { return !sc.isGrounded() })
		sc.runTicks(delay - 1)
		sc.requireAccepted(sc.human, game.Command{Op: game.OpMoveVertical, Direction: -1, DurationMs: 30})
		assert.Equal(t, shouldJump, sc.findBody(sc.human).Vel.Y < 0, "jump %d ticks after leaving the ground", delay)
	}
}

func TestEarlyJumpIsBufferedUntilLanding(t *testing.T) {
	for leadTime, shouldJump := range map[game.Ticks]bool{3: true, 8: false} {
		sc := newScenario(t, flatLayout)
		jump := game.Command{Op: game.OpMoveVertical, Direction: -1, DurationMs: 30}
		sc.requireAccepted(sc.human, jump)
		airTime := sc.stepUntil(2*second, "the body lands", sc.isGrounded)
		sc.requireAccepted(sc.human, jump)
		sc.runTicks(airTime - leadTime)
		sc.requireAccepted(sc.human, jump)
		sc.runTicks(leadTime + 2)
		assert.Equal(t, shouldJump, !sc.isGrounded(), "jump %d ticks before landing", leadTime)
	}
}

func TestAirborneRunLastsUntilLanding(t *testing.T) {
	sc := newScenario(t, flatLayout)
	sc.stepAndCheckInvariants(
		game.Command{Player: 1, Op: game.OpMoveVertical, Direction: -1, DurationMs: 30},
		game.Command{Player: 1, Op: game.OpRun, Direction: 1, DurationMs: 111, On: true})
	airTime := sc.stepUntil(2*second, "the body lands", sc.isGrounded)
	landingX := sc.human.Pos.X
	expected := sc.rules.Human.RunSpeed.Fixed() * world.Fixed(airTime+1)
	assertNear(t, expected, landingX-sc.findMark('h').Centre().X, world.One/10, "jump distance")
	sc.runTicks(second)
	assert.Equal(t, landingX, sc.human.Pos.X, "position after landing")
}

func TestHeldDirectionClimbsOrDigsThroughTerrain(t *testing.T) {
	right := game.Command{Op: game.OpRun, Direction: 1}
	up := game.Command{Op: game.OpMoveVertical, Direction: -1}
	down := game.Command{Op: game.OpMoveVertical, Direction: 1}
	for name, c := range map[string]struct {
		layout    string
		command   game.Command
		timeout   game.Ticks
		shouldDig bool
	}{
		"right climbs steps": {command: right, timeout: second, layout: `
			........
			........
			.....a..
			....####
			.h.#####
			########`},
		"right digs a tunnel": {command: right, timeout: 5 * second, shouldDig: true, layout: `
			########
			..dd#..#
			.hdd#.a#
			########`},
		"down digs a shaft": {command: down, timeout: 3 * second, shouldDig: true, layout: `
			.....
			..h..
			ggggg
			ddddd
			##.##
			##a##
			#####`},
		"up digs through a roof": {command: up, timeout: 6 * second, shouldDig: true, layout: `
			##.##
			##a##
			##.##
			ddddd
			##.##
			##h##
			#####`},
	} {
		t.Run(name, func(t *testing.T) {
			sc := newScenario(t, c.layout)
			sc.requireAccepted(sc.human, c.command)
			sc.stepUntil(c.timeout, "the body is at a", func() bool {
				return sc.findFootBlock(sc.human) == sc.findMark('a')
			})
			assert.Equal(t, c.shouldDig, sc.human.Stats.BlocksDug > 0, "blocks dug")
		})
	}
}

func TestBodyClimbsOutOfShaft(t *testing.T) {
	for _, row := range []string{"###.####\n", "###...##\n"} {
		layout := "........\n........\n........\n........\n"
		for range 10 {
			layout += row
		}
		sc := newScenario(t, layout+row[:3]+"h"+row[4:]+"########")
		sc.requireAccepted(sc.human, game.Command{Op: game.OpMoveVertical, Direction: -1})
		elapsed := sc.stepUntil(4*second, "the body is at the top", func() bool {
			return sc.findFootBlock(sc.human).Y <= 3
		})
		assertNear(t, 68, elapsed, 8, "time for a jump and a climb at 4 blocks per second")
		sc.runTicks(2)
		sc.requireAccepted(sc.human, game.Command{Op: game.OpMoveVertical})
		sc.runTicks(2 * second)
		assert.Equal(t, 3, sc.findFootBlock(sc.human).Y, "final row")
	}
}

func TestPushDiggingSkipsWallsAndKeepsEnergyReserve(t *testing.T) {
	sc := newScenario(t, "W..##\nWh.##\n#####")
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: -1})
	sc.runTicks(2 * second)
	assert.Equal(t, world.Wall, sc.Map.At(world.Pos{Y: 1}).Kind, "wall")
	sc.human.Resources.Energy = 21 * onePoint
	sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
	sc.runTicks(2 * second)
	assert.Equal(t, 21*onePoint, sc.human.Resources.Energy, "energy")
	assert.Equal(t, game.RejectNeedsEnergy, sc.human.LastRejectReason, "reject reason")
}

func TestSpikesAndFleshDamageAndKnockBack(t *testing.T) {
	for layout, damage := range map[string]game.Amount{
		"......\n......\n......\n.h.^..\n######":                                                   5 * onePoint,
		"................\n...f........###.\n...ffffffff##C#.\n.h.f........###.\n################": 10 * onePoint,
	} {
		sc := newScenario(t, layout)
		body := sc.findBody(sc.human)
		sc.requireAccepted(sc.human, game.Command{Op: game.OpRun, Direction: 1})
		sc.stepUntil(second, "the body is damaged", newDamagedCondition(body))
		sc.requireAccepted(sc.human, game.Command{Op: game.OpRun})
		assert.Equal(t, damage, body.MaxHP-body.HP, "damage")
		assert.True(t, body.Vel.X < 0 || body.Vel.Y < 0, "knocked back or up")
	}
}

func TestSpikeKnockbackPreventsRepeatedDamage(t *testing.T) {
	sc := newScenario(t, ".......\n...h...\n.......\n...^...\n#######")
	sc.runTicks(5 * second)
	assert.Equal(t, 95*onePoint, sc.findBody(sc.human).HP, "HP")
}
