package authoring

import (
	"context"
	"errors"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/npclines"
	"github.com/waystone-games/waystone/internal/store"
)

var errNotYetWritten = errors.New("the request is a new one")

// WriteNpcLines holds no lock while a model writes.
func (s service) WriteNpcLines(ctx context.Context, req *pb.WriteNpcLinesRequest) (*pb.WriteNpcLinesResponse, error) {
	// A request that is sent again must not pay for the model again.
	var d *store.Draft
	first, err := change(ctx, s, req, func(_ context.Context, _ *store.Tx, found *store.Draft) (*pb.WriteNpcLinesResponse, error) {
		d = found
		return nil, errNotYetWritten
	})
	if !errors.Is(err, errNotYetWritten) {
		return first, err
	}
	found, err := d.CheckFor("")
	if err != nil {
		return nil, err
	}
	npcs, err := npclines.Pick(npclines.Cast(d.Source, found.Content), req.GetNpcIds())
	if err != nil {
		return nil, err
	}
	written, err := npclines.Write(ctx, s.writer, npcs)
	if err != nil {
		return nil, err
	}
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.WriteNpcLinesResponse, error) {
		edits, err := npclines.Edits(d.Source, written)
		if err != nil {
			return nil, err
		}
		saved, err := tx.Save(ctx, d, d.With(store.VersionsOf(edits)...), "write lines")
		reply := &pb.WriteNpcLinesResponse{ChangeId: saved.Change}
		for _, w := range written {
			reply.Npcs = append(reply.Npcs, &pb.WrittenLines{
				NpcId: w.ID, Collection: w.Home.Collection, Key: w.Home.Key, Lines: w.Lines, Model: w.Model, FallbackReason: w.Fallback,
			})
		}
		return reply, err
	})
}
