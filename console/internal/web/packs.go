package web

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const cachedAtlases = 16

// Packs returns every pack that is published.
func (s *Site) Packs(ctx context.Context) (packs []*pb.Pack, err error) {
	for req := new(pb.ListPacksRequest); ; {
		page, err := s.Pack.ListPacks(ctx, req)
		if err != nil {
			return nil, err
		}
		packs = append(packs, page.GetPacks()...)
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return packs, nil
		}
	}
}

// Atlas returns the map of a release or, if that is no longer live, of the one that is.
func (s *Site) Atlas(ctx context.Context, packID, releaseHash string) (*pb.Atlas, error) {
	if atlas, ok := s.atlases.GetIfPresent(releaseHash); ok {
		return atlas, nil
	}
	res, err := s.Overworld.GetAtlas(ctx, &pb.GetAtlasRequest{PackId: packID})
	if err != nil {
		return nil, err
	}
	s.atlases.Set(res.GetAtlas().GetReleaseHash(), res.GetAtlas())
	return res.GetAtlas(), nil
}
