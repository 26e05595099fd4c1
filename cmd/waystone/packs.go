package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

type packFlags struct {
	Pack           []string `sep:"none" placeholder:"DIR" help:"Publish a pack's folder or zip at start, if it has changed. May be repeated."`
	Watch          bool     `help:"Publish each --pack again whenever it is saved. While it is flawed, the last sound version stays live."`
	OverwriteLive  bool     `help:"Let --pack undo what was published from the console."`
	NoBundledPacks bool     `help:"Do not publish the packs that come with Waystone."`
}

// A publisher makes the packs that a server was started with live.
type publisher struct {
	packFlags
	store *store.Store
	term  terminal
	log   *slog.Logger

	folders []*watchedFolder
	// owners gives the folder that holds each pack id.
	owners map[string]*watchedFolder
}

// start takes the folders first, so that one with a bundled pack's id stands in for it.
func (p *publisher) start(ctx context.Context) error {
	p.owners = map[string]*watchedFolder{}
	sources := make([]*pack.Source, len(p.Pack))
	for i, dir := range p.Pack {
		f := &watchedFolder{dir: dir, published: pack.Stamp(dir)}
		p.folders, sources[i] = append(p.folders, f), pack.ReadDir(dir)
		if err := p.claim(f, sources[i].ID()); err != nil {
			return err
		}
	}
	for i, f := range p.folders {
		err := p.publish(ctx, f.dir, sources[i])
		// Whoever watches a folder is about to correct it, unless it is the wrong one.
		if _, told := errors.AsType[exitCode](err); told && p.Watch && len(sources[i].Documents) > 0 {
			p.log.WarnContext(ctx, "not published; waiting for a save", "folder", f.dir)
		} else if err != nil {
			return err
		}
	}
	if p.NoBundledPacks {
		return nil
	}
	for id, files := range content.Packs() {
		if err := p.importPack(ctx, pack.Read(files), store.ImportOnce); err != nil {
			return fmt.Errorf("publishing %s: %w", id, err)
		}
	}
	return nil
}

// playPath leads to the first folder's pack, which a bundled one would otherwise hide.
func (p *publisher) playPath() string {
	for id, f := range p.owners {
		if f == p.folders[0] && id != "" {
			return "/play?pack=" + url.QueryEscape(id)
		}
	}
	return "/play"
}

// claim refuses a second folder with one id, since each would publish over the other.
func (p *publisher) claim(f *watchedFolder, id string) error {
	if other := p.owners[id]; other != nil && other != f && id != "" {
		return fmt.Errorf("--pack %s and --pack %s both have the id %q: give one of them another in its pack.json", other.dir, f.dir, id)
	}
	p.owners[id] = f
	return nil
}

const exitConflict exitCode = 1

// publish returns an [exitCode] if the files are at fault, having said how.
func (p *publisher) publish(ctx context.Context, dir string, files *pack.Source) error {
	mode := store.ImportMerge
	if p.OverwriteLive {
		mode = store.ImportOverwrite
	}
	err := p.importPack(ctx, files, mode)
	if conflict, ok := errors.AsType[*store.ConflictError](err); ok {
		printf(p.term.err, "The files in %s clash with what was published from the console.\n", dir)
		if len(conflict.Clashes) > 0 {
			printf(p.term.err, "Both changed these documents. From the live release to the files:\n")
			printDifferences(p.term.err, conflict.Clashes, listedChanges)
		} else {
			printf(p.term.err, "Each is sound alone, but not the two together:\n")
			printDiagnostics(p.term.err, conflict.Errors)
		}
		printf(p.term.err, "Make the files match the console, or let them win with --overwrite-live.\n")
		return exitConflict
	}
	if flawed, ok := errors.AsType[*store.FlawedError](err); ok {
		return printFlawed(p.term, dir, flawed.Errors)
	}
	if err != nil {
		return fmt.Errorf("--pack %s: %w", dir, err)
	}
	return nil
}

func (p *publisher) importPack(ctx context.Context, files *pack.Source, mode store.ImportMode) error {
	release, err := p.store.Import(ctx, files, mode)
	if release != nil {
		p.log.InfoContext(ctx, "published", "pack", release.PackID, "release", release.Number)
	}
	return err
}

func printFlawed(term terminal, dir string, errs []pack.Diagnostic) error {
	printf(term.err, "The pack is flawed: %s\n", dir)
	printDiagnostics(term.err, errs)
	return exitFlawed
}
