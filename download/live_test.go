//go:build live

package download

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// These tests need the internet, and the first fetches a few hundred MB.

func TestLiveReleaseInstallsAndRuns(t *testing.T) {
	path, err := Source{CacheDir: t.TempDir()}.Install(t.Context(), nil)
	expect.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, path, "--version").CombinedOutput()
	major, _, _ := strings.Cut(DefaultVersion, ".")
	if err != nil || !strings.Contains(string(out), " "+major+".") {
		t.Fatalf("%s --version = %q, %v; want version %s", path, out, err, major)
	}
	t.Logf("%s", out)
}

func TestLiveZoneDatabase(t *testing.T) {
	path, err := Source{CacheDir: t.TempDir()}.ZoneDatabase(t.Context())
	expect.NoError(t, err)
	if data := expect.Read(t, path); !strings.HasPrefix(data, "IP2TZ\x01") {
		t.Fatalf("%s starts with %.6q", path, data)
	}
}
