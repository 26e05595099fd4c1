// Waystone is a game-services backend. It checks a studio's world pack, publishes it and runs it
// for every player. Run it with --help for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/waystone-games/waystone/internal/npclines/claude"
)

type commands struct {
	Serve serveCommand `cmd:"" help:"Run the server."`
	Keys  keysCommand  `cmd:"" help:"Manage the API keys of scripts and other services."`

	Backup  backupCommand  `cmd:"" help:"Write one consistent copy of the database, even while servers run."`
	Restore restoreCommand `cmd:"" help:"Fill an empty database from a backup."`

	Replay       replayCommand       `cmd:"" help:"Play characters' journals again, and confirm that they give what is stored. Exits 2 if one does not."`
	RecoverAdmin recoverAdminCommand `cmd:"" help:"Print a one-time link that makes someone an admin, with a new password."`
	Loadtest     loadtestCommand     `cmd:"" help:"Play many players against a server of yours for a set time, and report what they waited. Exits 2 if a call fails."`
	Protos       protosCommand       `cmd:"" help:"Export the protos with their imports, to generate a client in any language."`

	Version     versionCommand   `cmd:"" help:"Print the version."`
	VersionFlag kong.VersionFlag `name:"version" env:"-" help:"Print the version."`

	Newpack  newpackCommand  `cmd:"" group:"Packs" help:"Start a pack from a bundled one, with a manual and JSON Schemas."`
	Worlds   worldsCommand   `cmd:"" group:"Packs" help:"List the bundled packs."`
	Validate validateCommand `cmd:"" group:"Packs" help:"Check a pack. Exits 0 if it is sound, and 2 if it is flawed."`
	Simulate simulateCommand `cmd:"" group:"Packs" help:"Have a bot play a pack over many seeds, check its goals, and compare it with another version. Exits 3 if a goal is missed."`
	Lab      labCommand      `cmd:"" group:"Balance" help:"Study a pack's balance with bots."`
	Diff     diffCommand     `cmd:"" group:"Packs" help:"Compare two packs by document and field."`
	Pull     pullCommand     `cmd:"" group:"Packs" help:"Copy a server's draft into a folder."`
	Push     pushCommand     `cmd:"" group:"Packs" help:"Copy a folder into a server's draft, and publish it if asked."`

	Levels levelsCommand `cmd:"" group:"Levels" help:"Work on tile levels, in a pack or in loose files."`
	Lines  linesCommand  `cmd:"" group:"Levels" help:"Write what NPCs say in passing, from their personalities."`
}

// terminal is where a command writes: its result to out, and everything else to err.
type terminal struct{ out, err io.Writer }

// An exitCode ends a command that has already said what went wrong.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

const exitFlawed exitCode = 2

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(run(ctx, os.Args[1:], terminal{os.Stdout, os.Stderr}))
}

func newParser(ctx context.Context, term terminal) *kong.Kong {
	return kong.Must(new(commands),
		kong.Name("waystone"),
		kong.Description("Checks a game's world pack, publishes it and runs it for every player."),
		kong.Vars{"model": claude.DefaultModel, "version": "waystone " + version()},
		kong.DefaultEnvars("WAYSTONE"),
		kong.Writers(term.out, term.err),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(term),
	)
}

func run(ctx context.Context, args []string, term terminal) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := newParser(ctx, term).Parse(args)
	if err != nil {
		err = fmt.Errorf("%w (see %s --help)", err, commandOf(err))
	} else {
		err = command.Run()
	}
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	printf(term.err, "waystone: %s\n", strings.Join(strings.Fields(err.Error()), " "))
	return 1
}

// commandOf names the command whose arguments could not be parsed.
func commandOf(err error) string {
	if failed, ok := errors.AsType[*kong.ParseError](err); ok && failed.Context != nil && failed.Context.Selected() != nil {
		return failed.Context.Selected().FullPath()
	}
	return "waystone"
}

// printf writes to a terminal, where a failure has nowhere to be reported.
func printf(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
