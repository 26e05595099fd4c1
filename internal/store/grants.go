package store

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/character"
	"github.com/waystone-games/waystone/ent/grant"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A Grant is a view, and its place in a list.
type Grant struct {
	*pb.Grant
	ID uuid.UUID
}

func errNoGrant(orderID string) error {
	return fault.New(pb.Reason_REASON_GRANT_NOT_FOUND, `nothing was granted under order "{order_id}"`, "order_id", orderID)
}

// Grant returns what became of an order.
func (s *Store) Grant(ctx context.Context, orderID string) (*pb.Grant, error) {
	return findGrant(ctx, s.db, orderID)
}

func findGrant(ctx context.Context, db *ent.Client, orderID string) (*pb.Grant, error) {
	found, err := readGrants(ctx, db.Grant.Query().Where(grant.OrderID(orderID)))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errNoGrant(orderID)
	}
	return found[0].Grant, nil
}

// Grants returns those before an id, newest first. Each zero id, that one or the owner's, sets no bound.
func (s *Store) Grants(ctx context.Context, of Owned, before uuid.UUID, limit int) ([]Grant, error) {
	query := s.db.Grant.Query().Order(ent.Desc(grant.FieldID)).Limit(limit)
	if of.ID != uuid.Nil {
		query.Where(grant.CharacterID(of.ID))
	}
	if of.Account != uuid.Nil {
		query.Where(grant.HasCharacterWith(character.AccountID(of.Account)))
	}
	if before != uuid.Nil {
		query.Where(grant.IDLT(before))
	}
	return readGrants(ctx, query)
}

// readGrants asks each character whether a grant waits, so that a claim has only the character to write.
func readGrants(ctx context.Context, query *ent.GrantQuery) ([]Grant, error) {
	rows, err := query.WithCharacter().All(ctx)
	if err != nil {
		return nil, err
	}
	states := map[uuid.UUID]*statev1.Character{}
	grants := make([]Grant, len(rows))
	for i, row := range rows {
		if holder := row.Edges.Character; holder != nil && states[holder.ID] == nil {
			if states[holder.ID], err = stateOf(holder); err != nil {
				return nil, err
			}
		}
		grants[i].ID = row.ID
		if grants[i].Grant, err = grantView(row, states[row.CharacterID]); err != nil {
			return nil, err
		}
	}
	return grants, nil
}

func grantView(row *ent.Grant, state *statev1.Character) (*pb.Grant, error) {
	view := &pb.Grant{OrderId: row.OrderID, PackId: row.PackID, Bundle: new(pb.Bundle), Granter: row.Granter, CreateTime: timestamppb.New(row.CreateTime)}
	if holder := row.Edges.Character; holder != nil {
		view.CharacterId, view.AccountId = holder.ID.String(), holder.AccountID.String()
	}
	switch {
	case row.ReverseTime != nil:
		view.State, view.ReverseTime = pb.GrantState_GRANT_STATE_REVERSED, timestamppb.New(*row.ReverseTime)
	case state == nil:
		view.State = pb.GrantState_GRANT_STATE_FORFEITED
	case engine.Waits(state, row.OrderID):
		view.State = pb.GrantState_GRANT_STATE_WAITING
	default:
		view.State = pb.GrantState_GRANT_STATE_DELIVERED
	}
	err := proto.Unmarshal(row.Bundle, view.GetBundle())
	if len(row.Shortfall) > 0 {
		view.Shortfall = new(pb.Bundle)
		err = errors.Join(err, proto.Unmarshal(row.Shortfall, view.GetShortfall()))
	}
	return view, err
}
