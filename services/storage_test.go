package services_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

const byOwner, byService = pb.StorageWriter_STORAGE_WRITER_OWNER, pb.StorageWriter_STORAGE_WRITER_SERVICE

var ownShelf = &pb.Shelf{Writer: byOwner}

func accountShelf(id string, writer pb.StorageWriter) *pb.Shelf {
	return &pb.Shelf{Holder: &pb.Shelf_AccountId{AccountId: id}, Writer: writer}
}

func characterShelf(id string, writer pb.StorageWriter) *pb.Shelf {
	return &pb.Shelf{Holder: &pb.Shelf_CharacterId{CharacterId: id}, Writer: writer}
}

func put(on *pb.Shelf, key, value string) *pb.StorageWrite {
	return &pb.StorageWrite{Shelf: on, Key: key, Change: &pb.StorageWrite_Value{Value: value}}
}

func drop(on *pb.Shelf, key string) *pb.StorageWrite {
	return &pb.StorageWrite{Shelf: on, Key: key, Change: &pb.StorageWrite_Delete{Delete: true}}
}

func ifVersion(version int64, w *pb.StorageWrite) *pb.StorageWrite {
	w.IfVersion = &version
	return w
}

func writeStorage(t *testing.T, by *apptest.Client, writes ...*pb.StorageWrite) (version int64, err error) {
	reply, err := by.Storage.WriteStorage(t.Context(), &pb.WriteStorageRequest{Writes: writes})
	return reply.GetVersion(), err
}

func readStorage(t *testing.T, by *apptest.Client, on *pb.Shelf, key string) (*pb.StorageEntry, error) {
	reply, err := by.Storage.GetStorageEntry(t.Context(), &pb.GetStorageEntryRequest{Shelf: on, Key: key})
	return reply.GetEntry(), err
}

func TestAnOwnerCannotForgeOrCrowdOutAServicesEntry(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, stranger, shop := app.Hero(t), app.Hero(t), app.Key(t, pb.Scope_SCOPE_STORAGE)
	account := apptest.Must(sessionOf(t, hero.Client))(t).GetAccountId()
	for id, shelf := range map[string]func(string, pb.StorageWriter) *pb.Shelf{account: accountShelf, hero.ID: characterShelf} {
		own, theirs := shelf(id, byOwner), shelf(id, byService)
		apptest.Must(writeStorage(t, hero.Client, ifVersion(0, put(own, "vip", "forged"))))(t)
		for i := range 15 {
			apptest.Must(writeStorage(t, hero.Client, put(own, fmt.Sprint("filler/", i), strings.Repeat("x", 64<<10))))(t)
		}
		apptest.Refused(writeStorage(t, hero.Client, put(own, "more", strings.Repeat("x", 64<<10))))(t, "SHELF_FULL")
		apptest.Refused(writeStorage(t, hero.Client, put(theirs, "vip", "forged")))(t, "NOT_ALLOWED")
		apptest.Refused(readStorage(t, shop, theirs, "vip"))(t, "STORAGE_ENTRY_NOT_FOUND")

		apptest.Must(writeStorage(t, shop, ifVersion(0, put(theirs, "vip", "paid\x00é")), put(theirs, "more", strings.Repeat("x", 64<<10)), put(own, "vip", "")))(t)
		apptest.Refused(writeStorage(t, hero.Client, drop(theirs, "vip")))(t, "NOT_ALLOWED")
		if got := apptest.Must(readStorage(t, hero.Client, theirs, "vip"))(t); got.GetValue() != "paid\x00é" {
			t.Errorf("the owner reads %v", got)
		}
		hidden := map[string]string{account: "ACCOUNT_NOT_FOUND", hero.ID: "CHARACTER_NOT_FOUND"}[id]
		apptest.Refused(readStorage(t, stranger.Client, own, "vip"))(t, hidden)
		apptest.Refused(stranger.Storage.ListStorageEntries(t.Context(), &pb.ListStorageEntriesRequest{Shelf: own}))(t, hidden)
		apptest.Refused(writeStorage(t, stranger.Client, put(ownShelf, "a", "b"), drop(own, "vip")))(t, hidden)
		apptest.Refused(readStorage(t, shop, shelf("0195f3a0-0000-7000-8000-000000000000", byOwner), "vip"))(t, hidden)
	}
	apptest.Refused(writeStorage(t, shop, put(ownShelf, "a", "b")))(t, "INVALID_REQUEST")
	apptest.Refused(writeStorage(t, shop, put(characterShelf(hero.ID, byService), "a", "b"), put(characterShelf(stranger.ID, byService), "a", "b")))(t, "INVALID_REQUEST")
}

