package store

import (
	"context"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/account"
	"github.com/waystone-games/waystone/ent/character"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const maxNameLength = 24

// CreateCharacter starts a character in a pack's live world.
func (tx *Tx) CreateCharacter(ctx context.Context, packID, name string) (*Turn, error) {
	name, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	world, err := liveWorld(ctx, tx.db, packID)
	if err != nil {
		return nil, err
	}
	if err := tx.checkRoom(ctx); err != nil {
		return nil, err
	}
	row, err := tx.db.Character.Create().
		SetAccountID(tx.who.account()).SetWorldID(world.ID).SetReleaseID(world.ReleaseID).SetEpoch(world.Epoch).
		SetName(name).SetNameKey(nameKey(name)).SetCreateTime(tx.store.now()).
		SetState([]byte{}).SetVersion(0).SetStamp(0).
		Save(ctx)
	if isDuplicate(err) {
		return nil, fault.New(pb.Reason_REASON_NAME_TAKEN, `someone in this world is already called "{name}"`, "name", name)
	}
	if err != nil {
		return nil, err
	}
	t, err := tx.store.begin(ctx, tx.db, tx.who, row)
	if err != nil {
		return nil, err
	}
	t.Adopt(t.Content)
	first, err := t.settled()
	if err != nil {
		return nil, err
	}
	return t, tx.write(ctx, first)
}

// checkRoom enforces the cap on characters, and locks the account so that it stays enforced.
func (tx *Tx) checkRoom(ctx context.Context) error {
	if _, err := tx.db.Account.Query().Where(account.ID(tx.who.account())).ForUpdate().Only(ctx); err != nil {
		return missing(err, errNotSignedIn)
	}
	n, err := tx.db.Character.Query().Where(character.AccountID(tx.who.account())).Count(ctx)
	if limit := tx.store.options.MaxCharacters; err == nil && n >= limit {
		return fault.New(pb.Reason_REASON_TOO_MANY_CHARACTERS, "an account may have {limit} characters; delete one first", "limit", strconv.Itoa(limit))
	}
	return err
}

// cleanName returns a name as it is shown: composed, trimmed, and with single spaces.
func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	if nameKey(name) == "" || utf8.RuneCountInString(name) > maxNameLength {
		return "", fault.Invalid("name", "must have 1 to "+strconv.Itoa(maxNameLength)+" characters")
	}
	// Joiners are part of the spelling of Persian, of Indic scripts and of some emoji.
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.Is(unicode.Join_Control, r) }) {
		return "", fault.Invalid("name", "must not hold control or invisible characters")
	}
	return name, nil
}

// nameKey is the same for names that differ only in case, width or characters that do not show.
func nameKey(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Join_Control, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	return strings.TrimSpace(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible))))
}

// DeleteCharacter removes one of the caller's characters, with its journal.
func (tx *Tx) DeleteCharacter(ctx context.Context, characterID string) error {
	key, err := keyOf(tx.who, characterID)
	if err != nil {
		return err
	}
	return missing(tx.db.Character.DeleteOneID(key.id).Where(character.AccountID(key.account)).Exec(ctx), errNoCharacter)
}

// Characters returns the id, name and pack of the caller's characters that were made after the
// one given, oldest first.
func (s *Store) Characters(ctx context.Context, who Caller, after uuid.UUID, limit int) ([]*pb.Character, error) {
	rows, err := s.db.Character.Query().
		Where(character.AccountID(who.account()), character.IDGT(after)).
		Select(character.FieldName, character.FieldWorldID).WithWorld().
		Order(ent.Asc(character.FieldID)).Limit(limit).All(ctx)
	characters := make([]*pb.Character, len(rows))
	for i, row := range rows {
		characters[i] = &pb.Character{Id: row.ID.String(), Name: row.Name, PackId: row.Edges.World.PackID}
	}
	return characters, err
}
