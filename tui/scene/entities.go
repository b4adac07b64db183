package scene

import (
	"infection/game"
	"infection/game/rules"
	"infection/tui/palette"
	"infection/tui/scene/canvas"
	"infection/tui/scene/internal/hashnoise"
	"infection/tui/scene/sprite"
	"infection/world"
)

const (
	maxDrawRadiusBlocks   = 9  // the maximum distance from an entity of anything drawn for it
	maxSpriteRadiusBlocks = 4  // replaces maxDrawRadiusBlocks unless the entity is a body, a home, firing or tunnelling
	hitFlashTicks         = 2  // the duration of the flash after a hit
	idleFrameTicks        = 24 // the duration of one frame of an idle animation
	walkFrameCols         = 3  // the distance moved during one frame of a walk animation
)

// drawEntitiesAndEvents culls the entities, and draws them and the events in layers, from the bottom: structures and
// crates, attacks, effects, mobile entities, labels. Mobile entities are above attacks and effects, so that these never
// hide a body.
func (f *frame) drawEntitiesAndEvents() {
	f.cullEntities()
	for _, entity := range f.visible {
		if def := f.View.LookupDef(entity); def.IsStationary() {
			f.drawStructure(entity, def)
		} else if def.Gear != nil {
			f.drawCrate(entity, def)
		}
	}
	for _, entity := range f.visible {
		if entity.HasFlag(game.FlagFiring | game.FlagTunnelling) {
			f.drawAttack(entity, f.View.LookupDef(entity))
		}
	}
	f.forEachNearbyEvent(f.drawEventEffect)
	for _, entity := range f.visible {
		switch def := f.View.LookupDef(entity); {
		case f.isCellBody(def):
			f.drawCellBody(entity)
		case !def.IsStationary() && def.Gear == nil:
			f.drawMobileEntity(entity, def)
		}
	}
	for _, entity := range f.visible {
		f.drawEntityLabels(entity, f.View.LookupDef(entity))
	}
	f.forEachNearbyEvent(f.drawEventLabel)
}

// cullEntities fills f.visible and f.offScreen. An entity just outside the window can be in both.
func (f *frame) cullEntities() {
	f.visible = f.visible[:0]
	f.offScreen = f.offScreen[:0]
	for entity := range f.View.Entities {
		distance := f.canvas.MeasureDistanceFromWindow(entity.Pos)
		if distance <= 1 {
			f.visible = append(f.visible, entity)
			continue
		}
		isBodyOrHome := f.View.LookupDef(entity).Role <= rules.RoleHome
		if distance <= maxSpriteRadiusBlocks ||
			distance <= maxDrawRadiusBlocks && (isBodyOrHome || entity.HasFlag(game.FlagFiring|game.FlagTunnelling)) {
			f.visible = append(f.visible, entity)
		}
		if isBodyOrHome || entity.Faction != f.viewerFaction && f.viewerFaction != game.FactionNeutral {
			f.offScreen = append(f.offScreen, entity)
		}
	}
}

// isHitFlashActive reports whether entity has an EventHit from the last hitFlashTicks. It uses the events, which are
// sparser than damage, so that an entity under continuous fire does not flash continuously.
func (f *frame) isHitFlashActive(entity *game.Entity) bool {
	if entity.DamagedAt == 0 || entity.DamagedAt+rules.Second < f.View.Tick {
		return false
	}
	for event := range f.View.Effects {
		if event.Entity == entity.ID && event.Tick+hitFlashTicks > f.View.Tick && event.Type == game.EventHit {
			return true
		}
	}
	return false
}

// drawStructure draws a home or a building, or its construction while it is unfinished. It adds a home's shield, and
// smoke if the health is below a third.
func (f *frame) drawStructure(entity *game.Entity, def *rules.EntityDef) {
	owner := f.View.FindPlayerInfo(entity.Owner)
	colours := buildSpriteColours(owner)
	pose := sprite.PoseIdle
	frameIndex := (f.tick + 7*int(entity.ID)) / idleFrameTicks
	switch {
	case f.isHitFlashActive(entity):
		colours.Override = palette.White
	case entity.HasFlag(game.FlagInactive | game.FlagUnfinished):
		colours.Override = palette.Smoke
		frameIndex = 0
	case entity.HasFlag(game.FlagFiring):
		pose = sprite.PoseFire
	}
	spriteFrame := f.sprites.findSprite(def, owner).SelectFrame(f.canvas.Style(), pose, frameIndex)
	if entity.HasFlag(game.FlagUnfinished) {
		f.drawUnfinishedBuilding(entity, def, spriteFrame, &colours)
		return
	}
	spriteFrame.Draw(&f.canvas, f.computeSpriteAnchor(entity), entity.Facing, &colours)
	if def.Role == rules.RoleHome {
		f.drawShield(entity, def)
	}
	if entity.HP < entity.MaxHP/3 {
		f.drawSmoke(entity, def, spriteFrame)
	}
}

