package match

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/hud"
	"infection/tui/scene"
	"infection/world"
)

const (
	// previewRefreshInterval is the age at which a preview is recomputed although the cursor has not moved.
	previewRefreshInterval = rules.Second
	// routeDelayAfterPan is how long the camera must be stationary before a tendril's route is planned again.
	routeDelayAfterPan = rules.Second / 5
)

// actionPreview caches the predicted result of an action at the cursor, which can take longer to compute than the rest
// of a frame.
type actionPreview struct {
	// The inputs of the cached result.
	cursor, cursorOffset world.Pos
	selectedSlot         int
	jobCount             int // len(player.Jobs) when route was planned
	updateTick           game.Ticks
	isRouteDirty         bool

	isAllowed      bool
	ghost          *rules.EntityDef // the building that would be placed, or nil
	ghostPosition  world.Pos
	route          []world.Pos          // the blocks through which the previewed tendril would grow
	tendrilPlanner *game.TendrilPlanner // allocated on first use, since only a virus player needs one
}

// refreshAndApply recomputes the results that are out of date for params.Cursor, and copies the preview into params.
func (p *actionPreview) refreshAndApply(
	params *scene.FrameParams, player *game.Player, cursorOffset world.Pos, slot int,
) {
	view := params.View
	hasNewInput := cursorOffset != p.cursorOffset || slot != p.selectedSlot
	hasCursorMoved := params.Cursor != p.cursor // the cursor also moves when the player or the camera does
	if hasNewInput || hasCursorMoved || view.Tick >= p.updateTick+previewRefreshInterval {
		p.isRouteDirty = p.isRouteDirty || hasNewInput || hasCursorMoved || len(player.Jobs) != p.jobCount
		p.cursor = params.Cursor
		p.cursorOffset = cursorOffset
		p.selectedSlot = slot
		p.updateTick = view.Tick
		p.updatePlacement(view, player)
	}
	if p.isRouteDirty && player.Side == rules.Virus {
		p.route = nil
		// avoid planning the route on every frame of a camera pan
		if hasNewInput || view.Tick >= p.updateTick+routeDelayAfterPan {
			p.planTendrilRoute(view, player)
		}
	}
	params.IsActionAllowed = p.isAllowed
	params.Ghost = p.ghost
	params.GhostPosition = p.ghostPosition
	params.Route = p.route
}

// updatePlacement recomputes isAllowed for the cursor, and the ghost, which is nil unless the selected tool is a
// building.
func (p *actionPreview) updatePlacement(view *game.View, player *game.Player) {
	p.ghost = nil
	p.isAllowed = player.Side == rules.Virus || view.CanReach(player, p.cursor)
	if p.selectedSlot == 0 {
		return
	}
	tool := hud.LookupTool(view.Rules, player, p.selectedSlot)
	if tool.ItemDef == nil || tool.ItemDef.Role != rules.RoleBuilding {
		return
	}
	position, rejectReason := view.FindBuildPosition(player, tool.ItemDef, p.cursor)
	p.ghost = tool.ItemDef
	p.ghostPosition = position
	p.isAllowed = rejectReason == "" && player.CheckCost(tool.Cost) == ""
}

// planTendrilRoute sets route to the path along which player's tendril would grow to the cursor.
func (p *actionPreview) planTendrilRoute(view *game.View, player *game.Player) {
	if p.tendrilPlanner == nil {
		p.tendrilPlanner = new(game.TendrilPlanner)
	}
	p.route = view.PlanTendril(p.tendrilPlanner, player, p.cursor)
	p.jobCount = len(player.Jobs)
	p.isRouteDirty = false
}
