package admin

import (
	"context"

	"infection/keys"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

// sanctionListScreen lists the bans and mutes in force, and lifts them.
type sanctionListScreen struct{ session *pages.Context }

func openSanctionList(session *pages.Context) {
	pushAdminOnlyScreen(session, &sanctionListScreen{session}, nav.Options{IsLive: true})
}

func (s *sanctionListScreen) BuildPage() ui.Page {
	page := ui.Page{Title: "Bans and mutes", Width: 74}
	sanctions, _ := s.session.AdminActions().ListSanctions() // fails only for a client that is not an admin
	if len(sanctions) == 0 {
		page.Header = ui.DimText("Nobody is banned or muted.")
	}
	for _, sanction := range sanctions[:min(len(sanctions), pages.MaxListedItems)] {
		page.Items = append(page.Items, s.buildSanctionItem(sanction))
	}
	return page
}

func (s *sanctionListScreen) buildSanctionItem(sanction keys.Sanction) ui.Item {
	expiry := "for good"
	if !sanction.ExpiresAt.IsZero() {
		expiry = pages.FormatTimestamp(sanction.ExpiresAt)
	}
	columns := ui.ColumnWidths{4, 16, 34, 12}
	return ui.Item{
		ID: string(sanction.Kind) + sanction.Target, Hint: "Choose it to lift it. Reason: " + sanction.Reason,
		Label:      columns.FormatRow(string(sanction.Kind), sanction.Name, ui.DimText(sanction.Target), expiry),
		OnActivate: func() { s.revokeSanction(sanction) },
	}
}

func (s *sanctionListScreen) revokeSanction(sanction keys.Sanction) {
	s.session.RunTask(func(ctx context.Context) error {
		if sanction.Kind == keys.Ban {
			return s.session.AdminActions().UnbanPlayer(ctx, sanction.Target)
		}
		return s.session.AdminActions().UnmutePlayer(ctx, sanction.Target)
	})
}
