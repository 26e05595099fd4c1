package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"connectrpc.com/connect"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

type pullCommand struct {
	Dir    string      `arg:"" help:"The pack's folder, which need not exist, or a zip to write."`
	Remote remoteFlags `embed:""`
	PackID string      `name:"pack-id" placeholder:"ID" help:"The pack to pull (default: the one in the folder, or else the folder's name)."`
	Force  bool        `help:"Make the folder the same as the draft, even if that undoes changes that were never pushed."`
}

func (c *pullCommand) Run(ctx context.Context, term terminal) error {
	server, err := c.Remote.dial()
	if err != nil {
		return err
	}
	files, seen, err := c.read(term)
	if err != nil {
		return err
	}
	id := c.packID(files, seen)
	if own := files.ID(); own != "" && own != id && !files.Unnamed() && !c.Force {
		return fmt.Errorf("%s holds the pack %q, not %q: pull into another folder, or replace it with --force", c.Dir, own, id)
	}
	draft, pushed, err := server.draft(ctx, id)
	if connect.CodeOf(err) == connect.CodeNotFound {
		return fmt.Errorf("%s has no pack %q; name another with --pack-id", server.url, id)
	} else if err != nil {
		return server.explain(err)
	}

	trusted := seen
	if seen.Server != server.url || seen.Pack != id {
		trusted = base{}
	}
	theirs := draft.Fingerprint()
	take, keep, clash := c.plan(files, theirs, pushed, trusted)
	if len(clash) > 0 {
		printf(term.err, "Pulling would undo changes in %s that were never pushed. From the files to the draft:\n", c.Dir)
		printDifferences(term.err, diff.Packs(files, files.With(draft, clash)), listedChanges)
		return errors.New("nothing was pulled; make the files match the draft there, or commit them and pull with --force")
	}
	next := files.With(draft, take)
	if err := c.write(ctx, server, files, next); err != nil {
		return err
	}

	differences := diff.Packs(files, next)
	switch {
	case len(files.Documents) == 0:
		printf(term.out, "Pulled %s into %s: %s.\n", id, c.Dir, sizeOf(next))
	case len(differences) == 0:
		printf(term.out, "%s has everything in the draft of %s.\n", c.Dir, id)
	default:
		printDifferences(term.out, differences, listedChanges)
		printf(term.out, "Pulled %s into %s.\n", id, c.Dir)
	}
	if len(keep) > 0 {
		printf(term.out, "Kept your changes to %s, which are not pushed yet.\n", strings.Join(keep, ", "))
	}
	if pack.IsZip(c.Dir) {
		return nil
	}
	return c.record(term, base{Server: server.url, Pack: id, Draft: theirs}, keep).save(c.Dir, seen)
}

func (c *pullCommand) read(term terminal) (*pack.Source, base, error) {
	if _, err := os.Stat(c.Dir); errors.Is(err, fs.ErrNotExist) {
		return new(pack.Source), base{}, nil
	}
	if pack.IsZip(c.Dir) && !c.Force {
		return nil, base{}, fmt.Errorf("%s exists, and a zip is only written whole: name a new one, or replace everything in it with --force", c.Dir)
	}
	files := pack.ReadDir(c.Dir)
	seen, err := readBase(c.Dir)
	if c.Force {
		return files, seen, nil
	}
	if errs := files.ReadErrors(); len(errs) > 0 {
		printDiagnostics(term.err, errs)
		return nil, base{}, fmt.Errorf("cannot tell what pulling would overwrite in %s; correct the files, or replace them with --force", c.Dir)
	}
	return files, seen, err
}

func (c *pullCommand) packID(files *pack.Source, seen base) string {
	name, _ := filepath.Abs(c.Dir)
	if name = filepath.Base(name); pack.IsZip(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(c.PackID, files.ID(), seen.Pack, pack.IDFor(name))
}

// plan sorts the parts that differ: those that only the draft has changed, only the files, or both.
func (c *pullCommand) plan(files *pack.Source, theirs, pushed pack.Fingerprint, seen base) (take, keep, clash []string) {
	if c.Force || len(files.Documents)+len(files.Assets) == 0 {
		return pack.Parts(), nil, nil
	}
	ours, known := files.Fingerprint(), seen.Pack != ""
	for _, part := range pack.Parts() {
		untouched := known && ours[part] == cmp.Or(seen.Folder[part], seen.Draft[part])
		switch {
		case ours[part] == theirs[part]:
		case untouched:
			take = append(take, part)
		case known && theirs[part] == seen.Draft[part]:
			keep = append(keep, part)
		// A build may have pushed these files without recording it, and an implied manifest is nobody's work.
		case ours[part] == pushed[part], part == pack.Manifest.Collection && files.Unnamed():
			take = append(take, part)
		default:
			clash = append(clash, part)
		}
	}
	return take, keep, clash
}

// write fetches everything before it changes anything.
func (c *pullCommand) write(ctx context.Context, server remote, files, next *pack.Source) (err error) {
	atHand := map[string][]byte{}
	for _, asset := range files.Assets {
		atHand[asset.Hash] = asset.Data
	}
	for i, asset := range next.Assets {
		if next.Assets[i].Data = atHand[asset.Hash]; next.Assets[i].Data != nil {
			continue
		}
		if next.Assets[i], err = server.download(ctx, asset); err != nil {
			return err
		}
	}
	changes, err := files.Rewrite(next)
	if err != nil || len(changes) == 0 {
		return err
	}
	if !pack.IsZip(c.Dir) {
		return pack.WriteDir(c.Dir, changes)
	}
	whole, err := pack.Export(next)
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := pack.WriteZip(&archive, whole); err != nil {
		return err
	}
	return pack.WriteDir(filepath.Dir(c.Dir), pack.Files{filepath.Base(c.Dir): archive.Bytes()})
}

// record completes a base with the collections whose files read back in another order.
func (c *pullCommand) record(term terminal, b base, keep []string) base {
	written := pack.ReadDir(c.Dir).Fingerprint()
	b.Folder = pack.Fingerprint{}
	for _, part := range pack.Parts() {
		if written[part] != b.Draft[part] && !slices.Contains(keep, part) {
			b.Folder[part] = written[part]
			printf(term.err, "note: %s/ is read in order of file name, which is not the draft's order; a push will reorder the draft\n", part)
		}
	}
	return b
}

func sizeOf(files *pack.Source) string {
	return fmt.Sprintf("%d documents and %d pictures", len(files.Documents), len(files.Assets))
}
