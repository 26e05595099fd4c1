package postgres

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

// maxLogSize is the size past which a start sets the log aside, in place of the last one set aside.
const maxLogSize = 8 << 20

// logFile is where the Postgres programs write their standard error.
type logFile struct {
	file  *os.File
	start int64 // where this start's lines begin
}

func openLog(path string) (*logFile, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(path, path+".old")
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	start, _ := file.Seek(0, io.SeekEnd)
	return &logFile{file, start}, nil
}

func (l *logFile) close() { _ = l.file.Close() }

// explain words the failure of a program by what it logged, or else by how it exited.
func (l *logFile) explain(what string, exit error) error {
	text, _ := io.ReadAll(io.NewSectionReader(l.file, l.start, maxLogSize))
	why := strings.ReplaceAll(decisiveLine(string(text)), inheritedCluster, "postgres")
	if why == "" && exit != nil {
		why = exit.Error()
	}
	return fmt.Errorf("%s: %s; see %s, fix that and start again", what, cmp.Or(why, "it exited"), l.file.Name())
}

// causes match a log line that says why a program gave up, the most telling first.
var causes = []*regexp.Regexp{
	// The fatal line that follows these says only that some file has errors.
	regexp.MustCompile(`LOG: +((?:syntax error in file|unrecognized configuration parameter|invalid value for parameter).*)`),
	regexp.MustCompile(`(?:FATAL|PANIC|error): +(.*)`),
	// A line with no timestamp comes from before Postgres set up its logging.
	regexp.MustCompile(`(?m)^([^\d\s].*)`),
}

func decisiveLine(log string) string {
	for _, cause := range causes {
		if m := cause.FindStringSubmatch(log); m != nil {
			return oneLine(m[1])
		}
	}
	return ""
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
