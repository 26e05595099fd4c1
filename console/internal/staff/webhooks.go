package staff

import (
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const webhooksPath = "/console/webhooks"

func webhookPath(id string) string { return webhooksPath + "/" + id }

func webhookID(r *http.Request) string { return strings.ToValidUTF8(r.PathValue("webhook"), "?") }

func (p pages) webhooks(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	listed, err := p.Webhook.ListWebhooks(r.Context(), &pb.ListWebhooksRequest{PageSize: largestPage})
	if err != nil {
		return err
	}
	return p.show(w, r, ws, http.StatusOK, webhooksPage(ws, listed.GetWebhooks()))
}

// A hookForm is the settings of a webhook, which has no id until it is made.
type hookForm struct {
	id      string
	typed   *pb.WebhookSettings
	problem string
	types   []string
	packs   []*pb.Pack
}

func (f hookForm) action() string {
	if f.id == "" {
		return webhooksPath
	}
	return webhookPath(f.id) + "/settings"
}

func postedHook(r *http.Request) hookForm {
	valid := func(text string) string { return strings.ToValidUTF8(text, "?") }
	typed := &pb.WebhookSettings{Url: valid(r.PostFormValue("url")), PackId: valid(r.PostFormValue("pack")), Paused: r.PostForm.Has("paused")}
	for _, kind := range r.PostForm["type"] {
		typed.Types = append(typed.Types, valid(kind))
	}
	return hookForm{id: webhookID(r), typed: typed}
}

func (p pages) showHookForm(w http.ResponseWriter, r *http.Request, ws *workspace, f hookForm, status int) error {
	listed, err := p.Webhook.ListWebhooks(r.Context(), &pb.ListWebhooksRequest{PageSize: 1})
	if err != nil {
		return err
	}
	if f.packs, err = p.Packs(r.Context()); err != nil {
		return err
	}
	f.types = listed.GetTypes()
	return p.show(w, r, ws, status, webhookFormPage(ws, f))
}

// hookRefused shows a form again, as it was typed, if that was at fault.
func (p pages) hookRefused(w http.ResponseWriter, r *http.Request, ws *workspace, f hookForm, err error) error {
	refusal := web.RefusalOf(err)
	switch {
	case refusal.Violations["settings.url"] != "":
		f.problem = "The URL: " + refusal.Violations["settings.url"] + "."
	case refusal.Violations["settings.types"] != "":
		f.problem = "Choose at least one thing to send."
	default:
		return refused(w, r, webhooksPath, err)
	}
	return p.showHookForm(w, r, ws, f, refusal.Status)
}

func (p pages) showNewWebhook(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showHookForm(w, r, ws, hookForm{}, http.StatusOK)
}

// createWebhook shows the secret in its own answer, so that it is in no address, cookie or log.
func (p pages) createWebhook(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	f := postedHook(r)
	made, err := p.Webhook.CreateWebhook(r.Context(), &pb.CreateWebhookRequest{Settings: f.typed})
	if err != nil {
		return p.hookRefused(w, r, ws, f, err)
	}
	return p.showLog(w, r, ws, made.GetWebhook().GetId(), made.GetSecret())
}

func (p pages) showWebhookSettings(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	found, err := p.Webhook.GetWebhook(r.Context(), &pb.GetWebhookRequest{WebhookId: webhookID(r)})
	if err != nil {
		return err
	}
	return p.showHookForm(w, r, ws, hookForm{id: found.GetWebhook().GetId(), typed: found.GetWebhook().GetSettings()}, http.StatusOK)
}

func (p pages) updateWebhook(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	f := postedHook(r)
	if _, err := p.Webhook.UpdateWebhook(r.Context(), &pb.UpdateWebhookRequest{WebhookId: f.id, Settings: f.typed, RequestId: web.RequestID(r)}); err != nil {
		return p.hookRefused(w, r, ws, f, err)
	}
	return done(w, r, webhookPath(f.id), web.Flash{Text: "Saved."})
}

func (p pages) rotateSecret(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	drawn, err := p.Webhook.RotateWebhookSecret(r.Context(), &pb.RotateWebhookSecretRequest{WebhookId: webhookID(r)})
	if err != nil {
		return refused(w, r, webhooksPath, err)
	}
	return p.showLog(w, r, ws, webhookID(r), drawn.GetSecret())
}

func (p pages) deleteWebhook(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	if _, err := p.Webhook.DeleteWebhook(r.Context(), &pb.DeleteWebhookRequest{WebhookId: webhookID(r), RequestId: web.RequestID(r)}); err != nil {
		return refused(w, r, webhooksPath, err)
	}
	return done(w, r, webhooksPath, web.Flash{Text: "Deleted, with its log."})
}
