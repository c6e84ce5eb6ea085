// Package download finds, fetches, verifies and caches a ChromiumFish build
// and its time zone database. It keeps the cache layout of the ChromiumFish
// SDKs, so one copy serves them too. Everything here may run concurrently, in
// one process or in several.
package download

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const (
	// DefaultVersion is the build used when no other is asked for.
	DefaultVersion = "151.0.7922.170"
	// defaultMirror is the root of the project's own releases.
	defaultMirror = "https://github.com/arman-bd/chromiumfish/releases/download"
)

// ErrUnavailable marks a release that can't be reached or has no file for this
// platform, so that another browser may stand in. A file that exists but can't
// be verified never carries it.
var ErrUnavailable = errors.New("the ChromiumFish release is unavailable")

// Source says which build to use, where it comes from and where it is kept.
type Source struct {
	Mirror   string // release root; defaultMirror when empty
	CacheDir string // cache root; the result of [CacheDir] when empty
	Version  string // CHROMIUMFISH_VERSION, then DefaultVersion, when empty
	// Roots are the authorities that the mirror's certificate may come from. Nil stands for the system's.
	Roots *x509.CertPool
}

// Progress hears how many bytes have arrived, a few times a second, on the
// goroutine that called Install. The total is -1 when unknown. It may be nil.
type Progress func(done, total int64)

// CacheDir returns the cache root: CHROMIUMFISH_CACHE_DIR, or else a folder in
// the user's cache directory. It creates nothing.
func CacheDir() (string, error) {
	if dir := os.Getenv("CHROMIUMFISH_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w); set CHROMIUMFISH_CACHE_DIR", err)
	}
	return filepath.Join(dir, "chromiumfish"), nil
}

// Validate checks the version and the mirror URL, without using the network.
func (s Source) Validate() error {
	_, mirrorErr := s.mirror()
	return errors.Join(checkVersion("browser version", s.version(), DefaultVersion), mirrorErr)
}

func (s Source) version() string {
	return cmp.Or(s.Version, os.Getenv("CHROMIUMFISH_VERSION"), DefaultVersion)
}

func (s Source) mirror() (*url.URL, error) {
	// The messages leave the URL out because it may hold a password.
	u, err := url.Parse(cmp.Or(strings.TrimSpace(s.Mirror), defaultMirror))
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fmt.Errorf("the download mirror is not an http or https URL; write it like %s", defaultMirror)
	}
	if u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("the download mirror is a folder's URL; remove the part from ? or # on")
	}
	return u, nil
}

var (
	versionShape = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)
	tagShape     = regexp.MustCompile(`^[vV][0-9]`)
)

// checkVersion makes sure that a version is safe as a path and URL segment.
func checkVersion(what, version, example string) error {
	if !versionShape.MatchString(version) || version == "." || version == ".." {
		return fmt.Errorf("%s %q is not valid; use letters, digits, dots, dashes and underscores, like %s",
			what, version, example)
	}
	if tagShape.MatchString(version) {
		return fmt.Errorf("%s %q starts with a v; write %s", what, version, version[1:])
	}
	return nil
}

// limits bound every wait and every size.
type limits struct {
	reach    time.Duration // for a first answer from a mirror not yet heard from
	idle     time.Duration // between bytes, once the mirror has answered
	lock     time.Duration // for another process's download
	archive  int64
	unpacked int64
	entries  int
	zones    int64
}

var defaultLimits = limits{
	reach:    4 * time.Second,
	idle:     time.Minute,
	lock:     time.Hour,
	archive:  2 << 30,
	unpacked: 8 << 30,
	entries:  100_000,
	zones:    256 << 20,
}

// release is a Source with its defaults filled in, for one platform.
type release struct {
	mirror       *url.URL
	cache        string
	version      string
	goos, goarch string
	limits       limits
	roots        *x509.CertPool
}

func (s Source) resolve() (release, error) {
	r := release{version: s.version(), goos: runtime.GOOS, goarch: runtime.GOARCH, limits: defaultLimits}
	r.roots = s.Roots
	err := checkVersion("browser version", r.version, DefaultVersion)
	if err != nil {
		return r, err
	}
	r.mirror, err = s.mirror()
	if err != nil {
		return r, err
	}
	if s.CacheDir == "" {
		r.cache, err = CacheDir()
	} else {
		r.cache, err = filepath.Abs(s.CacheDir)
	}
	return r, err
}

// slug is the platform's name in asset and folder names.
func (r release) slug() (string, error) {
	system := map[string]string{"linux": "linux", "darwin": "mac", "windows": "win"}[r.goos]
	arch := map[string]string{"amd64": "x64", "arm64": "arm64"}[r.goarch]
	if system == "" || arch == "" {
		return "", fmt.Errorf("%w: there is no build for %s/%s", ErrUnavailable, r.goos, r.goarch)
	}
	return system + "-" + arch, nil
}
