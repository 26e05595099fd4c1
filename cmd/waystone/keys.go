package main

import (
	"context"
	"errors"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
)

type keysCommand struct {
	Database databaseFlags `embed:""`

	Create createKeyCommand `cmd:"" help:"Make an API key, and print it. It is never shown again."`
	List   listKeysCommand  `cmd:"" help:"List the API keys."`
	Revoke revokeKeyCommand `cmd:"" help:"End an API key at once."`
}

// keyView is a key as --json prints it.
type keyView struct {
	Key        string    `json:"key,omitempty"`
	ID         uuid.UUID `json:"id"`
	Name       string    `json:"name"`
	Scope      string    `json:"scope"`
	CreateTime time.Time `json:"createTime"`
}

func viewKey(key store.APIKey, secret string) keyView {
	return keyView{secret, key.ID, key.Name, strings.Join(key.Words(), ","), key.CreateTime.UTC()}
}

type createKeyCommand struct {
	Scope []string `required:"" enum:"viewer,editor,publisher,support,admin,grants,feed,identity,storage" placeholder:"SCOPE" help:"What it may do: any of grants, feed, identity and storage, and at most one role of viewer, editor, publisher, support and admin."`
	Name  string   `default:"unnamed" placeholder:"NAME" help:"What it is for, as releases and the audit log will show it (default: ${default})."`
	JSON  bool     `help:"Print one JSON object instead of text."`
}

func (c *createKeyCommand) powers() (p store.Powers, err error) {
	for _, word := range c.Scope {
		role := pb.Role(pb.Role_value["ROLE_"+strings.ToUpper(word)])
		switch {
		case role == pb.Role_ROLE_UNSPECIFIED:
			p.Scopes = append(p.Scopes, pb.Scope(pb.Scope_value["SCOPE_"+strings.ToUpper(word)]))
		case p.Role != pb.Role_ROLE_UNSPECIFIED && p.Role != role:
			return p, errors.New("--scope may name only one staff role")
		default:
			p.Role = role
		}
	}
	return p, nil
}

func (c *createKeyCommand) Run(ctx context.Context, keys *keysCommand, term terminal) error {
	powers, err := c.powers()
	if err != nil {
		return err
	}
	keys.Database.warnIfNew(term)
	return keys.Database.visit(ctx, func(s *store.Store) error {
		key, secret, err := s.CreateKey(ctx, store.Caller{}, c.Name, powers)
		switch {
		case err != nil:
			return err
		case c.JSON:
			return printJSON(term.out, viewKey(key, secret))
		}
		printf(term.out, "%s\n", secret)
		printf(term.err, "Keep this %s key now: it is not shown again. Send it as \"Authorization: Bearer KEY\".\n", strings.Join(key.Words(), ", "))
		return nil
	})
}

type listKeysCommand struct {
	JSON bool `help:"Print one JSON object instead of text."`
}

func (c *listKeysCommand) Run(ctx context.Context, keys *keysCommand, term terminal) error {
	if err := keys.Database.exists(); err != nil {
		return err
	}
	return keys.Database.visit(ctx, func(s *store.Store) error {
		all, err := s.Keys(ctx)
		if err != nil {
			return err
		}
		views := make([]keyView, len(all))
		for i, key := range all {
			views[i] = viewKey(key, "")
		}
		if c.JSON {
			return printJSON(term.out, map[string]any{"keys": views})
		}
		table := tabwriter.NewWriter(term.out, 0, 0, 2, ' ', 0)
		printf(table, "ID\tSCOPE\tCREATED\tNAME\n")
		for _, v := range views {
			printf(table, "%s\t%s\t%s\t%s\n", v.ID, v.Scope, v.CreateTime.Format(time.DateOnly), v.Name)
		}
		return table.Flush()
	})
}

type revokeKeyCommand struct {
	ID uuid.UUID `arg:"" help:"The key's id, from 'waystone keys list'."`
}

func (c *revokeKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	if err := keys.Database.exists(); err != nil {
		return err
	}
	return keys.Database.visit(ctx, func(s *store.Store) error { return s.RevokeKey(ctx, c.ID) })
}
