package scene

import (
	"cmp"

	"infection/game"
	"infection/game/rules"
	"infection/tui/scene/canvas"
	"infection/tui/scene/sprite"
)

// spriteTable maps entity definitions to sprites, which saves a lookup by name for each entity in each frame.
type spriteTable struct {
	rules   *rules.Rules
	sprites []*sprite.Sprite // the sprite of each entity definition, indexed by the definition's ID
}

// rebuildIfRulesChanged rebuilds the table unless it was built for gameRules. A definition without a sprite uses the
// one named "unknown".
func (t *spriteTable) rebuildIfRulesChanged(gameRules *rules.Rules) {
	if gameRules == t.rules {
		return
	}
	t.rules = gameRules
	t.sprites = make([]*sprite.Sprite, len(gameRules.EntityDefs())+1)
	for _, def := range gameRules.EntityDefs() {
		t.sprites[def.ID] = cmp.Or(sprite.Find(def.Name), sprite.Find("unknown"))
	}
}

// findSprite returns the sprite of def. A body uses the sprite of its owner's class, if there is one; owner may be nil.
func (t *spriteTable) findSprite(def *rules.EntityDef, owner *game.PlayerInfo) *sprite.Sprite {
	if def.Role == rules.RoleBody && owner != nil {
		if classSprite := sprite.Find(owner.ResolveClass(t.rules).Name); classSprite != nil {
			return classSprite
		}
	}
	return t.sprites[def.ID]
}

// selectIdleFrame returns the first idle frame of def, without regard to an owner.
func (t *spriteTable) selectIdleFrame(def *rules.EntityDef, style canvas.Style) *sprite.Frame {
	return t.sprites[def.ID].SelectFrame(style, sprite.PoseIdle, 0)
}
