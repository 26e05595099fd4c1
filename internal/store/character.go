package store

import (
	"context"
	"strconv"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// CreateCharacter starts a character in a pack's live world.
func (tx *Tx) CreateCharacter(ctx context.Context, packID, name string) (*Turn, error) {
	if tx.who.Previewing() {
		return nil, errOnlyPreview
	}
	world, err := liveWorld(ctx, tx.db, packID)
	if err != nil {
		return nil, err
	}
	if err := tx.store.admit(world, tx.who); err != nil {
		return nil, err
	}
	live, err := tx.store.release(ctx, tx.db, world.ReleaseID)
	if err != nil {
		return nil, err
	}
	name, key, err := nameFor(live.Content, name)
	if err != nil {
		return nil, err
	}
	if err := tx.checkRoom(ctx); err != nil {
		return nil, err
	}
	// Joining locks the world's log, which must not stay locked for long if this server falls silent.
	if err := tx.limit(ctx, patience{lock: patient.lock, idle: brisk.idle}); err != nil {
		return nil, err
	}
	row, err := tx.db.Character.Create().
		SetAccountID(tx.who.account()).SetWorldID(world.ID).SetReleaseID(world.ReleaseID).SetEpoch(world.Epoch).
		SetMods(string(live.modsFor(tx.who.account(), tx.store.Now()))).
		SetName(name).SetNameKey(key).SetSearchKey(nameKey(name)).SetCreateTime(tx.store.Now()).
		SetState([]byte{}).SetVersion(0).SetStamp(0).SetLevel(0).SetXp(0).SetRenown(0).
		Save(ctx)
	if hasCode(err, duplicate) {
		return nil, errNameTaken(name)
	}
	if err != nil {
		return nil, err
	}
	t, err := tx.store.begin(ctx, tx.db, tx.who, row)
	if err != nil {
		return nil, err
	}
	t.govern(tx.store.lastControls(world.ID))
	t.Adopt(t.Content)
	tx.mentioned = row.ID
	first, err := t.settled(nil)
	if err != nil {
		return nil, err
	}
	return t, tx.write(ctx, t, first, nil)
}

func errNameTaken(name string) error {
	return fault.New(pb.Reason_REASON_NAME_TAKEN, `someone in this world is already called "{name}"`, "name", name)
}

// checkRoom enforces the cap on characters, and locks the account so that it stays enforced.
func (tx *Tx) checkRoom(ctx context.Context) error {
	if err := tx.lockAccount(ctx, tx.who.account()); err != nil {
		return err
	}
	n, err := tx.db.Character.Query().Where(character.AccountID(tx.who.account())).Count(ctx)
	if limit := tx.store.options.MaxCharacters; err == nil && n >= limit {
		return fault.New(pb.Reason_REASON_TOO_MANY_CHARACTERS, "an account may have {limit} characters; delete one first", "limit", strconv.Itoa(limit))
	}
	return err
}

// DeleteCharacter removes one of the caller's characters with its journal, and takes its name out of what remains.
func (tx *Tx) DeleteCharacter(ctx context.Context, characterID string) error {
	if tx.who.Previewing() {
		return errOnlyPreview
	}
	if err := tx.lockAccount(ctx, tx.who.account()); err != nil {
		return err
	}
	row, err := keyOf(tx.who, characterID).query(tx.db).Only(ctx)
	if err != nil {
		return missing(err, errNoCharacter)
	}
	return tx.erase(ctx, row)
}

var errNobody = fault.New(pb.Reason_REASON_CHARACTER_NOT_FOUND, "there is no such character")

// Owner finds any character by its id, for staff.
func (s *Store) Owner(ctx context.Context, characterID string) (Owned, error) {
	id, _ := uuid.Parse(characterID) // What does not parse names no character.
	row, err := s.db.Character.Query().Where(character.ID(id)).Select(character.FieldAccountID).Only(ctx)
	if err != nil {
		return Owned{}, missing(err, errNobody)
	}
	return Owned{row.AccountID, id}, nil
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
	if who.Previewing() && len(characters) > 0 {
		playing, err := s.PreviewRelease(ctx, who)
		if err != nil {
			return nil, err
		}
		characters[0].PackId, characters[0].Preview = playing.PackID, true
	}
	return characters, err
}
