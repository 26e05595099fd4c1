package staff

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const playersPath = "/console/players"

func playerPath(accountID string) string { return playersPath + "/" + url.PathEscape(accountID) }

var banLengths = []struct{ value, label string }{
	{"1h", "An hour"}, {"24h", "A day"}, {"72h", "Three days"}, {"168h", "A week"}, {"720h", "30 days"}, {"8760h", "A year"}, {"876000h", "100 years"},
}

// A lookout is the search for a player.
type lookout struct {
	query, problem string
	matches        []*pb.PlayerMatch
	pager          pager
}

func (p pages) findPlayers(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	v, status := lookout{query: strings.TrimSpace(strings.ToValidUTF8(r.FormValue("q"), "")), pager: pagerOf(r)}, http.StatusOK
	found, err := p.Admin.SearchPlayers(r.Context(), &pb.SearchPlayersRequest{Query: v.query, PageSize: pageSize, PageToken: v.pager.token()})
	if refusal := web.RefusalOf(err); isAuthorsDoing(err) {
		v.problem, status = explain(refusal), refusal.Status
	} else if err != nil {
		return err
	}
	v.matches, v.pager.next = found.GetMatches(), found.GetNextPageToken()
	return p.show(w, r, ws, status, playersPage(ws, v))
}

// A dossier is a player's page.
type dossier struct {
	*pb.GetPlayerResponse
	pager pager
	// link is one that resets their password, and was made just now.
	link string
}

func (d dossier) path() string { return playerPath(d.GetPlayer().GetAccount().GetId()) }

// loadDossier takes an id that is none for a page that does not exist.
func (p pages) loadDossier(r *http.Request, req *pb.GetPlayerRequest) (d dossier, err error) {
	d.GetPlayerResponse, err = p.Admin.GetPlayer(r.Context(), req)
	if web.ReasonOf(err) == pb.Reason_REASON_INVALID_REQUEST {
		err = errNoSuchPage
	}
	return d, err
}

func (p pages) player(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showPlayer(w, r, ws, "")
}

func (p pages) showPlayer(w http.ResponseWriter, r *http.Request, ws *workspace, link string) error {
	pager := pagerOf(r)
	d, err := p.loadDossier(r, &pb.GetPlayerRequest{
		Player: &pb.GetPlayerRequest_AccountId{AccountId: pathID(r, "account")}, PageSize: pageSize, PageToken: pager.token(),
	})
	if err != nil {
		return err
	}
	pager.path, pager.next = d.path(), d.GetNextPageToken()
	d.pager, d.link = pager, link
	return p.show(w, r, ws, http.StatusOK, playerPage(ws, d))
}

// answer ends a form about a player on a page that says how it went.
func answer(w http.ResponseWriter, r *http.Request, path, outcome string, err error) error {
	refusal := web.RefusalOf(err)
	for _, field := range []string{"reason", "text"} {
		if _, faulty := refusal.Violations[field]; faulty && typedText(r, field) == "" {
			return done(w, r, path, web.Flash{Text: "Nothing was done: the " + field + " must not be blank.", Problem: true})
		}
	}
	if err != nil {
		return refused(w, r, path, err)
	}
	return done(w, r, path, web.Flash{Text: outcome})
}

// cameFrom is the page that a form about an account was on.
func cameFrom(r *http.Request) string {
	if id := r.PostFormValue("character"); id != "" {
		return characterPath(id)
	}
	return playerPath(r.PathValue("account"))
}

func (p pages) leaveNote(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	_, err := p.Admin.CreateNote(r.Context(), &pb.CreateNoteRequest{AccountId: pathID(r, "account"), Text: typedText(r, "text"), RequestId: web.RequestID(r)})
	return answer(w, r, cameFrom(r), "The note is kept. Only staff see it.", err)
}

func (p pages) banPlayer(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	length, _ := time.ParseDuration(r.PostFormValue("length")) // The API refuses a length of 0.
	_, err := p.Admin.BanPlayer(r.Context(), &pb.BanPlayerRequest{
		AccountId: pathID(r, "account"), Duration: durationpb.New(length), Reason: typedText(r, "reason"), Message: typedText(r, "message"), RequestId: web.RequestID(r),
	})
	return answer(w, r, cameFrom(r), "Banned. It holds on every server within seconds.", err)
}

func (p pages) liftBan(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	_, err := p.Admin.LiftBan(r.Context(), &pb.LiftBanRequest{AccountId: pathID(r, "account"), Reason: typedText(r, "reason"), RequestId: web.RequestID(r)})
	return answer(w, r, cameFrom(r), "The ban is lifted.", err)
}

// resetPlayerPassword shows the link only if the server cannot mail it, and then in its own answer, so that it is in no address, cookie or log.
func (p pages) resetPlayerPassword(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	id := pathID(r, "account")
	_, err := p.Admin.MailPasswordReset(r.Context(), &pb.MailPasswordResetRequest{AccountId: id, RequestId: web.RequestID(r)})
	switch refusal := web.RefusalOf(err); refusal.Reason {
	case pb.Reason_REASON_NO_MAIL:
	case pb.Reason_REASON_UNAVAILABLE:
		return done(w, r, cameFrom(r), web.Flash{Text: explain(refusal), Problem: true})
	default:
		return answer(w, r, cameFrom(r), "A link is on its way to their email. It works once, for a day.", err)
	}
	made, err := p.Account.CreatePasswordReset(r.Context(), &pb.CreatePasswordResetRequest{Player: &pb.CreatePasswordResetRequest_AccountId{AccountId: id}})
	if err != nil {
		return refused(w, r, cameFrom(r), err)
	}
	link := made.GetUrl()
	if strings.HasPrefix(link, "/") { // The server was not told its address.
		link = web.Origin(r) + link
	}
	return p.showPlayer(w, r, ws, link)
}

func emailOf(p *pb.Player) string {
	for _, i := range p.GetAccount().GetIdentities() {
		if i.GetKind() == pb.IdentityKind_IDENTITY_KIND_EMAIL {
			return i.GetSubject()
		}
	}
	return ""
}

// playerLabel is the first way to sign in that a person could read, and an email before any.
func playerLabel(p *pb.Player) string {
	label := emailOf(p)
	for _, i := range p.GetAccount().GetIdentities() {
		if i.GetProvider() != "" {
			label = cmp.Or(label, identityKind(i)+" "+i.GetSubject())
		}
	}
	id := p.GetAccount().GetId()
	return cmp.Or(label, "Guest "+id[max(0, len(id)-8):])
}

func identityKind(i *pb.Identity) string {
	return cmp.Or(strings.TrimPrefix(i.GetProvider(), "https://"), words.Capital(words.Enum(i.GetKind())))
}

// characterOf returns nil if the player has no such character.
func characterOf(p *pb.Player, id string) *pb.PlayerCharacter {
	for _, c := range p.GetCharacters() {
		if strings.EqualFold(c.GetId(), id) {
			return c
		}
	}
	return nil
}

// matched returns the character that was found or, if the account was, all of them.
func matched(m *pb.PlayerMatch) []*pb.PlayerCharacter {
	if c := characterOf(m.GetPlayer(), m.GetCharacterId()); c != nil {
		return []*pb.PlayerCharacter{c}
	}
	return m.GetPlayer().GetCharacters()
}
