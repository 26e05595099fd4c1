// Package authoring serves AuthoringService.
package authoring

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/npclines"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/labs"
)

type service struct {
	store  *store.Store
	labels *cache.Cache[version, label]
	writer npclines.Model
	lab    *labs.Service
}

// New returns the service. With no model, templates write NPCs' lines.
func New(s *store.Store, lab *labs.Service, writer npclines.Model) rpc.AuthoringServiceHandler {
	return service{store: s, lab: lab, writer: writer, labels: cache.Sized[version, label](cachedLabels)}
}

// A draftRequest changes a draft, and can be sent again.
type draftRequest interface {
	store.Request
	store.DraftName
}

// change runs do once, on the request's draft and under its pack's lock.
func change[R proto.Message](ctx context.Context, s service, req draftRequest, do func(context.Context, *store.Tx, *store.Draft) (R, error)) (R, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (none R, err error) {
		d, err := tx.Draft(ctx, req)
		if err != nil {
			return none, err
		}
		return do(ctx, tx, d)
	})
}

// checked returns a draft and what an author who works where the request does should know is wrong
// with it. Outside a transaction, it holds no lock meanwhile.
func (s service) checked(ctx context.Context, req store.DraftName) (*store.Draft, *store.Findings, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	var collection string
	if within, ok := req.(interface{ GetCollection() string }); ok {
		collection = within.GetCollection()
	}
	found, err := d.CheckFor(collection)
	return d, found, err
}

func collection(path string) (*schema.Collection, error) {
	if c := schema.Content().Collection(path); c != nil {
		return c, nil
	}
	return nil, fault.New(pb.Reason_REASON_COLLECTION_NOT_FOUND, `no collection is called "{collection}"`, "collection", path)
}

// refuseChanged takes an empty etag to match any draft.
func refuseChanged(d *store.Draft, etag string) error {
	if etag == "" || etag == d.ETag() {
		return nil
	}
	return fault.New(pb.Reason_REASON_STALE_ETAG, "the draft has changed since it was read; review it again")
}
