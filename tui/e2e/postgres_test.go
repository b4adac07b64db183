package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"infection/lobby/store/storetest"
)

func TestPostgresPersistsBansWithoutSQLiteFile(t *testing.T) {
	t.Parallel()
	databaseFlag := "--database=" + storetest.NewPostgresURL(t)
	first := newTestEnv(t).startServer(databaseFlag)
	first.runAsAdmin("ban 192.0.2.7 spam")
	first.stop()

	env := newTestEnv(t)
	assert.Contains(t, env.startServer(databaseFlag).runAsAdmin("bans"), "spam")
	assert.NoFileExists(t, env.databasePath())
}

func TestMatchIsPlayedAndStoredThroughPgBouncer(t *testing.T) {
	t.Parallel()
	env := newTestEnv(t)
	server := env.startServer("--database", storetest.NewPgBouncerURL(t), env.writeRulesFile(shortMatchRules))
	server.connectAndStartBotMatch()
	players := server.waitForReplays(1)[0]["players"].([]any)
	assertJSONFields(t, players[0].(jsonObject), `{"name":"ann", "bot":false, "stand_in_seconds":0}`)
	server.stop()
}