func TestAWriteIsWholeCheckedAndMadeOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	player := app.Player(t)
	first := &pb.WriteStorageRequest{Writes: []*pb.StorageWrite{ifVersion(0, put(ownShelf, "count", "0"))}, RequestId: "first"}
	made := apptest.Must(player.Storage.WriteStorage(t.Context(), first))(t).GetVersion()
	apptest.Refused(writeStorage(t, player, put(ownShelf, "half", "done"), ifVersion(0, put(ownShelf, "count", "9"))))(t, "STALE_VERSION")
	apptest.Refused(readStorage(t, player, ownShelf, "half"))(t, "STORAGE_ENTRY_NOT_FOUND")
	apptest.Must(writeStorage(t, player, ifVersion(made, drop(ownShelf, "count"))))(t)
	apptest.Must(writeStorage(t, player, put(ownShelf, "count", "0")))(t)
	apptest.Refused(writeStorage(t, player, ifVersion(made, put(ownShelf, "count", "9"))))(t, "STALE_VERSION")
	for _, bad := range [][]*pb.StorageWrite{
		nil, {put(ownShelf, "a b", "")}, {put(&pb.Shelf{}, "a", "")}, {{Shelf: ownShelf, Key: "a"}},
		{put(ownShelf, "a", strings.Repeat("x", 64<<10+1))}, {put(ownShelf, "a", ""), drop(ownShelf, "a")},
	} {
		apptest.Refused(writeStorage(t, player, bad...))(t, "INVALID_REQUEST")
	}

	clients := []*apptest.Client{player, apptest.Dial(app.Replica(t).URL, player.Token)}
	_, errs := together(8, func(i int) (int64, error) {
		for {
			read, err := readStorage(t, clients[i%2], ownShelf, "count")
			if err == nil {
				count, _ := strconv.Atoi(read.GetValue())
				_, err = writeStorage(t, clients[i%2], ifVersion(read.GetVersion(), put(ownShelf, "count", strconv.Itoa(count+1))))
			}
			if apptest.Info(err).GetReason() != "STALE_VERSION" {
				return 0, err
			}
		}
	})
	again := apptest.Must(clients[1].Storage.WriteStorage(t.Context(), first))(t).GetVersion()
	if got := apptest.Must(readStorage(t, player, ownShelf, "count"))(t); got.GetValue() != "8" || again != made {
		t.Errorf("the count is %v after %v, and a retry got version %d for %d", got, reasons(errs), again, made)
	}
}

func TestAShelfIsBoundedAndListsInPages(t *testing.T) {
	t.Parallel()
	player := apptest.New(t).Player(t)
	var writes []*pb.StorageWrite
	var want []string
	for i := range 256 {
		key := fmt.Sprint([]string{"s_/", "sX/", "s_/A", "s_/a"}[i%4], i)
		if writes = append(writes, put(ownShelf, key, "")); i%4 != 1 {
			want = append(want, key)
		}
	}
	for some := range slices.Chunk(writes, 32) {
		apptest.Must(writeStorage(t, player, some...))(t)
	}
	apptest.Refused(writeStorage(t, player, put(ownShelf, "more", "")))(t, "SHELF_FULL")
	apptest.Must(writeStorage(t, player, put(ownShelf, "more", ""), drop(ownShelf, "sX/1")))(t)
	var got []string
	for req := (&pb.ListStorageEntriesRequest{Shelf: ownShelf, Prefix: "s_"}); len(got) == 0 || req.GetPageToken() != ""; {
		page := apptest.Must(player.Storage.ListStorageEntries(t.Context(), req))(t)
		for _, entry := range page.GetEntries() {
			got = append(got, entry.GetKey())
		}
		req.PageToken = page.GetNextPageToken()
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the keys are %q\nwant %q", got, want)
	}
}

func TestAPageMayEndOnAKeyThatLooksLikeAnEscape(t *testing.T) {
	t.Parallel()
	player, shelf := apptest.New(t).Player(t), &pb.Shelf{Writer: pb.StorageWriter_STORAGE_WRITER_OWNER}
	empty := new(pb.StorageWrite_Value)
	writes := []*pb.StorageWrite{{Shelf: shelf, Key: `a\u0000`, Change: empty}, {Shelf: shelf, Key: "b", Change: empty}}
	apptest.Must(player.Storage.WriteStorage(t.Context(), &pb.WriteStorageRequest{Writes: writes}))(t)
	list := &pb.ListStorageEntriesRequest{Shelf: shelf, PageSize: 1}
	list.PageToken = apptest.Must(player.Storage.ListStorageEntries(t.Context(), list))(t).GetNextPageToken()
	if got := apptest.Must(player.Storage.ListStorageEntries(t.Context(), list))(t).GetEntries(); len(got) != 1 || got[0].GetKey() != "b" {
		t.Errorf("the second page is %v", got)
	}
}
