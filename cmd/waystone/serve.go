package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/webhook"
	"github.com/waystone-games/waystone/services"
)

const pruneEvery = time.Hour

type serveCommand struct {
	Network          networkFlags   `embed:"" group:"Network"`
	Database         databaseFlags  `embed:"" group:"Database"`
	JournalRetention time.Duration  `group:"Database" default:"720h" placeholder:"DURATION" help:"How long a character's history is kept: at least 24h (default: ${default})."`
	Packs            packFlags      `embed:"" group:"Packs"`
	Accounts         accountFlags   `embed:"" group:"Accounts"`
	Limits           limitFlags     `embed:"" group:"Limits"`
	Telemetry        telemetryFlags `embed:"" group:"Telemetry"`
	Writer           writerFlags    `embed:"" group:"NPC lines"`
}

func (c *serveCommand) Validate() error {
	switch {
	case c.Packs.Watch && len(c.Packs.Pack) == 0:
		return errors.New("--watch needs a folder to watch: give --pack DIR")
	case c.JournalRetention < store.RetryWindow:
		return errors.New("--journal-retention must be at least 24h, for retries to be recognised")
	}
	return c.Accounts.apply(new(services.Options), c.Network.PublicURL, "http://localhost")
}

func (c *serveCommand) Run(ctx context.Context, term terminal) (err error) {
	log := c.Telemetry.logger(term.err)
	options, err := c.options(ctx, log)
	if err != nil {
		return err
	}
	// The port comes first: it is the quickest thing to be wrong.
	listener, err := listen(ctx, "--listen", c.Network.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // Serving closes it too.
	url := urlOf(listener.Addr(), options.TLS != nil)
	if err := c.Accounts.apply(&options, c.Network.PublicURL, url); err != nil {
		return err
	}

	db, err := c.Database.open(ctx, store.Options{
		MaxCharacters: c.Accounts.MaxCharacters, SessionLife: c.Accounts.SessionLife, PasswordLimit: c.Limits.PasswordLimit,
		Webhooks: webhook.NewSender(prefixes(c.Network.WebhookAllow)), Log: log,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.close()) }()
	metricsURL, stopTelemetry, err := c.Telemetry.start(ctx, db.Store, &options)
	if err != nil {
		return err
	}
	defer stopTelemetry()
	packs := &publisher{packFlags: c.Packs, store: db.Store, term: term, log: log}
	if err := packs.start(ctx); err != nil {
		return err
	}
	code, err := db.InviteFounder(ctx)
	if err != nil {
		return err
	}

	playPath := packs.playPath() // Before the watcher begins.

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { c.prune(ctx, db.Store, log) })
	if c.Packs.Watch {
		background.Go(func() { packs.watch(ctx) })
	}

	server := services.NewServer(console.New(services.New(db.Store, options), log), options)
	failed := make(chan error, 1)
	background.Go(func() { failed <- server.Serve(listener) })
	welcome(term.out, url, playPath, metricsURL, code)

	select {
	case err = <-failed:
	case <-db.gone(): // Closing the database says why.
	case <-ctx.Done():
		time.Sleep(c.Limits.DrainDelay) // For a load balancer to see that /healthz fails.
	}
	db.EndFeeds()
	server.Stop(c.Limits.DrainTimeout)
	return err
}

func (c *serveCommand) options(ctx context.Context, log *slog.Logger) (o services.Options, err error) {
	o = services.Options{
		Log: log, CORSOrigins: c.Network.CORSOrigin, Draining: ctx.Done(),
		Limits: c.Limits.limits(c.Network.TrustedProxy), StallTimeout: c.Limits.StallTimeout,
	}
	if c.Network.TLSCert != "" {
		if o.TLS, err = loadCertificate(c.Network.TLSCert, c.Network.TLSKey, log); err != nil {
			return o, err
		}
	}
	o.Writer, err = c.Writer.model()
	return o, err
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

func welcome(w io.Writer, url, playPath, metricsURL, code string) {
	text := fmt.Sprintf("Waystone is serving on %[1]s\n\n  Play      %[1]s%[2]s\n  Console   %[1]s/console\n", url, playPath)
	if metricsURL != "" {
		text += "  Metrics   " + metricsURL + "\n"
	}
	if code != "" {
		text += fmt.Sprintf("\nThis link makes the first admin. It works once, for a day:\n\n  %s/console/setup?code=%s\n", url, code)
	}
	printf(w, "%s\n", text)
}
