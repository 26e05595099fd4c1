package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

const packID = "emberfall"

func (r *rig) packDir() string { return filepath.Join(r.dir, "pack") }

// writePack copies Emberfall without its waits. The fights are as they ship.
func writePack(dir string) error {
	if err := os.CopyFS(dir, content.Packs()[packID]); err != nil {
		return err
	}
	if err := editSettings(dir, `"huntCooldownSeconds": \d+`, `"huntCooldownSeconds": 0, "travelTimeMultiplier": 0`); err != nil {
		return err
	}
	return editSettings(dir, `"regenerationPerMinute": \d+`, `"regenerationPerMinute": 100000`)
}

func editSettings(dir, pattern, replacement string) error {
	path := filepath.Join(dir, "realm", "settings.json")
	settings, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(settings, []byte(replacement)), 0o600)
}

// midGame returns the hero of a bot that has won Emberfall, as they were when half its hunts were behind them.
func midGame(ctx context.Context, seed uint64) (*statev1.Character, error) {
	turn := &engine.Turn{State: new(statev1.Character), Now: time.Now().AddDate(0, -1, 0), Seed: seed}
	turn.Adopt(rules.Compile(pack.Decode(pack.Read(content.Packs()[packID]))))
	var hunting []*statev1.Character
	for bot := turn.Content.Games[0].NewBot(dice.New(seed, "bot")); ctx.Err() == nil; {
		action, wait := bot.Next(turn)
		if _, ok := action.(*pb.StartHuntRequest); ok {
			hunting = append(hunting, proto.CloneOf(turn.State))
		}
		switch turn.Events = nil; {
		case action != nil:
			if err := turn.Step(action); err != nil {
				return nil, err
			}
		case wait == 0:
			return hunting[len(hunting)/2], nil
		default:
			turn.Now = turn.Now.Add(wait)
			turn.Settle()
		}
	}
	return nil, ctx.Err()
}
