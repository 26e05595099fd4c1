package main

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

const charactersAtOnce = 500

type replayCommand struct {
	ID     string `arg:"" optional:"" name:"character-id" help:"The character's id."`
	PackID string `name:"pack-id" placeholder:"ID" help:"The pack, for --name or --all."`
	Name   string `placeholder:"NAME" help:"The character's name, in place of its id."`
	All    bool   `help:"Replay every character of the pack, and list only those that differ or have rows that were skipped."`
	JSON   bool   `help:"Print one JSON object instead of text."`

	Database databaseFlags `embed:""`
}

func (c *replayCommand) Validate() error {
	byID, byName := c.ID != "", c.Name != ""
	if (byID && !byName && !c.All && c.PackID == "") || (!byID && byName != c.All && c.PackID != "") {
		return nil
	}
	return errors.New("give a character's id, or --pack-id with either --name or --all")
}

func (c *replayCommand) Run(ctx context.Context, term terminal) error {
	if err := c.Database.exists(); err != nil {
		return err
	}
	report := replayReport{Matches: true, Journals: []journalReport{}}
	err := c.Database.visit(ctx, func(s *store.Store) error {
		if c.All {
			return c.replayAll(ctx, s, &report)
		}
		one, err := c.replay(ctx, s, c.ID)
		report.add(one, true)
		return err
	})
	switch {
	case err != nil:
		return err
	case c.JSON:
		err = printJSON(term.out, report)
	default:
		report.print(term.out)
	}
	if err == nil && !report.Matches {
		return exitFlawed
	}
	return err
}

func (c *replayCommand) replayAll(ctx context.Context, s *store.Store, report *replayReport) error {
	for after := uuid.Nil; ; {
		ids, err := s.CharacterIDs(ctx, c.PackID, after, charactersAtOnce)
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, after = range ids {
			switch one, err := c.replay(ctx, s, after.String()); {
			case fault.ReasonOf(err) == pb.Reason_REASON_CHARACTER_NOT_FOUND: // It was deleted just now.
			case err != nil:
				return err
			default:
				report.add(one, slices.ContainsFunc(one.Stretches, stretchReport.notable))
			}
		}
	}
}

// replay goes through a whole journal. With no id, it takes the character that the flags name.
func (c *replayCommand) replay(ctx context.Context, s *store.Store, id string) (journalReport, error) {
	journal, err := s.FindJournal(ctx, id, c.PackID, c.Name)
	if err != nil {
		return journalReport{}, err
	}
	verdict, err := s.VerifyJournal(ctx, journal.GetCharacterId(), 0)
	for err == nil && verdict.Earlier > 0 {
		var before store.Verdict
		before, err = s.VerifyJournal(ctx, journal.GetCharacterId(), verdict.Earlier)
		verdict = verdict.After(before)
	}
	return reportOn(journal, verdict), err
}
