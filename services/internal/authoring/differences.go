package authoring

import (
	"cmp"
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListDifferences(ctx context.Context, req *pb.ListDifferencesRequest) (*pb.ListDifferencesResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	from, err := s.releaseOr(ctx, d.Live.Source, req.GetPackId(), req.GetFromNumber())
	if err != nil {
		return nil, err
	}
	to, err := s.releaseOr(ctx, d.Source, req.GetPackId(), req.GetToNumber())
	if err != nil {
		return nil, err
	}
	all := diff.Stored(from, to)
	shown, next, err := page.Slice(req, all)
	if err != nil {
		return nil, err
	}
	reply := &pb.ListDifferencesResponse{Differences: s.differenceViews(shown, from, to), NextPageToken: next, TotalSize: int32(len(all))}
	if !req.GetCountCharacters() || d.Live.Number == 0 {
		return reply, nil
	}

	wanted := map[store.Holding]bool{}
	for _, difference := range all {
		wanted[s.holding(d, difference)] = true
	}
	delete(wanted, store.Holding{})
	census, err := s.store.Census(ctx, req.GetPackId(), wanted)
	for i, difference := range shown {
		reply.Differences[i].CharacterCount = int32(census.Holders[s.holding(d, difference)])
	}
	reply.AffectedCharacterCount, reply.CharacterCount, reply.Estimated = int32(census.Affected), int32(census.All), census.Estimated
	return reply, err
}

// holding returns what live characters know a changed or removed document as, or the zero value.
func (s service) holding(d *store.Draft, difference diff.Difference) store.Holding {
	live := d.Entry(pack.Address{Collection: difference.Collection, Key: difference.Key}).Live
	if live == nil || difference.Kind == diff.Reordered || s.label(live).ID == "" {
		return store.Holding{}
	}
	return store.Holding{Collection: live.Collection, ID: s.label(live).ID}
}

func (s service) differenceViews(differences []diff.Difference, from, to *pack.Source) (views []*pb.Difference) {
	edits := map[diff.Kind]pb.Edit{diff.Added: pb.Edit_EDIT_ADDED, diff.Removed: pb.Edit_EDIT_REMOVED}
	for _, d := range differences {
		l := pack.Label{Title: d.Name, Art: d.Name}
		if d.Document != nil {
			l = s.label(d.Document).Label
		}
		views = append(views, &pb.Difference{
			Collection: d.Collection, Name: d.Name, Key: d.Key, Title: l.Title, ArtUrl: cmp.Or(assets.URL(to.Asset(l.Art)), assets.URL(from.Asset(l.Art))),
			Edit: cmp.Or(edits[d.Kind], pb.Edit_EDIT_CHANGED), Fields: changeViews(d.Fields), FromPlace: int32(d.From), ToPlace: int32(d.To),
		})
	}
	return views
}
