package services_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/mail/mailtest"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// traces returns each column of any table whose bytes hold one of the texts, in any case.
func traces(t *testing.T, db *pgx.Conn, texts ...string) (found []string) {
	t.Helper()
	for _, table := range query[[]string](t, db, `SELECT array_agg(tablename::text ORDER BY 1) FROM pg_tables WHERE schemaname = current_schema()`) {
		rows := apptest.Must(db.Query(t.Context(), "SELECT * FROM "+pgx.Identifier{table}.Sanitize(), pgx.QueryResultFormats{pgx.BinaryFormatCode}))(t)
		for rows.Next() {
			for i, value := range rows.RawValues() {
				value = bytes.ToLower(value)
				if slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(value, []byte(strings.ToLower(text))) }) {
					found = append(found, table+"."+rows.FieldDescriptions()[i].Name)
				}
			}
		}
		apptest.Must(0, rows.Err())(t)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestDeletionLeavesNoNameAnywhere(t *testing.T) {
	t.Parallel()
	const name, email, words, steamID = `Zéph "Q"`, "zephyrine@example.com", "meet me at the mill", "76561198000000042"
	for what, whole := range map[string]bool{"an account": true, "a character": false} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			app := newDell(t)
			replica, db, support, ctx := app.Replica(t), database(t, app), app.Staff(t, pb.Role_ROLE_SUPPORT), t.Context()
			player, joining := app.Player(t), &pb.JoinOverworldRequest{PackId: "dell", Name: name, RequestId: "join"}
			gone := wanderer{player, t, apptest.Must(player.Overworld.JoinOverworld(ctx, joining))(t).GetCharacter().GetId(), name}
			apptest.Must(app.Admin(t).Webhook.CreateWebhook(ctx, &pb.CreateWebhookRequest{Settings: &pb.WebhookSettings{ // This server sends none.
				Url: "https://hooks.invalid", Types: []string{"character.dealt", "character.bout_fought", "character.parcel_changed"},
			}}))(t)
			apptest.Must(support.Grant.CreateGrant(ctx, &pb.CreateGrantRequest{OrderId: "1", CharacterId: gone.id, Bundle: &pb.Bundle{Coin: 1}, Message: name, Note: name}))(t)
			account := linkEmail(t, player, email).GetId()
			friend, rival, victim := join(t, app, "Friend"), join(t, app, "Rival"), join(t, app, "Victim")
			apptest.Must(app.Key(t, pb.Scope_SCOPE_IDENTITY).Account.LinkExternal(ctx, &pb.LinkExternalRequest{AccountId: account, ExternalId: &pb.ExternalId{Provider: "steam", Id: steamID}}))(t)
			apptest.Must(support.Account.CreatePasswordReset(ctx, &pb.CreatePasswordResetRequest{Player: &pb.CreatePasswordResetRequest_Email{Email: email}}))(t)
			apptest.Must(support.Overworld.BestowGift(ctx, &pb.BestowGiftRequest{PackId: "dell", Name: name, Reason: "sorry, " + name, Gold: 20, RequestId: "gift"}))(t)
			apptest.Must(writeStorage(t, player, put(characterShelf(gone.id, byOwner), "bio", name), put(ownShelf, "contact", email)))(t)
			apptest.Must(gone.post("Friend", words))(t)
			apptest.Must(friend.post(name, "dear "+name))(t)
			app.Clock.Advance(24 * time.Hour)
			apptest.Must(rival.ambush(name, "pounce"))(t)
			apptest.Must(gone.ambush("Victim", ""))(t)
			app.Clock.Advance(24 * time.Hour)
			apptest.Refused(friend.post(name, ""))(t, "INVALID_REQUEST")
			reading := &pb.ReadHeraldRequest{CharacterId: friend.id, RequestId: "read"}
			seen := func() string {
				app.Clock.Advance(time.Second)
				there := func(w wanderer) *apptest.Client { return apptest.Dial(replica.URL, w.Token) }
				return fmt.Sprint(
					apptest.Must(there(friend).Overworld.ReadHerald(ctx, reading))(t),
					apptest.Must(there(victim).Overworld.ReadHerald(ctx, &pb.ReadHeraldRequest{CharacterId: victim.id, RequestId: "read"}))(t),
					apptest.Must(there(rival).Character.ListEvents(ctx, &pb.ListEventsRequest{CharacterId: rival.id}))(t),
					apptest.Must(there(rival).Overworld.GetRanking(ctx, &pb.GetRankingRequest{PackId: "dell"}))(t),
					apptest.Must(there(rival).Overworld.WatchOverworld(ctx, &pb.WatchOverworldRequest{PackId: "dell"}))(t))
			}
			gone.Client = apptest.Dial(replica.URL, player.Token)
			gone.move("E")
			apptest.Must(app.Store.ReadFeed(ctx, "dell", nil, true, 1))(t) // It queues the deliveries.
			stream, before := followers["Connect"].fromNow(t, replica, player.Token, gone.id), traces(t, db, "Zéph", words)
			for _, want := range []string{"audit_entries.detail", "deliveries.body", "herald.detail", "journal.counterpart", "journal.events", "journal.reply", "journal.request", "receipts.reply", "storage.value"} {
				if !slices.Contains(before, want) || !strings.Contains(seen(), "Zéph") {
					t.Fatalf("the story leaves nothing in %s to delete: only in %v", want, before)
				}
			}

			secrets := []string{"Zéph", words}
			if whole {
				apptest.Refused(player.Account.DeleteAccount(ctx, &pb.DeleteAccountRequest{AccountId: account}))(t, "INVALID_REQUEST")
				apptest.Refused(player.Account.DeleteAccount(ctx, &pb.DeleteAccountRequest{AccountId: gone.id, Password: password}))(t, "INVALID_REQUEST")
				apptest.Must(player.Account.DeleteAccount(ctx, &pb.DeleteAccountRequest{AccountId: account, Password: password}))(t)
				apptest.Refused(sessionOf(t, player))(t, "NOT_SIGNED_IN")
				apptest.Refused(signInEmail(t, replica, email, password))(t, "WRONG_CREDENTIALS")
				secrets = append(secrets, "zephyrine", steamID)
			} else {
				apptest.Must(player.Character.DeleteCharacter(ctx, &pb.DeleteCharacterRequest{CharacterId: gone.id}))(t)
				apptest.Refused(player.Overworld.JoinOverworld(ctx, joining))(t, "CHARACTER_NOT_FOUND")
			}
			if _, err := gone.Overworld.MoveHero(ctx, &pb.MoveHeroRequest{CharacterId: gone.id, Steps: "W"}); err == nil {
				t.Error("the other server still plays the character from its cache")
			}
			if _, err := stream.end(); !slices.Contains([]string{"NOT_SIGNED_IN", "CHARACTER_NOT_FOUND"}, apptest.Info(err).GetReason()) {
				t.Errorf("the stream ended with %v", err)
			}
			if left := traces(t, db, secrets...); len(left) > 0 {
				t.Errorf("there are traces in %v", left)
			}
			if shown := seen(); strings.Contains(shown, "Zéph") || strings.Contains(shown, words) || !strings.Contains(shown, engine.Stranger) {
				t.Errorf("the others see %s", shown)
			}
			if detail := query[string](t, db, `SELECT detail FROM audit_entries WHERE action = 'BestowGift'`); !strings.Contains(detail, "20") || !strings.Contains(detail, `"dell"`) {
				t.Errorf("the audit trail has lost what staff gave: %s", detail)
			}
			friend.move("E")
			join(t, app, name)
		})
	}
}

