// Package view makes the messages that more than one service returns.
package view

import (
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

// Release describes one.
func Release(r store.ReleaseInfo) *pb.Release {
	return &pb.Release{Number: r.Number, Hash: r.Hash, Note: r.Note, Publisher: r.Publisher, CreateTime: timestamppb.New(r.CreateTime)}
}

// Diagnostics places each by document and pointer.
func Diagnostics(diagnostics []pack.Diagnostic) (views []*pb.Diagnostic) {
	severities := map[pack.Severity]pb.Severity{pack.Error: pb.Severity_SEVERITY_ERROR, pack.Warning: pb.Severity_SEVERITY_WARNING}
	for _, d := range diagnostics {
		views = append(views, &pb.Diagnostic{
			Severity: severities[d.Severity], Code: d.Code, Message: d.Message, Help: d.Help,
			Collection: d.Collection(), Key: d.Document.Key, Pointer: d.Pointer,
		})
	}
	return views
}

// Staff describes a member, or an API key.
func Staff(s *store.Staff) *pb.Staff {
	view := &pb.Staff{Id: s.ID.String(), Email: s.Email, Role: s.Role, Scopes: s.Scopes}
	if !s.CreateTime.IsZero() {
		view.CreateTime = timestamppb.New(s.CreateTime)
	}
	return view
}

// ResetURL is the page on which a player spends a reset.
func ResetURL(publicURL string, reset *store.Reset) string {
	return publicURL + "/play/reset?code=" + reset.Code
}
