package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/waystone-games/waystone/internal/npclines"
	"github.com/waystone-games/waystone/internal/npclines/claude"
)

// writerFlags has none for the key, which would show in a list of processes.
type writerFlags struct {
	Model   string `placeholder:"NAME" help:"The Anthropic model that writes NPCs' lines if ANTHROPIC_API_KEY is set (default: ${model})."`
	EnvFile string `placeholder:"FILE" help:"A file such as .env that sets ANTHROPIC_API_KEY, if the environment does not."`
}

// model returns nil if no key is set.
func (f writerFlags) model() (npclines.Model, error) {
	var file map[string]string
	if f.EnvFile != "" {
		raw, err := os.ReadFile(f.EnvFile)
		if err != nil {
			return nil, err
		}
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
		if file, err = godotenv.UnmarshalBytes(text); err != nil { // Its message would quote the key.
			return nil, fmt.Errorf("cannot read %s: each line must be NAME=value, with any quotes closed", f.EnvFile)
		}
	}
	setting := func(name string) string { return strings.TrimSpace(cmp.Or(os.Getenv(name), file[name])) }
	key := setting("ANTHROPIC_API_KEY")
	if key == "" {
		return nil, nil
	}
	return claude.New(claude.Options{Key: key, Model: f.Model, BaseURL: setting("ANTHROPIC_BASE_URL")}), nil
}
