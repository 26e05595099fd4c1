package store

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"entgo.io/ent/dialect/sql"
	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/account"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/identity"
	"github.com/waystone-games/waystone/ent/world"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// lockPlayer is [Tx.lockAccount] for staff, who must not reach a preview's.
func (tx *Tx) lockPlayer(ctx context.Context, id uuid.UUID) error {
	if err := tx.lockAccount(ctx, id); err != nil {
		return err
	}
	_, err := tx.db.Identity.Query().Where(identity.AccountID(id)).FirstID(ctx)
	return missing(err, errNoAccount)
}

// Player describes an account for staff.
func (s *Store) Player(ctx context.Context, id uuid.UUID) (*pb.Player, error) {
	found, err := s.players(ctx, []uuid.UUID{id})
	if err == nil && found[id] == nil {
		return nil, errNoAccount
	}
	return found[id], err
}

// players leaves out a preview's account, which has no identity.
func (s *Store) players(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]*pb.Player, error) {
	identities, err := s.db.Identity.Query().Where(identity.AccountIDIn(ids...)).WithAccount().Order(ent.Asc(identity.FieldID)).All(ctx)
	if err != nil {
		return nil, err
	}
	found := map[uuid.UUID]*pb.Player{}
	for _, row := range identities {
		owner := row.Edges.Account
		if owner == nil {
			continue // It was deleted just now.
		} else if found[owner.ID] == nil {
			found[owner.ID] = &pb.Player{Account: &pb.Account{Id: owner.ID.String(), CreateTime: timestamppb.New(owner.CreateTime)}, Ban: banOf(owner).view(s.Now())}
		}
		view := found[owner.ID].GetAccount()
		view.Identities = append(view.Identities, identityView(row))
	}
	characters, err := s.db.Character.Query().Where(character.AccountIDIn(ids...)).
		Select(character.FieldAccountID, character.FieldWorldID, character.FieldName, character.FieldCreateTime, character.FieldVersion).
		WithWorld(func(q *ent.WorldQuery) { q.Select(world.FieldPackID) }).Order(ent.Asc(character.FieldID)).All(ctx)
	for _, row := range characters {
		if p := found[row.AccountID]; p != nil {
			p.Characters = append(p.Characters, &pb.PlayerCharacter{
				Id: row.ID.String(), Name: row.Name, PackId: row.Edges.World.PackID, CreateTime: timestamppb.New(row.CreateTime), Version: row.Version,
			})
		}
	}
	return found, err
}

// A SearchCursor is the place after a match. Key is empty until the matches by name begin.
type SearchCursor struct {
	Key string
	ID  uuid.UUID
}

// A Match is a player who was found, and their place in the list.
type Match struct {
	*pb.PlayerMatch
	Cursor  SearchCursor
	account uuid.UUID
}

func matchOf(accountID uuid.UUID, characterID string, at SearchCursor) Match {
	return Match{&pb.PlayerMatch{CharacterId: characterID}, at, accountID}
}

// SearchPlayers finds those with an id or an email, and then the characters whose names begin with the text.
func (s *Store) SearchPlayers(ctx context.Context, text string, after SearchCursor, limit int) (matches []Match, err error) {
	if text = strings.TrimSpace(text); after.Key == "" {
		if matches, err = s.matchIDs(ctx, text, after.ID, limit); err != nil {
			return nil, err
		}
	}
	named, err := s.matchNames(ctx, nameKey(strings.Join(strings.Fields(text), " ")), after, limit)
	if err != nil {
		return nil, err
	}
	matches = append(matches, named...)
	players, err := s.players(ctx, column(matches, func(m Match) uuid.UUID { return m.account }))
	for _, m := range matches {
		m.Player = players[m.account]
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Player == nil }), err
}

// matchIDs is in the order of the accounts.
func (s *Store) matchIDs(ctx context.Context, text string, after uuid.UUID, limit int) ([]Match, error) {
	// A device's subject is the hash of a secret, and is not for staff to search by.
	rows, err := s.db.Identity.Query().Where(identity.SubjectIn(text, strings.ToLower(text)), identity.Or(
		identity.Kind(int32(pb.IdentityKind_IDENTITY_KIND_EMAIL)),
		identity.And(identity.Subject(text), identity.KindNEQ(int32(pb.IdentityKind_IDENTITY_KIND_DEVICE))),
	)).Select(identity.FieldAccountID).All(ctx)
	if err != nil {
		return nil, err
	}
	characters := map[uuid.UUID]string{}
	for _, row := range rows {
		characters[row.AccountID] = ""
	}
	if id, malformed := uuid.Parse(text); malformed == nil {
		row, err := s.db.Character.Query().Where(character.ID(id)).Select(character.FieldAccountID).Only(ctx)
		if err == nil {
			characters[row.AccountID] = id.String()
		} else if _, err = s.db.Account.Query().Where(account.ID(id)).OnlyID(ctx); err == nil {
			characters[id] = ""
		}
		if ent.MaskNotFound(err) != nil {
			return nil, err
		}
	}
	var matches []Match
	for accountID, characterID := range characters {
		if accountID.String() > after.String() {
			matches = append(matches, matchOf(accountID, characterID, SearchCursor{ID: accountID}))
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return slices.Compare(a.account[:], b.account[:]) })
	return matches[:min(len(matches), limit)], nil
}

// matchNames reads one stretch of an index, however many names begin so. A preview's character has no search key.
func (s *Store) matchNames(ctx context.Context, prefix string, after SearchCursor, limit int) ([]Match, error) {
	if prefix == "" {
		return nil, nil
	} else if after.Key < prefix {
		after = SearchCursor{Key: prefix}
	}
	rows, err := s.db.Character.Query().
		Where(character.SearchKeyLT(prefix+string(unicode.MaxRune)), func(q *sql.Selector) {
			q.Where(sql.CompositeGT([]string{character.FieldSearchKey, character.FieldID}, after.Key, after.ID))
		}).
		Select(character.FieldAccountID, character.FieldSearchKey).Order(ent.Asc(character.FieldSearchKey, character.FieldID)).Limit(limit).All(ctx)
	return column(rows, func(row *ent.Character) Match {
		return matchOf(row.AccountID, row.ID.String(), SearchCursor{row.SearchKey, row.ID})
	}), err
}
