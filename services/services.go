// Package services serves Waystone's API over Connect, gRPC and gRPC-Web.
package services

import (
	"log/slog"
	"net/http"
	"strings"

	"connectrpc.com/connect"
	"connectrpc.com/grpchealth"
	"connectrpc.com/grpcreflect"

	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/idtoken"
	"github.com/waystone-games/waystone/internal/mail"
	"github.com/waystone-games/waystone/internal/npclines"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/account"
	"github.com/waystone-games/waystone/services/internal/admin"
	"github.com/waystone-games/waystone/services/internal/assets"
	"github.com/waystone-games/waystone/services/internal/authoring"
	"github.com/waystone-games/waystone/services/internal/catalog"
	"github.com/waystone-games/waystone/services/internal/character"
	"github.com/waystone-games/waystone/services/internal/combat"
	"github.com/waystone-games/waystone/services/internal/event"
	"github.com/waystone-games/waystone/services/internal/feed"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/grant"
	"github.com/waystone-games/waystone/services/internal/hunt"
	"github.com/waystone-games/waystone/services/internal/labs"
	"github.com/waystone-games/waystone/services/internal/npc"
	"github.com/waystone-games/waystone/services/internal/overworld"
	"github.com/waystone-games/waystone/services/internal/preview"
	"github.com/waystone-games/waystone/services/internal/replay"
	"github.com/waystone-games/waystone/services/internal/run"
	"github.com/waystone-games/waystone/services/internal/scene"
	"github.com/waystone-games/waystone/services/internal/storage"
	"github.com/waystone-games/waystone/services/internal/travel"
	"github.com/waystone-games/waystone/services/internal/webhooks"
)

const (
	maxRequestBytes = 16 << 10
	maxStorageBytes = 1 << 20
	// A document may hold 1 MiB, and JSON may spend six bytes on each of them.
	// A picture or a table may hold 8 MiB and a zip 32, and JSON spends a third more on them.
	maxAuthoringBytes = 12 << 20
	maxZipBytes       = 44 << 20
	// Below this, compressing a reply costs more time than it saves.
	compressMinBytes = 4 << 10
)

// Options configures the API. Only Log is required.
type Options struct {
	Log *slog.Logger
	// PublicURL is where players reach the server, with no slash at the end. Links begin with it.
	PublicURL string
	// Mail, if it is set, sends the links that reset passwords.
	Mail *mail.Sender
	// OIDCClients say whose ID tokens sign a player in.
	OIDCClients []idtoken.Client
	Limits      Limits
	// CORSOrigins are those whose pages may call the API and read assets.
	CORSOrigins []Origin
	// Writer, if it is set, writes NPCs' lines in place of the templates.
	Writer npclines.Model
}

// Limits are on the rate of calls. The zero Limits allow everything.
type Limits = gate.Limits

// New returns a handler for every RPC, gRPC reflection and health, GET /healthz and GET /assets/.
// gRPC clients need it to be served over HTTP/2, as [NewServer] does.
func New(s *store.Store, o Options) http.Handler {
	mux := http.NewServeMux()
	var names []string
	mount := func(path string, handler http.Handler) {
		mux.Handle(path, handler)
		names = append(names, strings.Trim(path, "/"))
	}
	limits := connect.WithHandlerOptions(connect.WithReadMaxBytes(maxRequestBytes), connect.WithCompressMinBytes(compressMinBytes))
	guarded := connect.WithHandlerOptions(limits, gate.New(s, o.Log, o.Limits))

	accounts := account.Options{Log: o.Log, PublicURL: o.PublicURL, Mail: o.Mail, OIDCClients: o.OIDCClients}
	lab := labs.New(s)
	mount(rpc.NewAccountServiceHandler(account.New(s, accounts), guarded))
	mount(rpc.NewAdminServiceHandler(admin.New(s, lab, o.Mail, o.PublicURL), guarded, connect.WithConditionalHandlerOptions(adminLimits)))
	mount(rpc.NewAuthoringServiceHandler(authoring.New(s, lab, o.Writer), guarded, connect.WithConditionalHandlerOptions(authoringLimits)))
	mount(rpc.NewCharacterServiceHandler(character.New(s), guarded))
	mount(rpc.NewCombatServiceHandler(combat.New(s), guarded))
	mount(event.DropSlowReaders(rpc.NewEventServiceHandler(event.New(s), guarded)))
	mount(rpc.NewFeedServiceHandler(feed.New(s), guarded))
	mount(rpc.NewGrantServiceHandler(grant.New(s), guarded))
	mount(rpc.NewHuntServiceHandler(hunt.New(s), guarded))
	mount(rpc.NewInboxServiceHandler(grant.NewInbox(s), guarded))
	mount(rpc.NewLabServiceHandler(lab, guarded))
	mount(rpc.NewNpcServiceHandler(npc.New(s), guarded))
	mount(rpc.NewOverworldServiceHandler(overworld.New(s), guarded))
	mount(rpc.NewPackServiceHandler(catalog.New(s), guarded))
	mount(rpc.NewPreviewServiceHandler(preview.New(s), guarded))
	mount(rpc.NewReplayServiceHandler(replay.New(s), guarded))
	mount(rpc.NewRunServiceHandler(run.New(s), guarded))
	mount(rpc.NewSceneServiceHandler(scene.New(s), guarded))
	mount(rpc.NewStorageServiceHandler(storage.New(s), guarded, connect.WithReadMaxBytes(maxStorageBytes)))
	mount(rpc.NewTravelServiceHandler(travel.New(s), guarded))
	mount(rpc.NewWebhookServiceHandler(webhooks.New(s), guarded))

	reflector := grpcreflect.NewStaticReflector(names...)
	mux.Handle(grpcreflect.NewHandlerV1(reflector, limits))
	mux.Handle(grpcreflect.NewHandlerV1Alpha(reflector, limits))
	mux.Handle(grpchealth.NewHandler(health{s, names}, limits))
	mux.Handle("GET /healthz", health{s, names})
	mux.Handle(assets.NewHandler(s, o.Log))
	return allowOrigins(o.CORSOrigins, mux)
}

func authoringLimits(spec connect.Spec) []connect.HandlerOption {
	if spec.Procedure == rpc.AuthoringServiceCreatePackProcedure || spec.Procedure == rpc.AuthoringServiceImportLevelsProcedure {
		return []connect.HandlerOption{connect.WithReadMaxBytes(maxZipBytes)}
	}
	return []connect.HandlerOption{connect.WithReadMaxBytes(maxAuthoringBytes)}
}

func adminLimits(spec connect.Spec) []connect.HandlerOption {
	if spec.Procedure == rpc.AdminServiceCreateSendProcedure {
		return []connect.HandlerOption{connect.WithReadMaxBytes(maxAuthoringBytes)}
	}
	return nil
}
