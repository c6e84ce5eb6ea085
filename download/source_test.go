package download

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestValidate(t *testing.T) {
	for _, good := range []Source{{}, {Version: "149.0.7827.115"}, {Mirror: " HTTP://localhost:8080/a b/ "}} {
		expect.NoError(t, good.Validate())
	}
	for source, text := range map[Source]string{
		{Version: ".."}:                   "not valid",
		{Version: "../1"}:                 "not valid",
		{Version: "1\n"}:                  "not valid",
		{Version: "v151.0"}:               "write 151.0",
		{Mirror: "localhost:8080"}:        "http or https",
		{Mirror: "file:///mirror"}:        "http or https",
		{Mirror: "https://"}:              "http or https",
		{Mirror: "http://localhost/?a=b"}: "remove the part",
	} {
		expect.Error(t, source.Validate(), text)
		_, err := source.resolve()
		expect.Error(t, err, text)
	}
}

func TestFieldsWinOverEnvironmentOverDefaults(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	want := func(s Source, version string, caches ...string) {
		t.Helper()
		r, err := s.resolve()
		expect.NoError(t, err)
		if r.version != version || !slices.Contains(caches, r.cache) {
			t.Errorf("got %s in %s, want %s in %s", r.version, r.cache, version, caches)
		}
	}
	want(Source{}, DefaultVersion, home+"/.cache/chromiumfish", home+"/Library/Caches/chromiumfish")
	t.Setenv("CHROMIUMFISH_CACHE_DIR", home+"/env")
	t.Setenv("CHROMIUMFISH_VERSION", "2")
	want(Source{}, "2", home+"/env")
	want(Source{Version: "3", CacheDir: home + "/field"}, "3", home+"/field")
}

func TestSystemBrowserPlaces(t *testing.T) {
	dir := t.TempDir()
	for _, variable := range []string{"PATH", "HOME", "LOCALAPPDATA"} {
		t.Setenv(variable, dir)
	}
	for goos, name := range map[string]string{
		"darwin":  "Applications/Chromium.app/Contents/MacOS/Chromium",
		"windows": "Google/Chrome/Application/chrome.exe",
	} {
		if candidates, _ := systemBrowsers(goos); !slices.Contains(candidates, filepath.Join(dir, name)) {
			t.Errorf("%s: %q lacks %s", goos, candidates, name)
		}
	}
	candidates, howToInstall := systemBrowsers("linux")
	_, err := firstInstalled([]string{"chromium"}, howToInstall)
	expect.Error(t, err, "apt install chromium")
	for _, better := range []string{"chromium", "google-chrome"} {
		expect.WriteProgram(t, filepath.Join(dir, better), "")
		if got, err := firstInstalled(candidates, howToInstall); got != filepath.Join(dir, better) {
			t.Errorf("found %s, %v; want %s", got, err, better)
		}
	}
}
