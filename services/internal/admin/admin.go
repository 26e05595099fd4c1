// Package admin serves AdminService.
package admin

import (
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/mail"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/labs"
)

type service struct {
	store *store.Store
	lab   *labs.Service
	// tracer has a place for the one trace that may run.
	tracer chan struct{}
	// mail is nil if the server sends none.
	mail      *mail.Sender
	publicURL string
}

// New returns the service.
func New(s *store.Store, lab *labs.Service, sender *mail.Sender, publicURL string) rpc.AdminServiceHandler {
	return service{store: s, lab: lab, tracer: make(chan struct{}, 1), mail: sender, publicURL: publicURL}
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
