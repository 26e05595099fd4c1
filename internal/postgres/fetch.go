package postgres

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	mavenCentral = "https://repo1.maven.org/maven2"
	maxDownload  = 256 << 20
	fetchTimeout = 15 * time.Minute
)

// builds maps a major version to a release of Zonky's embedded-postgres-binaries.
// Never remove one: a data folder made with it needs it again once the cache is cleared.
var builds = map[int]string{
	anyMajor: "18.3.0",

	18: "18.3.0",
	17: "17.5.0",
	16: "16.9.0",
	15: "15.13.0",
	14: "14.18.0",
}

// platform returns Zonky's name for this system.
func platform() string {
	name := runtime.GOOS + "-" + runtime.GOARCH
	if runtime.GOARCH == "arm64" {
		name += "v8"
	}
	if _, err := os.Stat("/etc/alpine-release"); err == nil {
		name += "-alpine"
	}
	return name
}

func buildPrefix() string { return "postgres-" + platform() + "-" }

// cachedBuilds lists the program folders of the builds fetched so far.
func cachedBuilds(cache string) []string {
	var dirs []string
	entries, _ := os.ReadDir(cache)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), buildPrefix()) {
			dirs = append(dirs, filepath.Join(cache, e.Name(), "bin"))
		}
	}
	return dirs
}

// fetch downloads a build into the cache, where it appears whole or not at all.
// The checksum comes from the same repository, so it shows damage but not a dishonest repository.
func (f finder) fetch(ctx context.Context, version string) (programs, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()

	artifact := "embedded-postgres-binaries-" + platform()
	url := fmt.Sprintf("%s/io/zonky/test/postgres/%s/%s/%[2]s-%[3]s.jar", f.mirror, artifact, version)
	build := filepath.Join(f.cache, buildPrefix()+version)
	f.logger.InfoContext(ctx, "downloading postgres", "from", url, "to", build)

	checksum, err := download(ctx, url+".sha256")
	if err != nil {
		return programs{}, err
	}
	jar, err := download(ctx, url)
	if err != nil {
		return programs{}, err
	}
	want, _, _ := strings.Cut(strings.TrimSpace(string(checksum)), " ")
	if !strings.EqualFold(want, fmt.Sprintf("%x", sha256.Sum256(jar))) {
		return programs{}, errors.New("it does not match its checksum")
	}
	if err := f.store(jar, build); err != nil {
		return programs{}, err
	}
	p, err := f.inspect(ctx, filepath.Join(build, "bin"))
	if err != nil {
		return programs{}, fmt.Errorf("the build in %s does not run: %w", build, err)
	}
	return p, nil
}

func (f finder) store(jar []byte, build string) error {
	if err := os.MkdirAll(f.cache, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(f.cache, "unpacking-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	if err := unpack(jar, staging); err != nil {
		return err
	}
	if err := os.Chmod(f.cache, 0o755); err != nil { // whatever the umask, for a borrowed user
		return err
	}
	// If the build is there, another process has just fetched it.
	if err := os.Rename(staging, build); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

func download(ctx context.Context, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d from %s", resp.StatusCode, url)
	}
	return io.ReadAll(io.LimitReader(resp.Body, maxDownload)) // anything longer fails its checksum
}
