package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"
)

const (
	anyMajor    = 0 // wanted when there is no cluster yet
	oldestMajor = 13
)

// programs is one installation of the Postgres server.
type programs struct {
	dir   string
	major int
}

func (p programs) path(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(p.dir, name)
}

// finder chooses the programs that will run a cluster.
type finder struct {
	binDir string   // the user's choice, which rules out the rest
	places []string // folders that may hold programs, the preferred first
	mirror string   // the Maven repository to fetch a build from; empty forbids it
	cache  string   // where fetched builds are kept
	user   account
	logger *slog.Logger
}

func newFinder(o Options, user account) finder {
	f := finder{binDir: o.BinDir, cache: cacheDir(), user: user, logger: o.Logger}
	f.places = append(systemPlaces(), cachedBuilds(f.cache)...)
	if !o.NoFetch && !testing.Testing() && f.cache != "" {
		f.mirror = mavenCentral
	}
	return f
}

// find returns programs of the wanted major version, or for anyMajor the newest there are.
func (f finder) find(ctx context.Context, want int) (programs, error) {
	if f.binDir != "" {
		return f.chosen(ctx, want)
	}
	var newest programs
	for _, dir := range f.places {
		p, err := f.inspect(ctx, dir)
		if err != nil {
			continue
		}
		if p.major == want {
			return p, nil
		}
		if p.major > newest.major {
			newest = p
		}
	}
	if want == anyMajor && newest.major >= oldestMajor {
		return newest, nil
	}

	var problem, remedy string
	switch {
	case want != anyMajor:
		problem = fmt.Sprintf("the data folder was made by postgres %d, which is not installed", want)
		remedy = fmt.Sprintf("install it (%s) or pass --postgres-bin", installCommand(want))
	case newest.major != 0:
		problem = fmt.Sprintf("postgres %d is too old", newest.major)
		remedy = fmt.Sprintf("install %d or newer, or pass --database-url", oldestMajor)
	default:
		problem = "postgres is not installed"
		remedy = fmt.Sprintf("install it (%s) or pass --database-url", installCommand(want))
	}
	version, published := builds[want]
	if f.mirror == "" || !published {
		return programs{}, fmt.Errorf("%s; %s", problem, remedy)
	}
	p, err := f.fetch(ctx, version)
	if err != nil {
		return programs{}, fmt.Errorf("%s and downloading a build failed: %w; %s", problem, err, remedy)
	}
	return p, nil
}

func (f finder) chosen(ctx context.Context, want int) (programs, error) {
	p, err := f.inspect(ctx, f.binDir)
	switch {
	case errors.Is(err, fs.ErrPermission) && os.Geteuid() == 0:
		err = fmt.Errorf("postgres cannot run as root and other users cannot run the programs in %s; move them or run waystone as an ordinary user", f.binDir)
	case err != nil:
		err = fmt.Errorf("cannot run postgres from %s: %w; point --postgres-bin at the folder that holds initdb and postgres", f.binDir, err)
	case want != anyMajor && p.major != want:
		err = fmt.Errorf("the data folder was made by postgres %d but %s holds postgres %d; point --postgres-bin at version %[1]d", want, f.binDir, p.major)
	case p.major < oldestMajor:
		err = fmt.Errorf("postgres %d in %s is too old; point --postgres-bin at version %d or newer", p.major, f.binDir, oldestMajor)
	}
	return p, err
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// inspect asks the server in dir for its version. It asks as the account that
// will run it, so programs that only root can reach count as missing.
func (f finder) inspect(ctx context.Context, dir string) (programs, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return programs{}, err
	}
	server, err := filepath.EvalSymlinks(programs{dir: dir}.path("postgres")) // its siblings may have no links
	if err != nil {
		return programs{}, err
	}
	p := programs{dir: filepath.Dir(server)}
	if _, err := os.Stat(p.path("initdb")); err != nil {
		return programs{}, err
	}

	cmd := exec.CommandContext(ctx, p.path("postgres"), "--version")
	f.user.apply(cmd)
	out, err := cmd.Output()
	if err != nil {
		return programs{}, err
	}
	m := versionLine.FindSubmatch(out)
	if m == nil {
		return programs{}, errors.New("it does not report a version")
	}
	p.major, err = strconv.Atoi(string(m[1]))
	return p, err
}