func TestAccountsThatHaveMetLeaveAtOnce(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	heroes := make([]wanderer, 12)
	for i := range heroes {
		heroes[i] = join(t, app, fmt.Sprint("Leaver ", i))
		apptest.Must(heroes[i].Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: heroes[i].name}))(t)
	}
	stayer := join(t, app, "Stayer")
	for i, hero := range heroes {
		apptest.Must(hero.post(heroes[i^1].name, "farewell"))(t)
	}
	_, errs := together(2*len(heroes), func(i int) (proto.Message, error) {
		hero := heroes[i/2]
		if i%2 == 1 {
			return stayer.post(hero.name, "wait, "+hero.name)
		}
		session, _ := sessionOf(t, hero.Client)
		return hero.Account.DeleteAccount(t.Context(), &pb.DeleteAccountRequest{AccountId: session.GetAccountId()})
	})
	if got := reasons(errs); got[""]+got["PLAYER_NOT_FOUND"]+got["DAILY_LIMIT"] != len(errs) {
		t.Errorf("outcomes are %v", got)
	}
	if left := traces(t, database(t, app), "Leaver "); len(left) > 0 {
		t.Errorf("there are traces in %v", left)
	}
}

func export(t *testing.T, player *apptest.Client, pageSize int32) (records []*pb.ExportRecord) {
	t.Helper()
	for req := (&pb.ExportAccountRequest{PageSize: pageSize}); len(records) == 0 || req.GetPageToken() != ""; {
		page := apptest.Must(player.Account.ExportAccount(t.Context(), req))(t)
		if len(page.GetRecords()) > int(pageSize) {
			t.Fatalf("a page has %d records", len(page.GetRecords()))
		}
		records, req.PageToken = append(records, page.GetRecords()...), page.GetNextPageToken()
	}
	return records
}

