package staff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A deliveryLog is a webhook's page.
type deliveryLog struct {
	hook       *pb.Webhook
	deliveries []*pb.Delivery
	state      pb.DeliveryState
	pager      pager
	// secret is set when it has just been drawn.
	secret string
}

func (l deliveryLog) path() string { return webhookPath(l.hook.GetId()) }

func (p pages) webhook(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showLog(w, r, ws, webhookID(r), "")
}

func (p pages) showLog(w http.ResponseWriter, r *http.Request, ws *workspace, id, secret string) error {
	found, err := p.Webhook.GetWebhook(r.Context(), &pb.GetWebhookRequest{WebhookId: id})
	if err != nil {
		return err
	}
	l := deliveryLog{hook: found.GetWebhook(), pager: pagerOf(r), secret: secret}
	l.state = pb.DeliveryState(pb.DeliveryState_value["DELIVERY_STATE_"+strings.ToUpper(r.URL.Query().Get("state"))])
	listed, err := p.Webhook.ListDeliveries(r.Context(), &pb.ListDeliveriesRequest{WebhookId: id, State: l.state, PageSize: pageSize, PageToken: l.pager.token()})
	if err != nil {
		return err
	}
	if l.deliveries = listed.GetDeliveries(); secret == "" { // The pager would link to the form's address.
		l.pager.next = listed.GetNextPageToken()
	}
	return p.show(w, r, ws, http.StatusOK, deliveriesPage(ws, l))
}

func (p pages) pingWebhook(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	if _, err := p.Webhook.PingWebhook(r.Context(), &pb.PingWebhookRequest{WebhookId: webhookID(r), RequestId: web.RequestID(r)}); err != nil {
		return refused(w, r, webhooksPath, err)
	}
	return done(w, r, webhookPath(webhookID(r)), web.Flash{Text: "A ping is queued. Reload to see how it went."})
}

func (p pages) redeliver(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	queued, err := p.Webhook.Redeliver(r.Context(), &pb.RedeliverRequest{WebhookId: webhookID(r), DeliveryId: r.PostFormValue("id"), RequestId: web.RequestID(r)})
	if err != nil {
		return refused(w, r, webhooksPath, err)
	}
	return done(w, r, webhookPath(webhookID(r)), web.Flash{Text: "Queued " + words.Count(queued.GetCount(), "message") + " again."})
}

func outcomeOf(a *pb.DeliveryAttempt) string {
	if a.GetStatus() == 0 {
		return a.GetError()
	}
	return fmt.Sprintf("%d %s in %v", a.GetStatus(), http.StatusText(int(a.GetStatus())), a.GetDuration().AsDuration())
}

func lastOutcome(d *pb.Delivery) string {
	if attempts := d.GetAttempts(); len(attempts) > 0 {
		return outcomeOf(attempts[len(attempts)-1])
	}
	return "Not tried yet"
}

func indented(body string) string {
	var text bytes.Buffer
	if json.Indent(&text, []byte(body), "", "  ") != nil {
		return body
	}
	return text.String()
}
