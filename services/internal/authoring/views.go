package authoring

import (
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

func releaseView(r store.ReleaseInfo) *pb.Release {
	return &pb.Release{Number: r.Number, Hash: r.Hash, Note: r.Note, Publisher: r.Publisher, CreateTime: timestamppb.New(r.CreateTime)}
}

func documentView(e store.Entry) *pb.Document {
	view := &pb.Document{Collection: e.Collection, Key: e.Key, Etag: e.ETag(), Conflict: e.Conflict}
	if e.Draft != nil {
		view.Json = string(e.Draft.JSON)
	}
	switch {
	case !e.Edited():
	case e.Live == nil:
		view.Edit = pb.Edit_EDIT_ADDED
	case e.Draft == nil:
		view.Edit, view.LiveJson = pb.Edit_EDIT_REMOVED, string(e.Live.JSON)
	default:
		view.Edit, view.LiveJson = pb.Edit_EDIT_CHANGED, string(e.Live.JSON)
	}
	return view
}

func diagnosticView(d pack.Diagnostic) *pb.Diagnostic {
	severity := pb.Severity_SEVERITY_ERROR
	if d.Severity == pack.Warning {
		severity = pb.Severity_SEVERITY_WARNING
	}
	return &pb.Diagnostic{
		Severity: severity, Code: d.Code, Message: d.Message, Help: d.Help,
		Collection: d.Document.Collection, Key: d.Document.Key, Pointer: d.Pointer,
	}
}
