package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"github.com/waystone-games/waystone/internal/backup"
)

// standardStream stands for standard input or output, in place of a file.
const standardStream = "-"

type backupCommand struct {
	File     string        `arg:"" help:"The file to write, or - for standard output. One that exists is replaced once the backup is whole."`
	Database databaseFlags `embed:""`
	JSON     bool          `help:"Print one JSON object instead of text."`
}

func (c *backupCommand) Validate(line *kong.Context) error {
	if c.JSON && c.File == standardStream {
		return errors.New("--json and the backup cannot share standard output")
	}
	return c.Database.oneDatabase(line)
}

func (c *backupCommand) Run(ctx context.Context, term terminal) error {
	if err := c.Database.exists(); err != nil {
		return err
	}
	var summary backup.Summary
	write := func(w io.Writer) error {
		return c.Database.reach(ctx, func(url string) (err error) {
			summary, err = backup.Write(ctx, url, w, version())
			return err
		})
	}
	var err error
	if c.File == standardStream {
		err = write(term.out)
	} else {
		err = writeWhole(c.File, write)
	}
	if err != nil {
		return err
	}
	return reportBackup(term, c.JSON, "Backed up", summary)
}

// writeWhole gives a file its name only once it is complete and on disk. Only its owner may read it.
func writeWhole(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: name one, or give - for standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(file.Name()) }() // It is gone if all went well.
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

type restoreCommand struct {
	File     string        `arg:"" help:"The backup, or - for standard input."`
	Check    bool          `help:"Only confirm that the backup is whole, and touch no database."`
	Database databaseFlags `embed:""`
	JSON     bool          `help:"Print one JSON object instead of text."`
}

func (c *restoreCommand) Validate(line *kong.Context) error { return c.Database.oneDatabase(line) }

func (c *restoreCommand) Run(ctx context.Context, term terminal) (err error) {
	file := os.Stdin
	if c.File != standardStream {
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // It was only read.
	}
	archive, err := backup.Open(file)
	if err != nil {
		return err
	}
	var summary backup.Summary
	done := "Restored"
	if c.Check {
		done = "The backup is whole:"
		summary, err = archive.Check()
	} else {
		err = c.Database.reach(ctx, func(url string) (err error) {
			summary, err = archive.Restore(ctx, url)
			return err
		})
	}
	switch {
	case errors.Is(err, backup.ErrNotEmpty):
		return fmt.Errorf("%w; give a new folder as --data, or a new database as --database-url", err)
	case err != nil:
		return err
	}
	return reportBackup(term, c.JSON, done, summary)
}

func reportBackup(term terminal, asJSON bool, done string, s backup.Summary) error {
	if asJSON {
		return printJSON(term.out, s)
	}
	printf(term.err, "%s %d rows in %d tables, as of %s UTC.\n", done, s.Rows, s.Tables, s.CreateTime.Format(time.DateTime))
	for _, table := range s.Skipped {
		printf(term.err, "The table %s is not Waystone's, and was left out. Create it before a restore to have it filled.\n", table)
	}
	return nil
}
