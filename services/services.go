// Package services serves Waystone's API over Connect, gRPC and gRPC-Web.
package services

import (
	"crypto/tls"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"connectrpc.com/connect"
	"connectrpc.com/grpchealth"
	"connectrpc.com/grpcreflect"
	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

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

// Below this, compressing a reply costs more time than it saves.
const compressMinBytes = 4 << 10

// Options configures the API and its server. Only Log is required.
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
	// Metrics and Traces, if they are set, are told of every call.
	Metrics prometheus.Registerer
	Traces  trace.TracerProvider
	// Draining is closed to say that the server is no longer ready. It goes on serving.
	Draining <-chan struct{}

	TLS *tls.Config
	// StallTimeout is how long a client may take to send or read each 64 KiB.
	StallTimeout time.Duration
}

// Limits are on the rate, the number and the time of calls. The zero Limits allow everything.
type Limits = gate.Limits

// New returns a handler for every RPC, gRPC reflection and health, GET /healthz, /livez and /assets/.
// gRPC clients need it to be served over HTTP/2, as [NewServer] does.
func New(s *store.Store, o Options) http.Handler {
	mux := http.NewServeMux()
	guard := gate.New(s, gate.Options{Log: o.Log, Limits: o.Limits, MaxBytes: maxBytes, Metrics: o.Metrics, Traces: o.Traces})
	guarded := connect.WithHandlerOptions(connect.WithCompressMinBytes(compressMinBytes), guard.HandlerOption())
	var names []string
	mount := func(path string, handler http.Handler) {
		mux.Handle(path, guard.Wrap(handler))
		names = append(names, strings.Trim(path, "/"))
	}

	accounts := account.Options{Log: o.Log, PublicURL: o.PublicURL, Mail: o.Mail, OIDCClients: o.OIDCClients}
	lab := labs.New(s)
	mount(rpc.NewAccountServiceHandler(account.New(s, accounts), guarded))
	mount(rpc.NewAdminServiceHandler(admin.New(s, lab, o.Mail, o.PublicURL), guarded))
	mount(rpc.NewAuthoringServiceHandler(authoring.New(s, lab, o.Writer), guarded))
	mount(rpc.NewCharacterServiceHandler(character.New(s), guarded))
	mount(rpc.NewCombatServiceHandler(combat.New(s), guarded))
	mount(rpc.NewEventServiceHandler(event.New(s), guarded))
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
	mount(rpc.NewStorageServiceHandler(storage.New(s), guarded))
	mount(rpc.NewTravelServiceHandler(travel.New(s), guarded))
	mount(rpc.NewWebhookServiceHandler(webhooks.New(s), guarded))

	limits := connect.WithHandlerOptions(connect.WithReadMaxBytes(maxRequestBytes), connect.WithCompressMinBytes(compressMinBytes))
	reflector := grpcreflect.NewStaticReflector(names...)
	mux.Handle(grpcreflect.NewHandlerV1(reflector, limits))
	mux.Handle(grpcreflect.NewHandlerV1Alpha(reflector, limits))
	readiness := &health{store: s, services: names, draining: o.Draining}
	mux.Handle(grpchealth.NewHandler(readiness, limits))
	mux.Handle("GET /healthz", readiness)
	mux.HandleFunc("GET /livez", alive)
	path, files := assets.NewHandler(s, o.Log)
	mux.Handle(path, guard.WrapPlain(files))
	return allowOrigins(o.CORSOrigins, mux)
}
