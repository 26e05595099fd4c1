package backup

import (
	"io/fs"
	"testing"
)

// UseSchema stands in for a later build. Its test may not be parallel.
func UseSchema(t *testing.T, files fs.FS) {
	before := schema
	schema = files
	t.Cleanup(func() { schema = before })
}
