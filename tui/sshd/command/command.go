// Package command parses and runs the commands that follow `ssh HOST`: those that start a game, the queries, and the
// admin actions.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"infection/lobby"
	"infection/tui"
	"infection/tui/console"
	"infection/tui/sshd"
)

// Screens is the terminal user interface. tui.App implements it, and relay.Node wraps that in a cluster.
type Screens interface {
	// Run runs an interactive session that starts with request. The caller prints exitMessage or err.
	Run(
		ctx context.Context, terminal console.Terminal, client *lobby.Client, request tui.Request,
	) (exitMessage string, err error)
	// ExportAsciicast writes the replay with replayID to w.
	ExportAsciicast(ctx context.Context, w io.Writer, client *lobby.Client, replayID string) error
}

// adminGroup is the kong group of the commands that require an admin key.
const adminGroup = "admin"

// grammar declares the commands to kong. The type of each field implements command.
type grammar struct {
	Play    playCommand    `name:"play" cmd:"" group:"play" help:"Quick play, or with --bots a private match against bots."`
	Host    hostCommand    `name:"host" cmd:"" group:"play" help:"Open a private room, and get the line that invites a friend."`
	Join    joinCommand    `name:"join" cmd:"" group:"play" help:"Enter a friend's room."`
	Resume  resumeCommand  `name:"resume" cmd:"" group:"play" help:"As a guest, go back to your seat."`
	Sandbox sandboxCommand `name:"sandbox" cmd:"" group:"play" help:"Enter a practice ground."`
	Replay  replayCommand  `name:"replay" cmd:"" group:"play" help:"Watch a finished match, or with --cast and no -t print it as an asciicast."`

	Help    helpCommand    `name:"help" cmd:"" group:"ask" help:"Show this list, or one command's flags."`
	Whoami  whoamiCommand  `name:"whoami" cmd:"" group:"ask" help:"Show who the server takes you for."`
	Rooms   roomsCommand   `name:"rooms" cmd:"" group:"ask" help:"List the public rooms."`
	Top     topCommand     `name:"top" cmd:"" group:"ask" help:"Show a leaderboard."`
	Replays replaysCommand `name:"replays" cmd:"" group:"ask" help:"List the matches that you can watch."`
	Link    linkCommand    `name:"link" cmd:"" group:"ask" help:"Add this key to the profile whose screen showed the code."`

	Watch   watchCommand   `name:"watch" cmd:"" group:"admin" help:"Spectate a room (with ssh -t)."`
	Players playersCommand `name:"players" cmd:"" group:"admin" help:"List everybody who is here or has a seat."`
	Status  statusCommand  `name:"status" cmd:"" group:"admin" help:"Show how the server is doing."`
	Kick    kickCommand    `name:"kick" cmd:"" group:"admin" help:"Disconnect a player, and free the seat."`
	Mute    muteCommand    `name:"mute" cmd:"" group:"admin" help:"Keep a player from chatting."`
	Unmute  unmuteCommand  `name:"unmute" cmd:"" group:"admin" help:"Lift a mute."`
	Ban     banCommand     `name:"ban" cmd:"" group:"admin" help:"Disconnect a player, and keep them out."`
	Unban   unbanCommand   `name:"unban" cmd:"" group:"admin" help:"Lift a ban."`
	Bans    bansCommand    `name:"bans" cmd:"" group:"admin" help:"List the bans and mutes in force."`
	Say     sayCommand     `name:"say" cmd:"" group:"admin" help:"Show a line to everybody."`
	Close   closeCommand   `name:"close" cmd:"" group:"admin" help:"End a room without a result."`
}

// commandContext is the SSH session in which a command runs, and the services that the command may use.
type commandContext struct {
	sshd.Session
	ctx           context.Context
	client        *lobby.Client
	screens       Screens
	exportLimiter *exportLimiter
}

