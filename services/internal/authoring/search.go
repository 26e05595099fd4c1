package authoring

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/query"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListDocuments(ctx context.Context, req *pb.ListDocumentsRequest) (*pb.ListDocumentsResponse, error) {
	d, found, err := s.checked(ctx, req)
	if err != nil {
		return nil, err
	}
	matches, err := s.search(d, found, req)
	if err != nil {
		return nil, err
	}
	shown, next, err := page.Slice(req, matches)
	reply, view := &pb.ListDocumentsResponse{NextPageToken: next, TotalSize: int32(len(matches))}, s.documentView
	if req.GetCollection() == "" {
		view = s.headingView
	}
	for _, doc := range shown {
		document, tally := view(d, d.Entry(doc.Address)), store.TallyOf(found.In(doc.Address))
		document.ErrorCount, document.WarningCount = tally.Errors, tally.Warnings
		reply.Documents = append(reply.Documents, document)
	}
	return reply, err
}

func (s service) search(d *store.Draft, found *store.Findings, req *pb.ListDocumentsRequest) ([]*pack.Document, error) {
	var kind *schema.Message
	if req.GetCollection() != "" {
		c, err := collection(req.GetCollection())
		if err != nil {
			return nil, err
		}
		kind = c.Message
	}
	documents := candidates(d, found, req)
	if req.GetFilter() == "" && req.GetOrderBy() == "" {
		return documents, nil
	}
	filter, err := query.ParseFilter(kind, req.GetFilter())
	if err != nil {
		return nil, fault.Invalid("filter", err.Error())
	}
	var rows []*query.Row
	for _, doc := range documents {
		row := &query.Row{Document: doc, Name: s.label(doc).name, Edited: d.Entry(doc.Address).Edited(), Flawed: len(found.In(doc.Address)) > 0, Parse: found.Tree}
		if filter.Match(row) {
			rows = append(rows, row)
		}
	}
	if req.GetOrderBy() == "" {
		slices.SortStableFunc(rows, func(a, b *query.Row) int { return cmp.Compare(filter.Rank(a), filter.Rank(b)) })
	} else if err := query.Sort(rows, kind, req.GetOrderBy()); err != nil {
		return nil, fault.Invalid("order_by", err.Error())
	}
	matches := make([]*pack.Document, len(rows))
	for i, row := range rows {
		matches[i] = row.Document
	}
	return matches, nil
}

// candidates returns what a request's filter is to choose from. Only the filter costs more in a larger pack.
func candidates(d *store.Draft, found *store.Findings, req *pb.ListDocumentsRequest) (documents []*pack.Document) {
	paths := []string{req.GetCollection()}
	if documents = d.In(req.GetCollection()); req.GetCollection() == "" {
		documents, paths = slices.Clip(d.Source.Documents), pack.Parts()
	}
	if len(req.GetIds()) > 0 {
		documents = nil
		for _, path := range paths {
			for _, id := range slices.Compact(slices.Sorted(slices.Values(req.GetIds()))) {
				if at, ok := found.Named(path, id); ok {
					documents = append(documents, d.Entry(at).Draft)
				}
			}
		}
		return documents
	}
	if req.GetShowRemoved() {
		for _, e := range d.Removals() {
			if slices.Contains(paths, e.Collection) {
				documents = append(documents, e.Live)
			}
		}
	}
	return documents
}

func (s service) ListUses(ctx context.Context, req *pb.ListUsesRequest) (*pb.ListUsesResponse, error) {
	if _, err := collection(req.GetCollection()); err != nil && req.GetCollection() != pack.Assets {
		return nil, err
	}
	d, found, err := s.checked(ctx, req)
	if err != nil {
		return nil, err
	}
	all := found.Uses(req.GetCollection(), req.GetId())
	shown, next, err := page.Slice(req, all)
	reply := &pb.ListUsesResponse{NextPageToken: next, TotalSize: int32(len(all))}
	for _, use := range shown {
		reply.Uses = append(reply.Uses, &pb.Use{Document: s.headingView(d, d.Entry(use.Address)), Pointer: use.Pointer()})
	}
	return reply, err
}
