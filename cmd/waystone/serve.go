package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/webhook"
	"github.com/waystone-games/waystone/services"
)

const (
	shutdownGrace = 10 * time.Second
	pruneEvery    = time.Hour
)

type serveCommand struct {
	Listen   string        `default:"127.0.0.1:7420" placeholder:"HOST:PORT" help:"The address to serve on (default: ${default})."`
	Database databaseFlags `embed:""`
	Packs    packFlags     `embed:""`
	Accounts accountFlags  `embed:"" group:"Accounts"`
	Writer   writerFlags   `embed:"" group:"NPC lines"`

	CORSOrigin []services.Origin `name:"cors-origin" placeholder:"ORIGIN" help:"Let the pages of an origin, such as https://game.example.com, call the API. May be repeated."`

	MaxCharacters    int           `default:"10" help:"The most characters that one account may have."`
	JournalRetention time.Duration `default:"720h" help:"How long a character's history is kept: at least 24h."`
	WebhookAllow     []network     `placeholder:"CIDR" help:"A private or loopback address or range that webhooks may reach, such as 127.0.0.1 or 10.2.0.0/16. Repeat it for more."`
	LogLevel         slog.Level    `default:"info" help:"debug, info, warn or error. At debug, every call is logged."`
	LogFormat        string        `default:"text" enum:"text,json" help:"text or json."`
}

func (c *serveCommand) Validate() error {
	switch {
	case c.MaxCharacters < 1:
		return errors.New("--max-characters must be at least 1")
	case c.Packs.Watch && len(c.Packs.Pack) == 0:
		return errors.New("--watch needs a folder to watch: give --pack DIR")
	case c.JournalRetention < store.RetryWindow:
		return errors.New("--journal-retention must be at least 24h, for retries to be recognised")
	}
	return c.Accounts.apply(new(services.Options), "http://localhost")
}

func (c *serveCommand) Run(ctx context.Context, term terminal) (err error) {
	log := c.logger(term.err)
	tuneGC()
	writer, err := c.Writer.model()
	if err != nil {
		return err
	}
	// The port comes first: it is the quickest thing to be wrong.
	listener, err := listen(ctx, c.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // Serving closes it too.

	db, err := c.Database.open(ctx, store.Options{
		MaxCharacters: c.MaxCharacters, SessionLife: c.Accounts.SessionLife, PasswordLimit: c.Accounts.PasswordLimit,
		Webhooks: webhook.NewSender(prefixes(c.WebhookAllow)), Log: log,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.close()) }()
	packs := &publisher{packFlags: c.Packs, store: db.Store, term: term, log: log}
	if err := packs.start(ctx); err != nil {
		return err
	}
	code, err := db.InviteFounder(ctx)
	if err != nil {
		return err
	}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { c.prune(ctx, db.Store, log) })
	if c.Packs.Watch {
		background.Go(func() { packs.watch(ctx) })
	}

	options := services.Options{
		Log:         log,
		CORSOrigins: c.CORSOrigin,
		Writer:      writer,
	}
	if err := c.Accounts.apply(&options, urlOf(listener.Addr())); err != nil {
		return err
	}
	server := services.NewServer(console.New(services.New(db.Store, options), log), log)
	failed := make(chan error, 1)
	background.Go(func() { failed <- server.Serve(listener) })
	welcome(term.out, urlOf(listener.Addr()), code)

	select {
	case err = <-failed:
	case <-db.gone(): // Closing the database says why.
	case <-ctx.Done():
	}
	db.EndFeeds()
	server.Stop(shutdownGrace)
	return err
}

func (c *serveCommand) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

func (c *serveCommand) prune(ctx context.Context, s *store.Store, log *slog.Logger) {
	for {
		if err := s.Prune(ctx, c.JournalRetention); err != nil && ctx.Err() == nil {
			log.Error("cannot prune expired rows", "error", err)
		}
		select {
		case <-time.After(pruneEvery):
		case <-ctx.Done():
			return
		}
	}
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is in use: stop what is serving there, or choose another address with --listen", address)
	case errors.Is(err, os.ErrPermission):
		return nil, fmt.Errorf("you may not listen on %s: choose a port above 1023 with --listen", address)
	}
	return nil, fmt.Errorf("%w; give --listen as HOST:PORT, such as 127.0.0.1:7420", err)
}

func urlOf(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(tcp.Port)
	}
	return "http://" + address.String()
}

func welcome(w io.Writer, url, code string) {
	text := fmt.Sprintf("Waystone is serving on %[1]s\n\n  Play      %[1]s/play\n  Console   %[1]s/console\n\n", url)
	if code != "" {
		text += fmt.Sprintf("This link makes the first admin. It works once, for a day:\n\n  %s/console/setup?code=%s\n\n", url, code)
	}
	printf(w, "%s", text)
}