func TestAnExportHasAllThatThePlayerCanSeeAndNoMore(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	hero, neighbour := app.Hero(t).Walk("harvest-lane"), join(t, app, "Neighbour")
	hero.Engage("stray-rat")
	hero.Finish()
	linkEmail(t, hero.Client, "ada@example.com")
	apptest.Must(hero.Overworld.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "dell", Name: "Ada"}))(t)
	apptest.Must(neighbour.post("Ada", "a note for Ada"))(t)
	apptest.Must(writeStorage(t, hero.Client, put(ownShelf, "volume", "eleven"), put(characterShelf(hero.ID, byOwner), "hat", "feathered")))(t)
	apptest.Must(writeStorage(t, app.Key(t, pb.Scope_SCOPE_STORAGE), put(characterShelf(hero.ID, byService), "pass", "golden")))(t)
	apptest.Must(writeStorage(t, neighbour.Client, put(ownShelf, "diary", "none of her business")))(t)

	records := export(t, hero.Client, 500)
	if small := export(t, hero.Client, 2); !slices.EqualFunc(records, small, func(a, b *pb.ExportRecord) bool { return proto.Equal(a, b) }) {
		t.Errorf("small pages give %d records, and large ones %d", len(small), len(records))
	}
	var events []*pb.Event
	kinds := map[string]int{}
	for _, record := range records {
		kinds[strings.TrimPrefix(fmt.Sprintf("%T", record.GetKind()), "*waystonev1.ExportRecord_")]++
		if record.GetCharacterId() == hero.ID && record.GetEvent() != nil {
			events = append(events, record.GetEvent())
		}
		if c := record.GetCharacter(); c.GetId() == hero.ID && !proto.Equal(c, hero.Get()) {
			t.Errorf("the character is not the player's view: %v", c)
		}
	}
	slices.Reverse(events)
	wantEvents(t, events, journalEvents(t, database(t, app), hero.ID, 0))
	for kind, want := range map[string]int{"Account": 1, "Session": 1, "Character": 2, "Inventory": 1, "QuestLog": 1, "Run": 1, "StorageEntry": 3, "HeraldEntry": 2} {
		if kinds[kind] != want {
			t.Errorf("the export has %v, want %d of %s", kinds, want, kind)
		}
	}
	for text, want := range map[string]bool{"ada@example.com": true, "a note for Ada": true, "golden": true, "business": false, "argon2": false, hero.Token: false} {
		if strings.Contains(fmt.Sprint(records), text) != want {
			t.Errorf("the export has %q: %v", text, !want)
		}
	}
	for _, token := range []string{"nonsense", "eyJQYXJ0Ijo5OX0", "eyJUb2tlbiI6IiEifQ"} {
		apptest.Refused(hero.Account.ExportAccount(t.Context(), &pb.ExportAccountRequest{PageToken: token}))(t, "INVALID_REQUEST")
	}
}

