package store

import (
	"context"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/rollout"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// An Edition is a release with some of its mods on, or none. It is what a character plays. It is
// shared, and must not be changed.
type Edition struct {
	Release *Release
	// Hash is the release's if no mod is on.
	Hash    string
	Pack    *contentv1.Pack
	Content *engine.Content

	mods modList
}

// A modList is the ids of some mods as a row holds them: in order, between commas.
type modList string

func listOf(ids []string) modList { return modList(strings.Join(ids, ",")) }

func (l modList) ids() []string {
	if l == "" {
		return nil
	}
	return strings.Split(string(l), ",")
}

type editionKey struct {
	release uuid.UUID
	mods    modList
}

func newRelease(info ReleaseInfo, source *pack.Source) *Release {
	decoded := pack.Decode(source)
	r := &Release{ReleaseInfo: info, Source: source, Pack: decoded, Content: rules.Compile(decoded), schedule: rollout.New(pack.Mods(source))}
	r.plain = &Edition{Release: r, Hash: r.Hash, Pack: r.Pack, Content: r.Content}
	r.editions = sync.OnceValue(func() map[string]modList {
		byHash := map[string]modList{r.Hash: ""}
		combinations, _ := r.schedule.Combinations(math.MaxInt) // Publishing has limited them.
		for _, ids := range combinations {
			byHash[pack.ModHash(source, r.Hash, ids)] = listOf(ids)
		}
		return byHash
	})
	return r
}

// modsFor returns the mods that an account has at a time.
func (r *Release) modsFor(account uuid.UUID, now time.Time) modList {
	if r.schedule.Empty() {
		return ""
	}
	return listOf(r.schedule.Active(account.String(), now))
}

// edition compiles each once, however many characters move to it as a window opens.
func (s *Store) edition(ctx context.Context, r *Release, mods modList) (*Edition, error) {
	if mods == "" {
		return r.plain, nil
	}
	return s.editions.Load(ctx, editionKey{r.ID, mods}, func() (*Edition, error) {
		decoded := pack.Decode(r.Source, mods.ids()...)
		return &Edition{r, pack.ModHash(r.Source, r.Hash, mods.ids()), decoded, rules.Compile(decoded), mods}, nil
	})
}

// common returns a release with the mods that everyone has at a time.
func (s *Store) common(ctx context.Context, r *Release, now time.Time) (*Edition, error) {
	return s.edition(ctx, r, listOf(r.schedule.Active(rollout.Everyone, now)))
}

// Edition returns the content that a view names by its hash or, if that is empty, the live release
// with the mods that everyone has now. A preview's token gets its draft instead.
func (s *Store) Edition(ctx context.Context, who Caller, packID, hash string) (*Edition, error) {
	if who.Previewing() {
		return s.previewEdition(ctx, who, packID, hash)
	}
	r, err := s.Release(ctx, packID, pack.WithoutMods(hash))
	if err != nil {
		return nil, err
	}
	if hash == "" {
		return s.common(ctx, r, s.Now())
	}
	mods, ok := r.editions()[hash]
	if !ok {
		return nil, errNoRelease(packID, hash)
	}
	return s.edition(ctx, r, mods)
}

// Modded returns a release with some mods on, if a player can have just those.
func (s *Store) Modded(ctx context.Context, r *Release, ids []string) (*Edition, error) {
	for _, mods := range r.editions() {
		if mods == listOf(ids) {
			return s.edition(ctx, r, mods)
		}
	}
	return nil, fault.Invalid("mod_ids", "no player of that release can have just these mods")
}