// NewHandler returns the sshd.Handler that connects each session to gameLobby and runs its command.
func NewHandler(gameLobby *lobby.Lobby, screens Screens) sshd.Handler {
	limiter := new(exportLimiter)
	return func(ctx context.Context, session sshd.Session) error {
		client, err := gameLobby.Connect(ctx, session.Identity)
		if err != nil {
			return err
		}
		defer client.Close()
		cc := &commandContext{Session: session, ctx: ctx, client: client, screens: screens, exportLimiter: limiter}
		if strings.TrimSpace(cc.Command) == "" { // an empty command is the most common, so handle it without a parser
			return cc.runScreens(tui.Request{Type: tui.RequestHome})
		}
		// Parsing is a separate call so that the parser can be collected while the screens run, possibly for hours.
		selected, err := cc.parseCommand(splitWords(cc.Command))
		if selected == nil {
			return err
		}
		return selected.run(cc)
	}
}

// command is a parsed command with its arguments and flags.
type command interface {
	run(cc *commandContext) error
}

// parseCommand returns the command that args select, a usageError if args are invalid, or lobby.ErrNotAdmin if the
// client may not run the command. If args request help, it prints the help and returns nil, nil.
func (cc *commandContext) parseCommand(args []string) (command, error) {
	hasPrintedHelp := false
	parser, err := kong.New(new(grammar),
		kong.Name("ssh HOST"),
		kong.Description("Infection: humans against a virus, in your terminal. With no command, the home screen opens."),
		kong.ExplicitGroups([]kong.Group{
			{Key: "play", Title: "To play, with ssh -t:"}, {Key: "ask", Title: "With no terminal; lists take --json:"},
			{Key: adminGroup, Title: "For admins:"},
		}),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 80}),
		kong.Writers(cc.Out, io.Discard),
		kong.Exit(func(int) { hasPrintedHelp = true }),
	)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(args)
	if parseErr, ok := errors.AsType[*kong.ParseError](err); ok {
		parsed = parseErr.Context
	}
	var selected *kong.Node
	if parsed != nil {
		selected = parsed.Selected()
	}
	switch {
	case hasPrintedHelp:
		return nil, nil
	case selected == nil:
		return nil, usageError{fmt.Errorf("%w; the command help lists them all", newUnknownCommandError(args, err))}
	case selected.Group.Key == adminGroup && !isAdmin(cc.client):
		return nil, lobby.ErrNotAdmin
	case err != nil:
		return nil, usageError{fmt.Errorf("%w; see help %s", err, selected.Name)}
	}
	return selected.Target.Addr().Interface().(command), nil
}

// newUnknownCommandError returns the error for an unknown args[0], with the spelling suggestion from kong's err, if
// any. If args is empty, it returns err.
func newUnknownCommandError(args []string, err error) error {
	if len(args) == 0 {
		return err
	}
	_, suggestion, _ := strings.Cut(err.Error(), ", did you mean ")
	if suggestion != "" {
		suggestion = " (did you mean " + suggestion + ")"
	}
	return fmt.Errorf("this game has no command %.32q%s", args[0], suggestion)
}

// wordPattern matches a double-quoted, a single-quoted or an unquoted word.
var wordPattern = regexp.MustCompile(`"([^"]*)"|'([^']*)'|([^\s\p{Zs}]+)`)

// splitWords splits commandLine at white space outside quotes. A quote character opens a quoted word only at the start
// of a word: the client's shell has usually removed the quoting, so a remaining quote is probably an apostrophe.
func splitWords(commandLine string) (words []string) {
	for _, match := range wordPattern.FindAllStringSubmatch(commandLine, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

// usageError is an error in the command line, for which the session exits with status 2.
type usageError struct{ error }

func (usageError) ExitCode() int { return 2 }

type helpCommand struct {
	Command string `name:"command" arg:"" optional:"" help:"The command to explain."`
}

func (c *helpCommand) run(cc *commandContext) error {
	_, err := cc.parseCommand(append(splitWords(c.Command), "--help"))
	return err
}

// isAdmin rereads the admins file, and reports whether it contains client's key.
func isAdmin(client *lobby.Client) bool {
	_, err := client.AuthorizeAdmin()
	return err == nil
}
