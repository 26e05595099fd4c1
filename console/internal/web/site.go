// Package web is what the player's screens and the staff pages share: clients of the API, the
// guard around every page, and the small tools of a server-rendered site.
package web

import (
	"log/slog"
	"net/http"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/cache"
)

// A Site reaches the services in process, through the same checks as any other client. A call
// speaks for the visitor whose request its context came from, with the token given to [WithToken].
type Site struct {
	Account   waystonev1connect.AccountServiceClient
	Admin     waystonev1connect.AdminServiceClient
	Authoring waystonev1connect.AuthoringServiceClient
	Character waystonev1connect.CharacterServiceClient
	Combat    waystonev1connect.CombatServiceClient
	Event     waystonev1connect.EventServiceClient
	Grant     waystonev1connect.GrantServiceClient
	Hunt      waystonev1connect.HuntServiceClient
	Inbox     waystonev1connect.InboxServiceClient
	Npc       waystonev1connect.NpcServiceClient
	Overworld waystonev1connect.OverworldServiceClient
	Pack      waystonev1connect.PackServiceClient
	Preview   waystonev1connect.PreviewServiceClient
	Replay    waystonev1connect.ReplayServiceClient
	Run       waystonev1connect.RunServiceClient
	Scene     waystonev1connect.SceneServiceClient
	Travel    waystonev1connect.TravelServiceClient
	Lab       waystonev1connect.LabServiceClient
	Webhook   waystonev1connect.WebhookServiceClient

	// atlases are by release hash.
	atlases *cache.Cache[string, *pb.Atlas]
	static  *Static
	log     *slog.Logger
}

// NewSite returns a site whose clients call api.
func NewSite(api http.Handler, static *Static, log *slog.Logger) *Site {
	const base = "http://console.invalid" // never resolved
	client := &http.Client{Transport: transport{api}}
	return &Site{
		Account:   waystonev1connect.NewAccountServiceClient(client, base),
		Admin:     waystonev1connect.NewAdminServiceClient(client, base),
		Authoring: waystonev1connect.NewAuthoringServiceClient(client, base),
		Character: waystonev1connect.NewCharacterServiceClient(client, base),
		Combat:    waystonev1connect.NewCombatServiceClient(client, base),
		Event:     waystonev1connect.NewEventServiceClient(client, base),
		Grant:     waystonev1connect.NewGrantServiceClient(client, base),
		Hunt:      waystonev1connect.NewHuntServiceClient(client, base),
		Inbox:     waystonev1connect.NewInboxServiceClient(client, base),
		Npc:       waystonev1connect.NewNpcServiceClient(client, base),
		Overworld: waystonev1connect.NewOverworldServiceClient(client, base),
		Pack:      waystonev1connect.NewPackServiceClient(client, base),
		Preview:   waystonev1connect.NewPreviewServiceClient(client, base),
		Replay:    waystonev1connect.NewReplayServiceClient(client, base),
		Run:       waystonev1connect.NewRunServiceClient(client, base),
		Scene:     waystonev1connect.NewSceneServiceClient(client, base),
		Travel:    waystonev1connect.NewTravelServiceClient(client, base),
		Lab:       waystonev1connect.NewLabServiceClient(client, base),
		Webhook:   waystonev1connect.NewWebhookServiceClient(client, base),
		atlases:   cache.Sized[string, *pb.Atlas](cachedAtlases),
		static:    static,
		log:       log,
	}
}
