package services_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/mail/mailtest"
	"github.com/waystone-games/waystone/internal/store"
)

// A desk is a member of support.
type desk struct {
	*apptest.Client
	t *testing.T
}

func newDesk(t *testing.T, app *apptest.App) desk { return desk{app.Staff(t, pb.Role_ROLE_SUPPORT), t} }

func (d desk) player(characterID string) *pb.GetPlayerResponse {
	d.t.Helper()
	return apptest.Must(d.Admin.GetPlayer(d.t.Context(), &pb.GetPlayerRequest{Player: &pb.GetPlayerRequest_CharacterId{CharacterId: characterID}}))(d.t)
}

func (d desk) account(characterID string) string {
	return d.player(characterID).GetPlayer().GetAccount().GetId()
}

func (d desk) rename(id, name, reason string) (*pb.RenameCharacterResponse, error) {
	return d.Admin.RenameCharacter(d.t.Context(), &pb.RenameCharacterRequest{CharacterId: id, Name: name, Reason: reason})
}

func (d desk) note(characterID, text string) {
	d.t.Helper()
	apptest.Must(d.Admin.CreateNote(d.t.Context(), &pb.CreateNoteRequest{AccountId: d.account(characterID), Text: text}))(d.t)
}

// timeline has an entry on each line, oldest first.
func (d desk) timeline(id string, pageSize int32) string {
	d.t.Helper()
	var lines []string
	for req := (&pb.ListTimelineRequest{CharacterId: id, PageSize: pageSize}); lines == nil || req.GetPageToken() != ""; {
		page := apptest.Must(d.Admin.ListTimeline(d.t.Context(), req))(d.t)
		for _, e := range page.GetEntries() {
			lines = append(lines, fmt.Sprintf("%s [%s] %s", e.GetSummary(), e.GetReason(), strings.Join(e.GetLines(), " ")))
		}
		req.PageToken = page.GetNextPageToken()
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of place in:\n%s", part, text)
		}
	}
}

func TestOneBoxFindsAPlayer(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	d, wren := newDesk(t, app), join(t, app, "Wren")
	join(t, app, "WREN")
	join(t, app, "Wrenna Ölund")
	join(t, app, "Wreck_%")
	account := linkEmail(t, wren.Client, "Ada@Example.com").GetId()
	apptest.Must(app.Key(t, pb.Scope_SCOPE_IDENTITY).Account.LinkExternal(t.Context(),
		&pb.LinkExternalRequest{AccountId: account, ExternalId: &pb.ExternalId{Provider: "steam", Id: "Wrenna"}}))(t)

	sloppy := " wrenna  öL "
	for text, want := range map[string]string{
		"wren": "Wren, WREN, Wrenna Ölund", sloppy: "Wrenna Ölund", "wreck_%": "Wreck_%", "wre_": "", "%": "", "": "", "ren": "",
		"ADA@example.com": "Wren's account", "ada@": "", strings.ToUpper(account): "Wren's account", wren.id: "Wren",
		"Wrenna": "Wren's account, Wrenna Ölund", "WRENNA": "Wrenna Ölund",
	} {
		var found []string
		for req, more := (&pb.SearchPlayersRequest{Query: text, PageSize: 1}), true; more; more = req.GetPageToken() != "" {
			page := apptest.Must(d.Admin.SearchPlayers(t.Context(), req))(t)
			for _, m := range page.GetMatches() {
				name := m.GetPlayer().GetCharacters()[0].GetName()
				if m.GetCharacterId() == "" {
					name += "'s account"
				}
				found = append(found, name)
			}
			req.PageToken = page.GetNextPageToken()
		}
		if got := strings.Join(found, ", "); got != want {
			t.Errorf("%q finds %q, want %q", text, got, want)
		}
	}
	apptest.Refused(d.Admin.SearchPlayers(t.Context(), &pb.SearchPlayersRequest{Query: "a\x00"}))(t, "INVALID_REQUEST")
}

