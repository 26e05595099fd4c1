package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
	"github.com/waystone-games/waystone/services/internal/view"
)

const (
	// mailPatience is short, since the player's account is locked meanwhile.
	mailPatience = 10 * time.Second

	resetSubject = "Choose a new password"
	resetText    = `The support staff at %s have sent you a link to reset the password of your game account.

It works once, for a day. Do not share it with anyone, not even with them.

%s

If you did not ask for this, do nothing. Your password stays as it is.
`
)

// accountID takes a request that the gate has validated.
func accountID(req interface{ GetAccountId() string }) uuid.UUID {
	return uuid.MustParse(req.GetAccountId())
}

func (s service) SearchPlayers(ctx context.Context, req *pb.SearchPlayersRequest) (*pb.SearchPlayersResponse, error) {
	matches, next, err := page.Of(req,
		func(after store.SearchCursor, limit int) ([]store.Match, error) {
			return s.store.SearchPlayers(ctx, req.GetQuery(), after, limit)
		},
		func(m store.Match) store.SearchCursor { return m.Cursor })
	return &pb.SearchPlayersResponse{Matches: each(matches, func(m store.Match) *pb.PlayerMatch { return m.PlayerMatch }), NextPageToken: next}, err
}

func (s service) GetPlayer(ctx context.Context, req *pb.GetPlayerRequest) (_ *pb.GetPlayerResponse, err error) {
	var of store.Owned
	if req.GetCharacterId() == "" {
		of.Account = accountID(req)
	} else if of, err = s.store.Owner(ctx, req.GetCharacterId()); err != nil {
		return nil, err
	}
	player, err := s.store.Player(ctx, of.Account)
	if err != nil {
		return nil, err
	}
	remarks, next, err := page.Of(req,
		func(before uuid.UUID, limit int) ([]*pb.Remark, error) {
			return s.store.Remarks(ctx, of.Account, before, limit)
		},
		func(r *pb.Remark) uuid.UUID { return uuid.MustParse(r.GetId()) })
	return &pb.GetPlayerResponse{Player: player, Remarks: remarks, NextPageToken: next, CanMail: s.mail != nil}, err
}

func (s service) AdjustCharacter(ctx context.Context, req *pb.AdjustCharacterRequest) (*pb.AdjustCharacterResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.AdjustCharacterResponse, error) {
		return tx.AdjustCharacter(ctx, req)
	})
}

func (s service) RenameCharacter(ctx context.Context, req *pb.RenameCharacterRequest) (*pb.RenameCharacterResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RenameCharacterResponse, error) {
		return tx.RenameCharacter(ctx, req)
	})
}

func (s service) FreeCharacter(ctx context.Context, req *pb.FreeCharacterRequest) (*pb.FreeCharacterResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.FreeCharacterResponse, error) {
		return tx.FreeCharacter(ctx, req)
	})
}

func (s service) CreateNote(ctx context.Context, req *pb.CreateNoteRequest) (*pb.CreateNoteResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreateNoteResponse, error) {
		id, err := tx.CreateNote(ctx, accountID(req), req.GetText())
		return &pb.CreateNoteResponse{RemarkId: id.String()}, err
	})
}

// MailPasswordReset mails before it commits, so that a reset is on record only if its mail was taken, and a retry sends no second.
func (s service) MailPasswordReset(ctx context.Context, req *pb.MailPasswordResetRequest) (*pb.MailPasswordResetResponse, error) {
	if s.mail == nil {
		return nil, fault.New(pb.Reason_REASON_NO_MAIL, "this server sends no mail; get a link to hand over from AccountService.CreatePasswordReset")
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.MailPasswordResetResponse, error) {
		reset, err := tx.ResetToMailFor(ctx, accountID(req))
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, mailPatience)
		defer cancel()
		if err := s.mail.Send(ctx, reset.Email, resetSubject, fmt.Sprintf(resetText, s.publicURL, view.ResetURL(s.publicURL, reset))); err != nil {
			return nil, fmt.Errorf("%w: %w", fault.New(pb.Reason_REASON_UNAVAILABLE, "the mail server did not take the message; try again"), err)
		}
		return &pb.MailPasswordResetResponse{ExpireTime: timestamppb.New(reset.ExpireTime)}, nil
	})
}

func (s service) BanPlayer(ctx context.Context, req *pb.BanPlayerRequest) (*pb.BanPlayerResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.BanPlayerResponse, error) {
		end, err := tx.Ban(ctx, accountID(req), req.GetDuration().AsDuration(), req.GetReason(), req.GetMessage())
		return &pb.BanPlayerResponse{EndTime: timestamppb.New(end)}, err
	})
}

func (s service) LiftBan(ctx context.Context, req *pb.LiftBanRequest) (*pb.LiftBanResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.LiftBanResponse, error) {
		return new(pb.LiftBanResponse), tx.LiftBan(ctx, accountID(req), req.GetReason())
	})
}
