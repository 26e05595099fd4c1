package main

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// release is set by the linker for an archive or an image.
var release string

// version falls back on that of the module, which go install records.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(release, info.Main.Version, "dev")
	}
	return cmp.Or(release, "dev")
}

type versionCommand struct {
	JSON bool `help:"Print one JSON object instead of text."`
}

func (c *versionCommand) Run(term terminal) error {
	if c.JSON {
		return printJSON(term.out, map[string]string{"version": version(), "go": runtime.Version(), "os": runtime.GOOS, "arch": runtime.GOARCH})
	}
	printf(term.out, "waystone %s\n", version())
	return nil
}
