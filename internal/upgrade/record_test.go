package upgrade_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/backup"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
)

var release = flag.String("record", "", "write the fixtures of this release, such as v1.2.0, into testdata")

// A recorder plays a game, and lists the calls that must work on its backup.
type recorder struct {
	t   *testing.T
	app *apptest.App
	// Reads must give what they gave. Moves come after them, and must only succeed.
	reads, moves []call
	characters   []string
}

func callOf(token, procedure, request string, args ...any) call {
	return call{Procedure: procedure, Token: token, Request: fmt.Appendf(nil, request, args...)}
}

// do makes a call now, and returns its reply's fields.
func (r *recorder) do(token, procedure, request string, args ...any) map[string]any {
	r.t.Helper()
	fields, _ := decode(r.t, callOf(token, procedure, request, args...).send(r.t, r.app)).(map[string]any)
	return fields
}

func (r *recorder) read(token, procedure, request string, args ...any) {
	r.reads = append(r.reads, callOf(token, procedure, request, args...))
}

func (r *recorder) later(token, procedure, request string, args ...any) {
	r.moves = append(r.moves, callOf(token, procedure, request, args...))
}

// TestRecord writes into a temporary folder without -record, so that it keeps working between releases.
func TestRecord(t *testing.T) {
	suite.Long(t)
	dir, url := t.TempDir(), pgtest.Empty(t)
	if *release != "" {
		dir = filepath.Join("testdata", *release)
		apptest.Must(0, os.MkdirAll(dir, 0o750))(t)
	}
	save := func(name string, data []byte) {
		apptest.Must(0, os.WriteFile(filepath.Join(dir, name), data, 0o600))(t)
	}
	r := &recorder{t: t, app: apptest.New(t, func(a *apptest.App) { a.DatabaseURL = url })}
	for id, files := range content.Packs() {
		source := pack.Read(withoutArt(t, files))
		apptest.Must(r.app.Store.Import(t.Context(), source, store.ImportOnce))(t)
		var zip bytes.Buffer
		apptest.Must(0, pack.WriteZip(&zip, apptest.Must(pack.Export(source))(t)))(t)
		save(id+".zip", zip.Bytes())
	}
	admin := r.staff()
	r.play("nightlarder", "RunService/GetRun", "PlayCardRequest")
	r.play("lowtide", "SceneService/GetScene", "PickReplyRequest")
	r.play("hollowmere", "CharacterService/GetCharacter", "MoveHeroRequest")
	r.realm(admin)
	r.author(admin)

	// Reads come before the backup, since they commit what time has made due.
	for i, c := range r.reads {
		r.reads[i].Reply = c.send(t, r.app)
	}
	var archive bytes.Buffer
	apptest.Must(backup.Write(t.Context(), url, &archive, *release))(t)
	for _, c := range r.moves {
		c.send(t, r.app)
	}
	save(databaseFile, archive.Bytes())
	save(scriptFile, apptest.Must(json.Marshal(script{r.app.Clock.Now(), r.characters, append(r.reads, r.moves...)}))(t))
}

var drawing = regexp.MustCompile(`(?s)(<svg[^>]*>).*`)

// withoutArt keeps a pack small. Its pictures keep only their sizes, and its sounds their first moment.
func withoutArt(t *testing.T, files fs.FS) fs.FS {
	small := fstest.MapFS{}
	apptest.Must(0, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		switch path.Ext(name) {
		case ".svg":
			data = drawing.ReplaceAll(data, []byte("$1</svg>"))
		case ".wav":
			data = data[:min(len(data), 256)]
		}
		small[name] = &fstest.MapFile{Data: data}
		return err
	}))(t)
	return small
}

// staff returns an admin's API key.
func (r *recorder) staff() string {
	session := r.app.Admin(r.t).Token
	r.read(session, "AdminService/ListStaff", `{}`)
	r.read(session, "AdminService/ListApiKeys", `{}`)
	r.read(session, "AdminService/ListAuditEntries", `{}`)
	r.later("", "AccountService/SignInStaff", `{"email": "staff-1@example.com", "password": %q}`, apptest.Password)
	r.do(session, "WebhookService/CreateWebhook", `{"settings": {"url": "https://hooks.invalid", "types": ["character.parcel_changed"]}}`)
	r.read(session, "WebhookService/ListWebhooks", `{}`)
	_, key, err := r.app.Store.CreateKey(r.t.Context(), store.Caller{}, "fixture", store.Powers{Role: pb.Role_ROLE_ADMIN})
	return apptest.Must(key, err)(r.t)
}

