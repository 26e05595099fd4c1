package main

import (
	"os"
	"path/filepath"

	"github.com/waystone-games/waystone/internal/protos"
)

type protosCommand struct {
	Dir string `arg:"" help:"The folder to write into. An earlier export is overwritten, and other files are left alone."`
}

func (c *protosCommand) Run(term terminal) error {
	texts, err := protos.Export()
	if err != nil {
		return err
	}
	for name, text := range texts {
		path := filepath.Join(c.Dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	printf(term.out, `Wrote %d files into %s. To generate C# from them, in that folder:

  protoc --csharp_out=. waystone/v1/*.proto waystone/content/v1/*.proto buf/validate/*.proto google/rpc/*.proto
`, len(texts), c.Dir)
	return nil
}