func TestSupportsChangesShowInTheTimelineAndReplay(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	d, hero := newDesk(t, app), app.Hero(t).Walk("harvest-lane")
	hero.Engage("rat-nest")
	hero.Finish()
	coin := hero.Get().GetRealm().GetCoin()
	adjust := func(req *pb.AdjustCharacterRequest) (*pb.AdjustCharacterResponse, error) {
		req.CharacterId = hero.ID
		return d.Admin.AdjustCharacter(t.Context(), req)
	}
	apptest.Refused(adjust(&pb.AdjustCharacterRequest{Bundle: &pb.Bundle{Coin: 1}, Reason: " "}))(t, "INVALID_REQUEST")
	apptest.Refused(adjust(&pb.AdjustCharacterRequest{Bundle: bundleOf(0, "moon", 1), Take: true, Reason: "x"}))(t, "GOOD_NOT_FOUND")

	gift := &pb.AdjustCharacterRequest{Bundle: &pb.Bundle{Coin: 40}, Reason: "secret one", RequestId: "gift"}
	given := apptest.Must(adjust(gift))(t)
	if again := apptest.Must(adjust(gift))(t); !proto.Equal(given, again) || hero.Get().GetRealm().GetCoin() != coin+40 {
		t.Errorf("a retry gave %v, and left %d coin", again, hero.Get().GetRealm().GetCoin())
	}
	d.note(hero.ID, "secret two")
	app.Clock.Advance(time.Minute)
	taken := apptest.Must(adjust(&pb.AdjustCharacterRequest{Bundle: &pb.Bundle{Coin: coin + 47}, Take: true, Reason: "secret three"}))(t)
	if taken.GetShortfall().GetCoin() != 7 || hero.Get().GetRealm().GetCoin() != 0 {
		t.Errorf("taking gave %v", taken)
	}
	parcel := apptest.Must(adjust(&pb.AdjustCharacterRequest{Bundle: &pb.Bundle{Coin: 5}, Reason: "secret four", Message: "Sorry"}))(t)
	if !parcel.GetWaiting() {
		t.Error("goods with a message did not wait")
	}
	apptest.Must(d.Grant.ReverseGrant(t.Context(), &pb.ReverseGrantRequest{OrderId: parcel.GetOrderId(), Note: "secret five"}))(t)
	newShop(t, app).sell("order-1", hero.ID, &pb.Bundle{Coin: 3}, pb.GrantState_GRANT_STATE_DELIVERED)
	hero.Engage("stray-rat")
	apptest.Must(d.Admin.FreeCharacter(t.Context(), &pb.FreeCharacterRequest{CharacterId: hero.ID, Reason: "secret six"}))(t)
	apptest.Must(d.rename(hero.ID, "Linnet", "secret seven"))(t)
	if hero.Walk("harvest-lane").Get().GetName() != "Linnet" {
		t.Error("the name did not hold")
	}

	whole := d.timeline(hero.ID, 500)
	wantInOrder(t, whole, "Created", "Start travel [] You set out for ", "A fight begins: ", "Play round [] You attack. Ash Rat", "Victory: ",
		"Given 40 coin [secret one]", "Note [secret two]", "but for 7 coin that it did not have [secret three]", "[secret four] A parcel waits in your inbox: “Sorry”",
		"Reversed the grant of 5 coin [secret five]", "Granted order order-1", "Freed [secret six]", "Called off: ", "to Linnet [secret seven]", "Start travel")
	if strings.Contains(whole, "-rat") || d.timeline(hero.ID, 1) != whole || d.timeline(hero.ID, 3) != whole {
		t.Errorf("the timeline has ids, or differs by pages:\n%s", whole)
	}
	replay(t, app, hero.ID)
	if seen := fmt.Sprint(export(t, hero.Client, 500), history(t, hero)); strings.Contains(seen, "secret") || strings.Contains(seen, d.player(hero.ID).GetRemarks()[0].GetAuthor()) {
		t.Errorf("the player can read staff's words: %s", seen)
	}
	audited := apptest.Must(app.Admin(t).Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{Query: "secret"}))(t).GetEntries()
	if len(audited) != 6 {
		t.Errorf("the audit log has %v, want every reason and no note", audited)
	}
}

