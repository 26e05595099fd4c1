package main

import (
	"context"
	"fmt"
	"io"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

// uploadBytes is how much is sent at once, unless one file is larger.
const uploadBytes = 2 << 20

type pushCommand struct {
	Dir           string      `arg:"" help:"The pack's folder, or a zip."`
	Remote        remoteFlags `embed:""`
	Publish       bool        `help:"Make the draft the live release too."`
	Note          string      `default:"Pushed from files." placeholder:"TEXT" help:"What the release changes, and why."`
	OverrideGoals bool        `help:"Publish even if the pack misses some of its goals. The audit log records that."`
	Force         bool        `help:"Make the draft the same as the files, even if that undoes changes that were never pulled."`
}

func (c *pushCommand) Run(ctx context.Context, term terminal) error {
	server, err := c.Remote.dial()
	if err != nil {
		return err
	}
	files := pack.ReadDir(c.Dir)
	if errs := pack.Check(files).Errors(); len(errs) > 0 {
		return printFlawed(term, c.Dir, errs)
	}
	id := files.ID()
	seen, err := readBase(c.Dir)
	if err != nil && !c.Force {
		return err
	}
	draft, _, err := server.draft(ctx, id)
	if connect.CodeOf(err) == connect.CodeNotFound {
		draft = new(pack.Source)
	} else if err != nil {
		return server.explain(err)
	}
	if err := server.upload(ctx, files, draft); err != nil {
		return err
	}

	req := importRequest(files)
	if req.Force = c.Force; seen.Pack == id {
		req.Seen = seen.Draft
	}
	reply, err := server.ImportDraft(ctx, req)
	if connect.CodeOf(err) == connect.CodeAborted {
		printf(term.err, "Pushing would change the draft of %s like this:\n", id)
		printDifferences(term.err, diff.Packs(draft, files), listedChanges)
		return fmt.Errorf("nothing was pushed: %w; pull first, or overwrite with --force", server.explain(err))
	} else if err != nil {
		return server.explain(err)
	}
	printPushed(term.out, draft, files)
	if !pack.IsZip(c.Dir) {
		// A build's checkout may be read-only, and its next push does not need the record.
		if err := (base{Server: server.url, Pack: id, Draft: files.Fingerprint()}).save(c.Dir, seen); err != nil {
			printf(term.err, "note: cannot write %s: %s\n", baseFile, err)
		}
	}
	return c.publish(ctx, term, server, id, reply)
}

func printPushed(w io.Writer, before, files *pack.Source) {
	if len(before.Documents) == 0 {
		printf(w, "Created the draft of %s: %s.\n", files.ID(), sizeOf(files))
	} else if differences := diff.Packs(before, files); len(differences) > 0 {
		printDifferences(w, differences, listedChanges)
		printf(w, "Pushed to the draft of %s.\n", files.ID())
	} else {
		printf(w, "The draft of %s is the same as the files.\n", files.ID())
	}
}

func (c *pushCommand) publish(ctx context.Context, term terminal, server remote, id string, pushed *pb.ImportDraftResponse) error {
	switch {
	case !pushed.GetUnpublished():
		printf(term.out, "It is the same as the live release.\n")
	case !c.Publish:
		printf(term.out, "Players will get it once it is published: push with --publish.\n")
	default:
		reply, err := server.PublishDraft(ctx, &pb.PublishDraftRequest{PackId: id, Etag: pushed.GetEtag(), Note: c.Note, OverrideGoals: c.OverrideGoals})
		if err != nil {
			return fmt.Errorf("pushed, but not published: %w", server.explain(err))
		}
		printf(term.out, "Release %d is live.\n", reply.GetRelease().GetNumber())
	}
	return nil
}

func importRequest(files *pack.Source) *pb.ImportDraftRequest {
	req := &pb.ImportDraftRequest{PackId: files.ID(), Collections: map[string]*pb.DocumentHashes{}, AssetHashes: files.AssetHashes()}
	for _, doc := range files.Documents {
		if req.Collections[doc.Collection] == nil {
			req.Collections[doc.Collection] = new(pb.DocumentHashes)
		}
		list := req.Collections[doc.Collection]
		list.Hashes = append(list.Hashes, doc.Hash)
	}
	return req
}

// upload sends what the files have and the draft lacks.
func (r remote) upload(ctx context.Context, files, draft *pack.Source) error {
	there := map[string]bool{}
	for _, doc := range draft.Documents {
		there[doc.Hash] = true
	}
	for _, asset := range draft.Assets {
		there[asset.Hash] = true
	}
	type batch struct {
		*pb.UploadContentRequest
		first string
		bytes int
	}
	var batches []*batch
	roomFor := func(name string, size int) *batch {
		if len(batches) == 0 || batches[len(batches)-1].bytes+size > uploadBytes {
			batches = append(batches, &batch{UploadContentRequest: &pb.UploadContentRequest{Assets: map[string][]byte{}}, first: name})
		}
		last := batches[len(batches)-1]
		last.bytes += size
		return last
	}
	for _, doc := range files.Documents {
		if !there[doc.Hash] {
			b := roomFor(doc.String(), len(doc.JSON))
			b.Documents = append(b.Documents, string(doc.JSON))
		}
	}
	for _, asset := range files.Assets {
		if !there[asset.Hash] {
			roomFor("assets/"+asset.Path, len(asset.Data)).Assets[asset.Path] = asset.Data
		}
	}
	for _, b := range batches {
		if _, err := r.UploadContent(ctx, b.UploadContentRequest); connect.CodeOf(err) == connect.CodeResourceExhausted {
			return fmt.Errorf("%s is too large for the server to take: %w", b.first, r.explain(err))
		} else if err != nil {
			return r.explain(err)
		}
	}
	return nil
}
