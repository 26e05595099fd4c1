package main

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"buf.build/go/protovalidate"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
)

type recoverAdminCommand struct {
	Email     string        `arg:"" help:"Who is to be an admin. If they are on the staff already, the link replaces their password."`
	PublicURL string        `default:"http://127.0.0.1:7420" placeholder:"URL" help:"Where the server is reached. The link begins with it (default: ${default})."`
	Database  databaseFlags `embed:""`
	JSON      bool          `help:"Print one JSON object instead of text."`
}

// recoveryView is the link as --json prints it.
type recoveryView struct {
	Link       string    `json:"link"`
	Code       string    `json:"code"`
	Email      string    `json:"email"`
	ExpireTime time.Time `json:"expireTime"`
}

func (c *recoverAdminCommand) Run(ctx context.Context, term terminal) error {
	if protovalidate.Validate(&pb.CreateInvitationRequest{Email: c.Email, Role: pb.Role_ROLE_ADMIN}) != nil {
		return errors.New("give an email address, such as ada@example.com")
	}
	c.Database.warnIfNew(term)
	return c.Database.visit(ctx, func(s *store.Store) error {
		made, err := s.RecoverAdmin(ctx, c.Email)
		if err != nil {
			return err
		}
		link := strings.TrimRight(c.PublicURL, "/") + "/console/setup?" + url.Values{"code": {made.Code}, "email": {made.Email}}.Encode()
		if c.JSON {
			return printJSON(term.out, recoveryView{link, made.Code, made.Email, made.ExpireTime.UTC()})
		}
		printf(term.out, "%s\n", link)
		printf(term.err, "Open this link while the server is running, to choose a password for %s and sign in as an admin. It works once, for a day.\n", made.Email)
		return nil
	})
}