func (r *recorder) realm(admin string) {
	fighter, traveller := r.app.Hero(r.t).Walk("harvest-lane"), r.app.Hero(r.t)
	fighter.Engage("stray-rat")
	const round = `{"characterId": %q, "round": %d, "defend": {}, "requestId": "round-%[2]d"}`
	r.do(fighter.Token, "CombatService/PlayRound", round, fighter.ID, 1)
	r.read(fighter.Token, "CombatService/PlayRound", round, fighter.ID, 1) // A retry.
	r.later(fighter.Token, "CombatService/PlayRound", round, fighter.ID, 2)
	r.do(traveller.Token, "TravelService/StartTravel", `{"characterId": %q, "routeId": "harvest-lane"}`, traveller.ID)
	for i, hero := range []*apptest.Hero{fighter, traveller} {
		r.characters = append(r.characters, hero.ID)
		r.do(admin, "GrantService/CreateGrant", `{"orderId": "order-%d", "characterId": %q, "bundle": {"coin": 9}}`, i, hero.ID)
		r.read(admin, "GrantService/GetGrant", `{"orderId": "order-%d"}`, i)
		for _, procedure := range []string{"CharacterService/GetCharacter", "CharacterService/GetInventory", "CharacterService/ListEvents", "InboxService/GetInbox"} {
			r.read(hero.Token, procedure, `{"characterId": %q}`, hero.ID)
		}
	}
	const email = `{"email": "wren@example.com", "password": %q}`
	r.do(fighter.Token, "AccountService/LinkEmail", email, apptest.Password)
	r.later("", "AccountService/SignInEmail", email, apptest.Password)
	const shelf = `"shelf": {"characterId": %q, "writer": "STORAGE_WRITER_OWNER"}`
	r.do(fighter.Token, "StorageService/WriteStorage", `{"writes": [{`+shelf+`, "key": "volume", "value": "7"}]}`, fighter.ID)
	r.read(fighter.Token, "StorageService/ListStorageEntries", `{`+shelf+`}`, fighter.ID)
	cursor := r.do(admin, "FeedService/ReadFeed", `{"packId": "emberfall", "pageSize": 3}`)["cursor"]
	r.read(admin, "FeedService/ReadFeed", `{"packId": "emberfall", "cursor": %q}`, cursor)
}

// author leaves a second release, which the fight has not moved to, and a draft of a third.
func (r *recorder) author(admin string) {
	const rat = `{"packId": "emberfall", "collection": "realm/monsters", "key": "ash-rat"%s}`
	rename := func(from, to string) {
		document, _ := r.do(admin, "AuthoringService/GetDocument", rat, "")["document"].(map[string]any)
		text := apptest.Must(json.Marshal(strings.Replace(fmt.Sprint(document["json"]), from, to, 1)))(r.t)
		r.do(admin, "AuthoringService/UpdateDocument", rat, fmt.Sprintf(`, "json": %s, "etag": %q`, text, document["etag"]))
	}
	const publish = `{"packId": "emberfall", "overrideGoals": true}`
	rename("Ash Rat", "Soot Rat")
	r.do(admin, "AuthoringService/PublishDraft", publish)
	rename("Soot Rat", "Cinder Rat")
	r.read(admin, "AuthoringService/GetDocument", rat, "")
	r.read(admin, "AuthoringService/ListReleases", `{"packId": "emberfall"}`)
	r.later(admin, "AuthoringService/PublishDraft", publish)
	r.later(admin, "AuthoringService/RollBackRelease", `{"packId": "emberfall", "number": 1}`)
}

// play makes legal moves at random with a new character, and stops where one kind of move is next.
func (r *recorder) play(packID, view string, next protoreflect.Name) {
	t, player, rng := r.t, r.app.Player(r.t), rand.New(rand.NewPCG(1, 2))
	id := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: packID, Name: "Wren"}))(t).GetCharacter().GetId()
	r.characters = append(r.characters, id)
	r.read(player.Token, view, `{"characterId": %q}`, id)
	who := store.Caller{Session: apptest.Must(r.app.Store.Authenticate(t.Context(), player.Token))(t)}
	for moves := range 1000 {
		r.app.Clock.Advance(time.Second)
		legal := apptest.Must(r.app.Store.See(t.Context(), who, id))(t).Legal()
		if i := slices.IndexFunc(legal, func(a engine.Action) bool { return nameOf(a) == next }); i >= 0 && moves >= 4 {
			r.moves = append(r.moves, callFor(t, player.Token, id, legal[i]))
			return
		}
		legal = slices.DeleteFunc(legal, func(a engine.Action) bool { return strings.HasPrefix(string(nameOf(a)), "Abandon") })
		callFor(t, player.Token, id, legal[rng.IntN(len(legal))]).send(t, r.app)
	}
	t.Fatalf("%s never came to %s", packID, next)
}

func nameOf(m proto.Message) protoreflect.Name { return m.ProtoReflect().Descriptor().Name() }

// callFor relies on a request being in its service's file, and named after its RPC.
func callFor(t *testing.T, token, characterID string, action engine.Action) call {
	request := proto.Clone(action).ProtoReflect()
	request.Set(request.Descriptor().Fields().ByName("character_id"), protoreflect.ValueOfString(characterID))
	procedure := fmt.Sprint(request.Descriptor().ParentFile().Services().Get(0).Name(), "/", strings.TrimSuffix(string(nameOf(action)), "Request"))
	return call{Procedure: procedure, Token: token, Request: apptest.Must(protojson.Marshal(request.Interface()))(t)}
}
