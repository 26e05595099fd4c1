package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

type packFlags struct {
	Pack           []string `sep:"none" placeholder:"DIR" help:"Publish a pack's folder at start, if it has changed. May be repeated."`
	OverwriteLive  bool     `help:"Let --pack undo what was published from the console."`
	NoBundledPacks bool     `help:"Do not publish the packs that come with Waystone."`
}

// publish takes the folders first, so that one with a bundled pack's id stands in for it.
func (f packFlags) publish(ctx context.Context, s *store.Store, term terminal, log *slog.Logger) error {
	importPack := func(files *pack.Source, mode store.ImportMode) error {
		release, err := s.Import(ctx, files, mode)
		if release != nil {
			log.InfoContext(ctx, "published", "pack", release.PackID, "release", release.Number)
		}
		return err
	}
	mode := store.ImportMerge
	if f.OverwriteLive {
		mode = store.ImportOverwrite
	}
	for _, dir := range f.Pack {
		if err := importPack(pack.ReadDir(dir), mode); err != nil {
			return explainImport(term, dir, err)
		}
	}
	if f.NoBundledPacks {
		return nil
	}
	for id, files := range content.Packs() {
		if err := importPack(pack.Read(files), store.ImportOnce); err != nil {
			return fmt.Errorf("publishing %s: %w", id, err)
		}
	}
	return nil
}

func explainImport(term terminal, dir string, err error) error {
	if _, ok := errors.AsType[*store.ConflictError](err); ok {
		return fmt.Errorf("--pack %s: %w; make the files match the console, or let them win with --overwrite-live", dir, err)
	}
	if flawed, ok := errors.AsType[*store.FlawedError](err); ok {
		printf(term.err, "The pack is flawed: %s\n", dir)
		printDiagnostics(term.err, flawed.Errors)
		return exitFlawed
	}
	return fmt.Errorf("--pack %s: %w", dir, err)
}
