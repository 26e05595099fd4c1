// Package npclines writes what NPCs say in passing, from their personalities. It is a step in
// authoring, and never runs during play. A language model writes if there is one, and templates
// write whatever it does not.
package npclines

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	fewestLines, mostLines = 6, 8
	longestLine            = 80
	// asks is how often a model is asked for one NPC, if its replies will not do.
	asks = 2
	// patience is for one NPC, with every ask and retry.
	patience = time.Minute
)

// A Model is a language model.
type Model interface {
	Name() string
	// Ask returns a whole reply. The text of an error is fit to show an author.
	Ask(ctx context.Context, prompt string) (string, error)
}

// A model's error may wrap one of these.
var (
	// ErrBadReply is worth asking again about.
	ErrBadReply = errors.New("the model's reply would not do")
	// ErrDenied means that no call will succeed.
	ErrDenied = errors.New("the service denied the request")
)

// Written is what one NPC was given.
type Written struct {
	NPC
	Lines []string
	// Model names the one that wrote them. If it is empty the templates did, and Fallback says why.
	Model, Fallback string
}

// Write gives each NPC its lines. The model may be nil. It fails only when the context ends.
func Write(ctx context.Context, model Model, npcs []NPC) ([]Written, error) {
	var stopped error
	if model == nil {
		stopped = errors.New("no API key is set")
	}
	all := make([]Written, len(npcs))
	for i, npc := range npcs {
		lines, err := []string(nil), stopped
		if stopped == nil {
			lines, err = ask(ctx, model, npc)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			all[i] = Written{NPC: npc, Lines: lines, Model: model.Name()}
			continue
		case errors.Is(err, ErrDenied):
			stopped = err
		}
		all[i] = Written{NPC: npc, Lines: fromTemplates(npc), Fallback: err.Error()}
	}
	return all, nil
}

func ask(ctx context.Context, model Model, npc NPC) (lines []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for range asks {
		var reply string
		if reply, err = model.Ask(ctx, prompt(npc, err)); err == nil {
			lines, err = parse(reply)
		}
		if !errors.Is(err, ErrBadReply) {
			break
		}
	}
	return lines, err
}

var fence = regexp.MustCompile("(?s)```[A-Za-z]*(.*)```")

func parse(reply string) (lines []string, err error) {
	if fenced := fence.FindStringSubmatch(reply); fenced != nil && !json.Valid([]byte(reply)) {
		reply = fenced[1]
	}
	if json.Unmarshal([]byte(reply), &lines) != nil {
		return nil, fmt.Errorf("%w: it is not a JSON array of strings", ErrBadReply)
	}
	if len(lines) < fewestLines || len(lines) > mostLines {
		return nil, fmt.Errorf("%w: it has %d lines, and not %d to %d", ErrBadReply, len(lines), fewestLines, mostLines)
	}
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
		if fault := faultOf(lines[i], lines[:i]); fault != "" {
			return nil, fmt.Errorf("%w: line %d %s", ErrBadReply, i+1, fault)
		}
	}
	return lines, nil
}

func faultOf(line string, earlier []string) string {
	switch {
	case line == "":
		return "is empty"
	case utf8.RuneCountInString(line) > longestLine:
		return fmt.Sprintf("is longer than %d characters", longestLine)
	case slices.ContainsFunc(earlier, func(other string) bool { return strings.EqualFold(other, line) }):
		return "repeats another"
	case strings.ContainsFunc(line, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }):
		return "has a control character"
	}
	return ""
}