func TestARenameReplaysAndIsErased(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	d, w, other := newDesk(t, app), join(t, app, "Quillon"), join(t, app, "Tamsin")
	apptest.Must(other.post("Quillon", "hello"))(t)
	apptest.Refused(d.rename(w.id, "Tamsin", "x"))(t, "NAME_TAKEN")
	apptest.Refused(d.rename(w.id, "", "x"))(t, "INVALID_REQUEST")
	renamed := apptest.Must(d.rename(w.id, "Zephyrine", "Quillon is taken from a book"))(t)
	apptest.Must(other.post("Zephyrine", "again"))(t)
	apptest.Refused(other.post("Quillon", "and again"))(t, "PLAYER_NOT_FOUND")
	apptest.Must(w.post("Tamsin", "thanks"))(t)
	apptest.Must(d.rename(w.id, "Marisol", "so is Zephyrine"))(t)
	d.note(w.id, "was Quillon")
	replay(t, app, w.id)
	replay(t, app, other.id)
	wantInOrder(t, d.timeline(w.id, 50), "Renamed from Quillon to Zephyrine", "Post note: Tamsin [] Your note is on its way to Tamsin.")

	nameAt := func(version any) string {
		viewer := apptest.Dial(app.URL, d.Token, "Waystone-Replay-Version", fmt.Sprint(version))
		return apptest.Must(viewer.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: w.id}))(t).GetCharacter().GetName()
	}
	if got := []string{nameAt(renamed.GetVersion() - 1), nameAt(renamed.GetVersion())}; !slices.Equal(got, []string{"Quillon", "Zephyrine"}) {
		t.Errorf("around the rename it is called %q", got)
	}
	db := database(t, app)
	apptest.Must(db.Exec(t.Context(), "UPDATE journal SET rules_version = 0 WHERE character_id = $1", w.id))(t)
	if got := nameAt("now"); got != "Marisol" {
		t.Errorf("beyond the reach of replay it is called %q", got)
	}

	account := d.account(w.id)
	apptest.Must(d.ban(account, time.Hour, "Marisol cheated"))(t)
	apptest.Must(w.Account.DeleteAccount(t.Context(), &pb.DeleteAccountRequest{AccountId: account}))(t)
	if found := traces(t, db, "Quillon", "Zephyrine", "Marisol"); found != nil {
		t.Errorf("a name is left in %v", found)
	}
}

func TestSupportMailsAResetAndNeverSeesIt(t *testing.T) {
	t.Parallel()
	server := mailtest.New(t, mailtest.StartTLS)
	app := apptest.New(t, withMail(t, server))
	d, hero := newDesk(t, app), app.Hero(t)
	req := &pb.MailPasswordResetRequest{AccountId: d.account(hero.ID), RequestId: "reset"}
	apptest.Refused(d.Admin.MailPasswordReset(t.Context(), req))(t, "NO_EMAIL")
	linkEmail(t, hero.Client, "ada@example.com")
	for range 2 {
		apptest.Must(d.Admin.MailPasswordReset(t.Context(), req))(t)
	}
	got := server.Next(t)
	link := resetLink.FindStringSubmatch(got.Text)
	if got.To != "ada@example.com" || link == nil || len(server.Inbox) > 0 {
		t.Fatalf("the mail is %+v, and %d more", got, len(server.Inbox))
	}
	if found := traces(t, database(t, app), link[1]); found != nil {
		t.Errorf("the code is in %v", found)
	}
	apptest.Must(resetPassword(t, app, link[1], "spring at last"))(t)
	wantInOrder(t, d.timeline(hero.ID, 50), "Mailed a link")
	apptest.Refused(newDesk(t, apptest.New(t)).Admin.MailPasswordReset(t.Context(), req))(t, "NO_MAIL")
}

func TestTheTimelineTellsEverySystem(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	d, player := newDesk(t, app), app.Player(t)
	who := store.Caller{Session: apptest.Must(app.Store.Authenticate(t.Context(), player.Token))(t)}
	for pack, want := range map[string]string{"nightlarder": "You play ", "lowtide": "You come to ", "hollowmere": "You walk "} {
		made := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: pack, Name: "Wren"}))(t)
		r := rambler{store: app.Store, who: who, id: made.GetCharacter().GetId(), rng: rand.New(rand.NewPCG(7, 7))}
		for range 60 {
			apptest.Must(0, r.move(t.Context()))(t)
		}
		apptest.Must(d.Admin.FreeCharacter(t.Context(), &pb.FreeCharacterRequest{CharacterId: r.id, Reason: "stuck"}))(t)
		apptest.Must(d.rename(r.id, "Linnet", "asked"))(t)
		wantInOrder(t, d.timeline(r.id, 50), want, "Freed [stuck]", "Renamed from Wren")
		replay(t, app, r.id)
	}
}
