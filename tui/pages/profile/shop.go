package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"infection/lobby/progress"
	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/palette"
	"infection/tui/scene"
	"infection/tui/term"
	"infection/tui/ui"
)

// shopScreen lets the player buy looks, and equip or unequip those that they own.
type shopScreen struct{ session *pages.Context }

func openShop(session *pages.Context) { session.Screens.Push(&shopScreen{session}, nav.Options{}) }

func (s *shopScreen) BuildPage() ui.Page {
	user := s.session.Client.User()
	blankPreview := slices.Repeat([]string{strings.Repeat(" ", scene.SwatchWidth)}, scene.SwatchHeight)
	page := ui.Page{
		Title: "Shop", Width: 60, Header: "You have " + pages.FormatGold(user.Gold) + ". A look lasts 24 hours.",
		Sidebar: ui.JoinLines(blankPreview...), DrawOverlay: s.drawLookPreview,
		Help: "Gold comes from results, from the day's task and from top places on the day's and the week's boards. " +
			"A look changes nothing but the picture.",
	}
	for _, look := range progress.ListLooks() {
		index := slices.IndexFunc(user.Looks, func(owned store.OwnedLook) bool {
			return owned.Name == look.Name && owned.ExpiresAt.After(time.Now())
		})
		if index < 0 {
			page.Items = append(page.Items, s.buildPurchaseItem(look, user.Gold))
		} else {
			page.Items = append(page.Items, s.buildOwnedLookItem(look, user.Looks[index]))
		}
	}
	return page
}

// drawLookPreview draws the look called lookName with its top left corner at x, y.
func (s *shopScreen) drawLookPreview(grid *term.Grid, x, y int, lookName string) {
	scene.DrawSwatch(grid, x, y, s.session.Display.ColourDepth(), lookName)
}

// buildPurchaseItem returns the item that buys look, for a player who has the given amount of gold.
func (s *shopScreen) buildPurchaseItem(look progress.Look, gold int) ui.Item {
	item := ui.Item{
		ID: look.Name, Label: formatLookLabel(look), Value: ui.Colourize(palette.Gold, fmt.Sprint(look.Price)),
		Hint: fmt.Sprintf("Enter spends %d gold on it, and puts it on.", look.Price),
		OnActivate: func() {
			s.session.RunTask(func(ctx context.Context) error {
				return s.session.Client.Account().BuyAndEquipLook(ctx, look.Name)
			})
		},
	}
	if gold < look.Price {
		item.Value = ui.Colourize(palette.Faint, fmt.Sprint(look.Price))
		item.Hint = fmt.Sprintf("You need %d more gold.", look.Price-gold)
	}
	return item
}

// buildOwnedLookItem returns the item that toggles whether look is equipped, and shows the hours until it expires.
func (s *shopScreen) buildOwnedLookItem(look progress.Look, owned store.OwnedLook) ui.Item {
	remainingHours := int(time.Until(owned.ExpiresAt).Hours()) + 1
	item := ui.Item{
		ID: look.Name, Label: formatLookLabel(look), Value: ui.DimText(fmt.Sprintf("%d h", remainingHours)),
		Hint: "Put it on.",
	}
	nameToEquip := look.Name
	if owned.IsEquipped {
		nameToEquip = ""
		item.Value = ui.Colourize(palette.Success, "worn ") + item.Value
		item.Hint = "Take it off."
	}
	item.OnActivate = func() {
		s.session.RunTask(func(ctx context.Context) error {
			return s.session.Client.Account().EquipLook(ctx, look.Slot, nameToEquip)
		})
	}
	return item
}

func formatLookLabel(look progress.Look) string {
	return ui.ColumnWidths{6, 20}.FormatRow(ui.DimText(string(look.Slot)), look.Title)
}