// drawUnfinishedBuilding draws an unfinished building: the completed rows of spriteFrame from the bottom up, and above
// them a scaffold, or for the virus a cocoon.
func (f *frame) drawUnfinishedBuilding(
	entity *game.Entity, def *rules.EntityDef, spriteFrame *sprite.Frame, colours *sprite.Colours,
) {
	first, last := entity.Box().ComputeBlockRange()
	// the scaffold's glyphs for its top row and its lower rows
	scaffold := [2]canvas.Glyph{{'┬', '┬', '+'}, {'╳', '┼', 'x'}}
	if def.Side == rules.Virus {
		scaffold = [2]canvas.Glyph{{'○', 'o', 'o'}, {'°', '°', 'o'}}
	}
	completedRows := (f.tick - int(entity.CreatedAt)) * 3 / max(int(def.BuildDuration), 1)
	clipped := f.canvas.ClipAbove(last.Y + 1 - completedRows)
	spriteFrame.Draw(&clipped, f.computeSpriteAnchor(entity), entity.Facing, colours)
	for y := first.Y; y <= last.Y-completedRows; y++ {
		glyph := scaffold[min(y-first.Y, 1)]
		for x := first.X; x <= last.X; x++ {
			f.canvas.DrawBlockGlyphs(world.Pos{X: x, Y: y}, glyph, glyph, palette.SelectSideColour(def.Side))
		}
	}
}

// drawShield draws a dome over the Lander, or a circle around the core, during the truce, and for one second after
// damage if home.Shield is above 0.
func (f *frame) drawShield(home *game.Entity, def *rules.EntityDef) {
	isUnderAttack := home.Shield > 0 && home.DamagedAt > 0 && f.tick-int(home.DamagedAt) < int(rules.Second)
	if !isUnderAttack && !f.View.IsTruce {
		return
	}
	glyph := canvas.Glyph{'·', '·', '.'}
	if isUnderAttack {
		glyph = canvas.Glyph{'•', '•', '*'}
	}
	lastDirection := canvas.DirectionCount
	if def.Side == rules.Virus {
		lastDirection = canvas.DirectionCount * 3 / 2
	}
	radius := home.HalfSize.X + world.One*7/4
	for direction := canvas.DirectionCount / 2; direction <= lastDirection; direction += 2 {
		f.canvas.DrawGlyphAt(home.Pos.Add(canvas.NewPolarVector(direction, radius)), glyph, palette.Shield)
	}
}

// drawSmoke draws particles that rise from the top of spriteFrame. Each starts as a flame, or as acid for the virus.
func (f *frame) drawSmoke(entity *game.Entity, def *rules.EntityDef, spriteFrame *sprite.Frame) {
	const ticksPerStep, stepCount = 7, 4
	glyphs := [stepCount]canvas.Glyph{{'▲', '▲', '^'}, {'▒', '▒', '%'}, {'░', '░', ':'}, {'·', '·', '.'}}
	anchor := f.computeSpriteAnchor(entity)
	width := spriteFrame.Width()
	for particle := range width / 2 {
		step := f.tick/ticksPerStep + particle*3
		age := step % stepCount
		col := anchor.X - width/4 + int(hashnoise.Hash(step/stepCount, particle)>>8)%(width/2) + age/2
		colour := palette.Smoke
		if age == 0 && def.Side == rules.Virus {
			colour = palette.Acid
		} else if age == 0 {
			colour = palette.Flame
		}
		f.canvas.DrawGlyph(col, (anchor.Y-spriteFrame.Height())>>1-age, glyphs[age], colour)
	}
}

// drawMobileEntity draws a body, a unit or a projectile, and the markers of its status flags.
func (f *frame) drawMobileEntity(entity *game.Entity, def *rules.EntityDef) {
	anchor := f.computeSpriteAnchor(entity)
	pose := sprite.PoseIdle
	frameIndex := (f.tick + int(entity.ID)) / (idleFrameTicks / 2)
	switch {
	case entity.HasFlag(game.FlagClimbing):
		pose = sprite.PoseClimb
		frameIndex = canvas.ToPixel(entity.Pos).Y / 2
	case def.Role == rules.RoleBody && !entity.HasFlag(game.FlagGrounded):
		pose = sprite.PoseLeap
	case entity.Vel != world.Vec{}:
		pose = sprite.PoseWalk
		// The frame depends on the position, so it changes only when the sprite moves.
		frameIndex = (anchor.X + anchor.Y) / walkFrameCols
	}
	owner := f.View.FindPlayerInfo(entity.Owner)
	colours := buildSpriteColours(owner)
	switch {
	case f.isHitFlashActive(entity):
		colours.Override = palette.Danger
	case entity.HasFlag(game.FlagHidden):
		colours.Override = palette.Faint
	case entity.HasFlag(game.FlagSlowed):
		colours.Suit = palette.FleshLit
	}
	if def.Role == rules.RoleProjectile && entity.Vel != (world.Vec{}) {
		f.canvas.DrawParticle(entity.Pos.Sub(entity.Vel.Scale(2, 1)), palette.SelectSideColour(def.Side))
	}
	spriteFrame := f.sprites.findSprite(def, owner).SelectFrame(f.canvas.Style(), pose, frameIndex)
	spriteFrame.Draw(&f.canvas, anchor, entity.Facing, &colours)
	if entity.HasFlag(game.FlagImmune) {
		for row := (anchor.Y-1)>>1 - 1; row <= (anchor.Y-1)>>1; row++ {
			f.canvas.DrawRune(anchor.X-3, row, '(', palette.Shield)
			f.canvas.DrawRune(anchor.X+2, row, ')', palette.Shield)
		}
	}
	if entity.HasFlag(game.FlagArmoured | game.FlagSpeedBoost | game.FlagStunned) {
		f.drawGearStatusMarkers(entity)
	}
	if entity.HasFlag(game.FlagRecalling) {
		f.canvas.DrawRing(entity.Pos, world.One*3/2, rightAngle, f.tick/2, canvas.Glyph{'◆', '♦', '*'}, palette.Cyan)
	}
}
