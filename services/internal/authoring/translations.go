package authoring

import (
	"context"
	"maps"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListLanguages(ctx context.Context, req *pb.ListLanguagesRequest) (*pb.ListLanguagesResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	own := sheet.Language(d.Source)
	languages := map[string]*pb.Language{own: {Tag: own, Collections: map[string]int32{}}}
	for _, text := range sheet.Texts(d.Source, "") {
		for _, tag := range append(text.Languages(), own) {
			if languages[tag] == nil {
				languages[tag] = &pb.Language{Tag: tag, Collections: map[string]int32{}}
			}
			languages[tag].TextCount++
			languages[tag].Collections[text.Document.Collection]++
		}
	}
	reply := &pb.ListLanguagesResponse{Source: languages[own]}
	delete(languages, own)
	for _, tag := range slices.Sorted(maps.Keys(languages)) {
		reply.Languages = append(reply.Languages, languages[tag])
	}
	return reply, nil
}

type textsRequest interface {
	store.DraftName
	GetLanguage() string
	GetCollection() string
	GetMissingOnly() bool
}

// texts also returns the pack's own language.
func (s service) texts(ctx context.Context, req textsRequest) (_ []sheet.Text, own string, err error) {
	if _, err := collection(req.GetCollection()); err != nil && req.GetCollection() != "" {
		return nil, "", err
	}
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, "", err
	}
	language := sheet.Tag(req.GetLanguage())
	if own = sheet.Language(d.Source); own == language {
		return nil, "", fault.Invalid("language", "must not be the one that the pack is written in")
	}
	return slices.DeleteFunc(sheet.Texts(d.Source, req.GetCollection()), func(t sheet.Text) bool { return req.GetMissingOnly() && t.In(language) != "" }), own, nil
}

func (s service) ListTexts(ctx context.Context, req *pb.ListTextsRequest) (*pb.ListTextsResponse, error) {
	texts, _, err := s.texts(ctx, req)
	if err != nil {
		return nil, err
	}
	shown, next, err := page.Slice(req, texts)
	reply := &pb.ListTextsResponse{NextPageToken: next, TotalSize: int32(len(texts))}
	for _, t := range shown {
		reply.Texts = append(reply.Texts, &pb.PlayerText{
			Collection: t.Document.Collection, Key: t.Document.Key, Title: s.label(t.Document).Title, Pointer: t.Pointer, Field: t.Field,
			Context: t.Context(), Source: t.Source, Translation: t.In(sheet.Tag(req.GetLanguage())),
		})
	}
	return reply, err
}

func (s service) ExportTranslations(ctx context.Context, req *pb.ExportTranslationsRequest) (*pb.ExportTranslationsResponse, error) {
	texts, own, err := s.texts(ctx, req)
	if err != nil {
		return nil, err
	}
	return &pb.ExportTranslationsResponse{Csv: sheet.ExportTranslations(texts, own, sheet.Tag(req.GetLanguage()), dialectOf(req))}, nil
}

func (s service) ImportTranslations(ctx context.Context, req *pb.ImportTranslationsRequest) (*pb.ImportTranslationsResponse, error) {
	reply, err := s.importSheet(ctx, req, "translate", func(source *pack.Source, resolution sheet.Resolution) *sheet.Plan {
		return sheet.ImportTranslations(source, req.GetCsv(), resolution)
	})
	return &pb.ImportTranslationsResponse{Review: reply.GetReview(), ChangeId: reply.GetChangeId()}, err
}
