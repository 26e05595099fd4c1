package account

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/view"
)

const (
	mailWorkers = 4
	mailQueue   = 1024
	// A mail that fails is tried again after a second, and then after two more.
	mailAttempts = 3

	resetSubject = "Choose a new password"
	resetText    = `Someone asked to reset the password of your game account at %s.

To choose a new one, open this link. It works once, for an hour.

%s

If that was not you, do nothing. Your password stays as it is.
`
)

func (s *service) ChangePassword(ctx context.Context, req *pb.ChangePasswordRequest) (*pb.ChangePasswordResponse, error) {
	return &pb.ChangePasswordResponse{}, s.store.ChangePassword(ctx, gate.Caller(ctx), req.GetCurrentPassword(), req.GetNewPassword())
}

// RequestPasswordReset does not even look the email up, so that neither its answer nor its speed tells who plays.
func (s *service) RequestPasswordReset(_ context.Context, req *pb.RequestPasswordResetRequest) (*pb.RequestPasswordResetResponse, error) {
	if s.Mail == nil {
		return nil, fault.New(pb.Reason_REASON_NO_MAIL, "this server sends no mail; ask the game's support for a link")
	}
	select {
	case s.forgetful <- req.GetEmail():
		return &pb.RequestPasswordResetResponse{}, nil
	default:
		return nil, rate.Refusal("mails waiting to be sent", time.Minute)
	}
}

func (s *service) mailResets(ctx context.Context) {
	for {
		select {
		case email := <-s.forgetful:
			if err := s.mailReset(ctx, email); err != nil && ctx.Err() == nil {
				s.Log.Error("cannot mail a password reset", "error", err)
			}
		case <-ctx.Done():
			return
		}
	}
}

func (s *service) mailReset(ctx context.Context, email string) error {
	reset, err := s.store.ResetToMail(ctx, email)
	if err != nil || reset == nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		if err = s.Mail.Send(ctx, reset.Email, resetSubject, fmt.Sprintf(resetText, s.PublicURL, view.ResetURL(s.PublicURL, reset))); err == nil {
			return nil
		}
		if attempt == mailAttempts {
			return fmt.Errorf("account %s: %w", reset.Account, err)
		}
		select {
		case <-time.After(time.Duration(attempt) * time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *service) CreatePasswordReset(ctx context.Context, req *pb.CreatePasswordResetRequest) (*pb.CreatePasswordResetResponse, error) {
	id, _ := uuid.Parse(req.GetAccountId()) // It is empty if the email is given.
	reset, err := s.store.IssueReset(ctx, gate.Caller(ctx), id, req.GetEmail())
	if err != nil {
		return nil, err
	}
	return &pb.CreatePasswordResetResponse{Url: view.ResetURL(s.PublicURL, reset), Code: reset.Code, ExpireTime: timestamppb.New(reset.ExpireTime)}, nil
}

func (s *service) ResetPassword(ctx context.Context, req *pb.ResetPasswordRequest) (*pb.ResetPasswordResponse, error) {
	token, session, err := s.store.ResetPassword(ctx, gate.Caller(ctx), req.GetCode(), req.GetNewPassword())
	return &pb.ResetPasswordResponse{Token: token, Session: s.view(session)}, err
}
