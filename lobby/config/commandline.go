package config

import (
	"github.com/alecthomas/kong"

	"infection/game/selfplay"
	"infection/lobby/loadtest"
)

// CommandLine is the kong grammar of the program: its commands, and the flags that they share.
type CommandLine struct {
	Flags       Flags            `embed:""`
	VersionFlag kong.VersionFlag `name:"version" env:"-" help:"Print the version."`

	Serve    struct{} `name:"serve" cmd:"" default:"1" help:"Serve the game. This is what happens with no command."`
	Rules    struct{} `name:"rules" cmd:"" help:"Print the built-in rules, as a start for --rules. With --rules, check that file first."`
	Simulate struct {
		selfplay.Command
		loadtest.CheckpointFlags
	} `name:"simulate" cmd:"" help:"Play bots against bots, with no screen."`
	Load   loadtest.Command `name:"load" cmd:"" help:"Measure a server of your own with a crowd of SSH clients."`
	Backup struct {
		Path string `name:"file" arg:"" type:"path" help:"A file that does not exist yet."`
	} `name:"backup" cmd:"" help:"Copy the database, with the host key and replays, even while a server runs."`
	Copy    struct{} `name:"copy" cmd:"" help:"Copy the data folder's database into the empty PostgreSQL one of --database."`
	Version struct{} `name:"version" cmd:"" help:"Print the version."`
	Help    struct {
		Command []string `name:"command" arg:"" optional:""`
	} `name:"help" cmd:"" hidden:""`
}
