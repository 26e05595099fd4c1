package preview

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

const (
	// salvagesAtOnce bounds memory: each holds the whole pack, parsed and decoded.
	salvagesAtOnce = 2
	// rememberedPacks is how many can be typed in at once without being decoded anew for each save.
	rememberedPacks = 4
	maxFaults       = 50
)

// take reads the draft that a report names, works out what of it can be played, and adds that to the report.
func (s service) take(ctx context.Context, report *pb.Preview) (store.Take, error) {
	d, err := s.store.Draft(ctx, report)
	if err != nil {
		return store.Take{}, err
	}
	subject := pack.Address{Collection: report.GetSetup().GetCollection(), Key: report.GetSetup().GetKey()}
	if subject != (pack.Address{}) && d.Source.Find(subject) == nil {
		return store.Take{}, fault.New(pb.Reason_REASON_DOCUMENT_NOT_FOUND, "the draft has no document {document}", "document", subject.String())
	}
	if err := s.salvages.Acquire(ctx, 1); err != nil {
		return store.Take{}, err
	}
	defer s.salvages.Release(1)
	earlier, _ := s.latest.GetIfPresent(report.GetPackId())
	salvage := pack.Salvaged(d.Source, d.Live.Source, subject, earlier)
	s.latest.Set(report.GetPackId(), salvage)

	report.DraftEtag = d.ETag()
	for _, f := range salvage.Faults[:min(len(salvage.Faults), maxFaults)] {
		report.Faults = append(report.Faults, &pb.Diagnostic{
			Severity: pb.Severity_SEVERITY_ERROR, Code: f.Code, Collection: f.Document.Collection, Key: f.Document.Key, Pointer: f.Pointer, Message: f.Message, Help: f.Help,
		})
	}
	return store.Take{Report: report, Salvage: salvage, Assets: d.Source.AssetHashes()}, nil
}
