package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

// The most that an entry's detail tells.
const (
	detailLines     = 20
	detailLineRunes = 240
)

// audit records a change by staff, or by the server if the caller is nobody.
func (tx *Tx) audit(ctx context.Context, action, subject string) error {
	return tx.auditPack(ctx, "", action, subject, "")
}

// auditPack is like audit for a change to a pack.
func (tx *Tx) auditPack(ctx context.Context, packID, action, subject, detail string) error {
	return tx.db.AuditEntry.Create().SetTime(tx.store.Now()).SetActor(tx.who.email()).
		SetAction(action).SetPackID(packID).SetSubject(subject).SetDetail(detail).Exec(ctx)
}

// describe says how two versions of a stored pack differ, a line for each value.
func describe(from, to *pack.Source) string {
	var lines []string
	differences := diff.Stored(from, to)
	for i, d := range differences {
		if len(lines) >= detailLines {
			lines = append(lines[:detailLines], fmt.Sprintf("and %d more", len(differences)-i))
			break
		}
		name := strings.TrimSpace(d.Collection + " " + d.Name)
		if len(d.Fields) == 0 {
			lines = append(lines, fmt.Sprintf("%.*s: %s", detailLineRunes, name, d.Kind))
		}
		for _, c := range d.Fields[:min(len(d.Fields), detailLines)] {
			lines = append(lines, fmt.Sprintf("%.*s", detailLineRunes, name+": "+c.String()))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\x00", "") // Postgres takes no NUL in text.
}
