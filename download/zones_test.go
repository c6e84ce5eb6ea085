package download

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

const manifestPath = "/geoip-latest/latest.json"

func zoneFile(version string) string { return "/geoip-" + version + "/ip2tz-" + version + ".bin" }

func TestZoneDatabaseVersion(t *testing.T) {
	const day = 24 * time.Hour
	const older, newer = `{"version":"2026.09"}`, `{"version":"2026.10"}`
	for name, c := range map[string]struct {
		cached, served, pinned, ttl, want string
		age                               time.Duration
	}{
		"latest":          {served: newer, pinned: "latest", want: "2026.10"},
		"pinned":          {served: newer, pinned: "2026.09", want: "2026.09"},
		"fresh copy":      {cached: older, age: 6 * day, served: newer, want: "2026.09"},
		"stale copy":      {cached: older, age: 8 * day, served: newer, want: "2026.10"},
		"short lifetime":  {cached: older, ttl: "0", served: newer, want: "2026.10"},
		"damaged copy":    {cached: "{", served: newer, want: "2026.10"},
		"stale, no other": {cached: older, age: 8 * day, want: "2026.09"},
		"no manifest":     {want: builtInZoneVersion},
		"unsafe manifest": {served: `{"version":"../x"}`, want: builtInZoneVersion},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CHROMIUMFISH_GEOIP_VERSION", c.pinned)
			t.Setenv("CHROMIUMFISH_GEOIP_TTL", c.ttl)
			m := newMirror(t)
			m.publish(zoneFile(c.want), []byte("zones"))
			if c.served != "" {
				m.handle(manifestPath, serve(c.served))
			}
			source := m.source(t)
			if manifest := filepath.Join(source.CacheDir, "geoip", "latest.json"); c.cached != "" {
				expect.Write(t, manifest, c.cached)
				expect.NoError(t, os.Chtimes(manifest, time.Time{}, time.Now().Add(-c.age)))
			}
			want := filepath.Join(source.CacheDir, "geoip", "ip2tz-"+c.want+".bin")
			for _, state := range []string{"online", "offline"} {
				got, err := source.ZoneDatabase(t.Context())
				if err != nil || got != want || expect.Read(t, got) != "zones" {
					t.Fatalf("%s: got %s, %v; want %s", state, got, err, want)
				}
				m.Close()
			}
		})
	}
}

func TestZoneDatabaseMustBeVerified(t *testing.T) {
	m := newMirror(t)
	source := m.source(t)
	m.handle(zoneFile(builtInZoneVersion), serve("zones"))
	for _, text := range []string{"no checksum", "checksum mismatch"} {
		_, err := source.ZoneDatabase(t.Context())
		expect.Error(t, err, text)
		if errors.Is(err, ErrUnavailable) {
			t.Errorf("%v is ErrUnavailable", err)
		}
		wantFiles(t, source.CacheDir)
		m.handle(zoneFile(builtInZoneVersion)+".sha256", serve(strings.Repeat("0", 64)))
	}
}

func TestBadZoneSettingIsNamed(t *testing.T) {
	source := newMirror(t).source(t)
	for _, variable := range []string{"CHROMIUMFISH_GEOIP_TTL", "CHROMIUMFISH_GEOIP_VERSION"} {
		t.Setenv(variable, "../week")
		_, err := source.ZoneDatabase(t.Context())
		expect.Error(t, err, variable)
	}
}
