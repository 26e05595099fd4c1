package authoring

import (
	"cmp"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/query"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
)

const cachedLabels = 300_000

// A version is a document's content at an address.
type version struct {
	pack.Address
	hash string
}

// A label is kept for each version, so that a search parses no document.
type label struct {
	pack.Label
	name query.Name
}

func (s service) label(doc *pack.Document) label {
	l, ok := s.labels.GetIfPresent(version{doc.Address, doc.Hash})
	if !ok {
		l.Label = doc.Label()
		l.name = query.NameOf(l.Label)
		s.labels.Set(version{doc.Address, doc.Hash}, l)
	}
	return l
}

// headingView is a document with no JSON.
func (s service) headingView(d *store.Draft, e store.Entry) *pb.Document {
	view := &pb.Document{Collection: e.Collection, Key: e.Key, Etag: e.ETag(), Conflict: e.Conflict(), Edit: editOf(pack.HashOf(e.Live), pack.HashOf(e.Draft))}
	if doc := cmp.Or(e.Draft, e.Live); doc != nil {
		l := s.label(doc)
		view.Id, view.Title, view.ArtUrl = l.ID, l.Title, assets.URL(d.Source.Asset(l.Art))
	}
	return view
}

func (s service) documentView(d *store.Draft, e store.Entry) *pb.Document {
	view := s.headingView(d, e)
	if view.Json, view.Conflicts = jsonOf(e.Draft), changeViews(e.Clashes); e.Edited() {
		view.LiveJson = jsonOf(e.Live)
	}
	return view
}

func jsonOf(doc *pack.Document) string {
	if doc == nil {
		return ""
	}
	return string(doc.JSON)
}

// editOf takes two hashes, of which an empty one is nothing.
func editOf(live, draft string) pb.Edit {
	switch {
	case live == draft:
		return pb.Edit_EDIT_UNSPECIFIED
	case live == "":
		return pb.Edit_EDIT_ADDED
	case draft == "":
		return pb.Edit_EDIT_REMOVED
	}
	return pb.Edit_EDIT_CHANGED
}

func changeViews(changes []diff.Change) (views []*pb.FieldChange) {
	for _, c := range changes {
		views = append(views, &pb.FieldChange{Pointer: c.Pointer, Field: c.Field, From: c.From, To: c.To})
	}
	return views
}