// A transcript is a log that may be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func TestNoSecretReachesTheLogOrAnyTable(t *testing.T) {
	t.Parallel()
	log, server, provider, key := new(transcript), mailtest.New(t, mailtest.StartTLS), apptest.NewIssuer(t), apptest.SigningKey(t, "1")
	app := apptest.New(t, withMail(t, server), apptest.Trust(provider), apptest.Log(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))))
	provider.Publish(key)
	secrets := []string{password, apptest.Password, app.InvitationCode, "p@ss word"}
	secret := func(text string) string {
		secrets = append(secrets, text)
		return text
	}
	ctx, admin, studio := t.Context(), app.Admin(t), app.Key(t, pb.Scope_SCOPE_IDENTITY, pb.Scope_SCOPE_STORAGE)
	player := apptest.SignIn(t, app.URL, secret("the phone's own id"))
	secrets = append(secrets, admin.Token, studio.Token, player.Token)

	hero := apptest.Must(player.Overworld.JoinOverworld(ctx, &pb.JoinOverworldRequest{PackId: "hollowmere", Name: "Ada", RequestId: "1"}))(t).GetCharacter()
	apptest.Must(admin.Overworld.BestowGift(ctx, &pb.BestowGiftRequest{PackId: "hollowmere", Name: "Ada", Reason: "thanks", Gold: 1, RequestId: "2"}))(t)
	apptest.Must(writeStorage(t, studio, put(characterShelf(hero.GetId(), byService), "a", "b")))(t)
	account := linkEmail(t, player, "ada@example.com").GetId()
	apptest.Must(player.Account.LinkDevice(ctx, &pb.LinkDeviceRequest{DeviceId: secret("the tablet's own id")}))(t)
	apptest.Must(player.Account.LinkIdToken(ctx, &pb.LinkIdTokenRequest{IdToken: secret(provider.Token(t, app, key, nil))}))(t)
	apptest.Must(player.Account.RenewSession(ctx, &pb.RenewSessionRequest{}))(t)
	apptest.Must(player.Account.ChangePassword(ctx, &pb.ChangePasswordRequest{CurrentPassword: password, NewPassword: secret("spring at last")}))(t)
	secret(apptest.Must(resetPassword(t, app, secret(mailedCode(t, app, server)), secret("summer is here")))(t).GetToken())
	secret(apptest.Must(signInEmail(t, app, "ada@example.com", "summer is here"))(t).GetToken())
	secret(mailedCode(t, app, server))
	secret(apptest.Must(admin.Account.CreatePasswordReset(ctx, &pb.CreatePasswordResetRequest{Player: &pb.CreatePasswordResetRequest_AccountId{AccountId: account}}))(t).GetCode())
	secret(apptest.Must(admin.Admin.CreateInvitation(ctx, &pb.CreateInvitationRequest{Email: "new@example.com", Role: pb.Role_ROLE_VIEWER}))(t).GetCode())
	apptest.Must(admin.Account.ChangePassword(ctx, &pb.ChangePasswordRequest{CurrentPassword: apptest.Password, NewPassword: secret("autumn leaves fall")}))(t)
	for _, by := range []*apptest.Client{studio, admin} {
		secret(apptest.Must(by.Account.SignInExternal(ctx, &pb.SignInExternalRequest{ExternalId: &pb.ExternalId{Provider: "steam", Id: "7"}}))(t).GetToken())
	}

	apptest.Refused(signInEmail(t, app, "ada@example.com", secret("nearly summer is here")))(t, "WRONG_CREDENTIALS")
	apptest.Refused(signInEmail(t, app, secret("typed into the wrong field"), secret(strings.Repeat("too long ", 40))))(t, "INVALID_REQUEST")
	apptest.Refused(resetPassword(t, app, secret("AMISTYPEDCODE"), password))(t, "RESET_NOT_FOUND")
	apptest.Refused(signInIDToken(t, app, secret(provider.Token(t, app, key, claims{"aud": "other"}))))(t, "ID_TOKEN_REFUSED")
	apptest.Refused(sessionOf(t, apptest.Dial(app.URL, secret("wsk_MISTYPED"))))(t, "NOT_SIGNED_IN")
	post(t, app, "", "waystone.v1.AccountService.SignInEmail", `{"password": `+secret("unquotedsecret")+`}`)
	db := database(t, app)
	apptest.Must(db.Exec(ctx, "ALTER TABLE sessions ADD CHECK (false) NOT VALID"))(t)
	apptest.Refused(signInEmail(t, app, "ada@example.com", "summer is here"))(t, "INTERNAL")

	if found := traces(t, db, secrets...); len(found) > 0 {
		t.Errorf("secrets are stored in %v", found)
	}
	if logged := log.String(); !strings.Contains(logged, "AccountService/LinkEmail") || !strings.Contains(logged, "SQLSTATE") {
		t.Errorf("the log is not complete:\n%s", logged)
	}
	for _, text := range append(secrets, "ada@example.com") {
		if strings.Contains(log.String(), text) {
			t.Errorf("the log has %q", text)
		}
	}
}
