package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"connectrpc.com/connect"

	"github.com/waystone-games/waystone/internal/load"
)

const (
	longestLoadtest = time.Hour
	maxLoadPlayers  = 50_000
	maxLoadRate     = 1_000_000
	// dismissTimeout bounds the deleting of a test's accounts.
	dismissTimeout = 10 * time.Minute
)

type loadtestCommand struct {
	// WAYSTONE_SERVER often names the server that real players are on.
	Server   []string      `env:"WAYSTONE_LOADTEST_SERVER" default:"http://127.0.0.1:7420" placeholder:"URL" help:"A server of yours (default: ${default}). Repeat it to call several in turn."`
	PackID   []string      `name:"pack-id" placeholder:"ID" help:"A published pack to play. May be repeated. Without it, the players spread over them all."`
	Players  int           `default:"64" placeholder:"N" help:"How many play at once (default: ${default})."`
	Rate     float64       `default:"200" placeholder:"N" help:"Calls a second, of all the players together (default: ${default}). At 0, each calls as soon as they are answered."`
	Duration time.Duration `default:"30s" placeholder:"DURATION" help:"How long they play: at most 1h (default: ${default})."`
	Protocol string        `default:"connect" enum:"connect,grpc" placeholder:"NAME" help:"connect or grpc (default: ${default})."`
	Streams  bool          `default:"true" negatable:"" help:"Have each player follow their events."`
	Seed     uint64        `default:"1" placeholder:"N" help:"Decides the players' choices (default: ${default})."`
	JSON     bool          `help:"Print one JSON object instead of text."`
}

func (c *loadtestCommand) Validate() error {
	switch {
	case c.Players < 1 || c.Players > maxLoadPlayers:
		return fmt.Errorf("--players must be 1 to %d", maxLoadPlayers)
	case c.Rate != 0 && !(c.Rate >= 1 && c.Rate <= maxLoadRate):
		return fmt.Errorf("--rate must be 0, or 1 to %d", maxLoadRate)
	case c.Duration <= 0 || c.Duration > longestLoadtest:
		return errors.New("--duration must be more than nothing, and at most 1h")
	case len(c.Server) == 0:
		return errors.New("give --server")
	}
	return nil
}

func (c *loadtestCommand) Run(ctx context.Context, term terminal) (err error) {
	options := load.Options{Packs: c.PackID, Players: c.Players, GRPC: c.Protocol == "grpc", Errands: true, Streams: c.Streams, Seed: c.Seed}
	for _, typed := range c.Server {
		server, err := serverURL(typed)
		if err != nil {
			return err
		}
		options.Servers = append(options.Servers, server)
	}
	crowd, err := load.Gather(ctx, options)
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dismissTimeout)
		defer cancel()
		defer time.AfterFunc(5*time.Second, func() { printf(term.err, "Deleting the test's accounts, for up to %s.\n", dismissTimeout) }).Stop()
		if failed := crowd.Dismiss(ctx); failed != nil {
			printf(term.err, "Some of the test's accounts are left (%s). Their characters' names begin with \"Load\".\n", oneLine(failed.Error()))
		}
	}()
	switch code := connect.CodeOf(err); {
	case code == connect.CodeResourceExhausted:
		return fmt.Errorf("cannot sign the players in (%w); raise the server's --sign-in-limit, or use fewer --players", err)
	case code == connect.CodeUnavailable:
		return fmt.Errorf("cannot reach %s (%w); start it, or name another with --server", strings.Join(c.Server, " or "), err)
	case err != nil:
		return err
	}
	printf(term.err, "%d players are playing on %s for %s.\n", c.Players, strings.Join(c.Server, " and "), c.Duration)
	report := crowd.Play(ctx, c.Duration, c.Rate)
	if c.JSON {
		err = printJSON(term.out, report)
	} else {
		printf(term.out, "%s", report)
	}
	if report.CallsPerSecond < 0.95*c.Rate-1 {
		printf(term.err, "That is below the rate asked for: the server is at its limit, or this machine is, or the players are too few.\n")
	}
	if err == nil && report.Failed > 0 {
		return exitFlawed
	}
	return err
}
