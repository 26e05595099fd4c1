package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
)

// GitHub's workflow commands escape more in a property than in the message.
var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// printAnnotations prints the commands that make GitHub Actions mark each fault in a pull request.
// A fault in a zip is marked on the zip.
func printAnnotations(w io.Writer, packPath string, diagnostics []pack.Diagnostic) {
	info, err := os.Stat(packPath)
	isFolder := err == nil && info.IsDir()
	packPath = fromWorkingDir(packPath)
	for _, d := range diagnostics {
		file, place, message := filepath.Join(packPath, d.File), fmt.Sprintf(",line=%d,col=%d", d.Line, d.Column), d.Message
		if !isFolder {
			file, place, message = packPath, "", fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, d.Message)
		}
		printf(w, "::%s file=%s%s,title=%s::%s\n", d.Severity, annotationProperty.Replace(harmless(filepath.ToSlash(file))), place,
			annotationProperty.Replace(d.Code), annotationMessage.Replace(harmless(message)+"\nhelp: "+harmless(d.Help)))
	}
}

// fromWorkingDir makes a path relative, if it can be.
func fromWorkingDir(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil {
			return relative
		}
	}
	return path
}
