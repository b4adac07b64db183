package admin

import (
	"context"

	"infection/lobby/store"
	"infection/tui/nav"
	"infection/tui/pages"
	"infection/tui/ui"
)

// auditLogScreen lists the latest actions of all admins.
type auditLogScreen struct{ actions []store.AdminAction }

func openAuditLog(session *pages.Context) {
	s := new(auditLogScreen)
	pages.LoadValueAsync(session, &s.actions, func(ctx context.Context) ([]store.AdminAction, error) {
		return session.AdminActions().ListAuditLog(ctx, pages.MaxListedItems)
	})
	pushAdminOnlyScreen(session, s, nav.Options{})
}

func (s *auditLogScreen) BuildPage() ui.Page {
	columns := ui.ColumnWidths{12, 12, 6, 16, 22}
	lines := []string{ui.DimText(columns.FormatRow("UTC", "admin", "did", "to", "detail"))}
	for _, action := range s.actions {
		timestamp := ui.DimText(pages.FormatTimestamp(action.Time))
		lines = append(lines, columns.FormatRow(timestamp, action.Admin, action.Action, action.Target, action.Detail))
	}
	return ui.Page{Title: "Admins' actions", Width: 74, Body: ui.JoinLines(lines...)}
}
