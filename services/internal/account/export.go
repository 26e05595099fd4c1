package account

import (
	"context"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

// A bookmark is how far an export has come. It is also the request for the next page of a part.
type bookmark struct {
	// Character is zero for the account's own parts.
	Character uuid.UUID
	Part      uint
	Token     string

	size int32
}

func (b bookmark) GetPageSize() int32   { return b.size }
func (b bookmark) GetPageToken() string { return b.Token }

func (b bookmark) characterID() string {
	if b.Character == uuid.Nil {
		return ""
	}
	return b.Character.String()
}

// A part returns a page of one kind of record, and the token of the next.
type part func(*service, context.Context, bookmark) ([]*pb.ExportRecord, string, error)

func (b bookmark) parts() []part {
	if b.Character == uuid.Nil {
		return accountParts
	}
	return characterParts
}

// ExportAccount gives a page from one part, and passes over the parts that have nothing.
func (s *service) ExportAccount(ctx context.Context, req *pb.ExportAccountRequest) (*pb.ExportAccountResponse, error) {
	at := &bookmark{size: req.GetPageSize()}
	if page.Read(req.GetPageToken(), at) != nil || at.Part >= uint(len(at.parts())) {
		return nil, page.ErrToken
	}
	reply := new(pb.ExportAccountResponse)
	for at != nil && len(reply.GetRecords()) == 0 {
		records, next, err := at.parts()[at.Part](s, ctx, *at)
		// A character that was deleted meanwhile has no more to give.
		if err != nil && fault.ReasonOf(err) != pb.Reason_REASON_CHARACTER_NOT_FOUND {
			return nil, err
		}
		for _, record := range records {
			record.CharacterId = at.characterID()
		}
		reply.Records = records
		if at, err = s.advance(ctx, *at, next); err != nil {
			return nil, err
		}
	}
	if at == nil {
		return reply, nil
	}
	var err error
	reply.NextPageToken, err = page.Token(at)
	return reply, err
}

// advance returns nil at the end.
func (s *service) advance(ctx context.Context, at bookmark, token string) (*bookmark, error) {
	if at.Token = token; token != "" {
		return &at, nil
	}
	if at.Part++; at.Part < uint(len(at.parts())) {
		return &at, nil
	}
	next, err := s.store.Characters(ctx, gate.Caller(ctx), at.Character, 1)
	if err != nil || len(next) == 0 {
		return nil, err
	}
	return &bookmark{Character: uuid.MustParse(next[0].GetId()), size: at.size}, nil
}

func (s *service) DeleteAccount(ctx context.Context, req *pb.DeleteAccountRequest) (*pb.DeleteAccountResponse, error) {
	if uuid.MustParse(req.GetAccountId()) != self(ctx) {
		return nil, fault.Invalid("account_id", "must be that of the account which is signed in")
	}
	return &pb.DeleteAccountResponse{}, s.store.DeleteAccount(ctx, gate.Caller(ctx), req.GetPassword())
}
