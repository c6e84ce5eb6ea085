package profile

import (
	"path/filepath"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestDamagedPreferencesAreReplaced(t *testing.T) {
	for _, damaged := range []string{"", "{", "null", "[]", `{"a": null}`, `{"a": 1}`} {
		p := &Profile{Dir: t.TempDir()}
		expect.Write(t, filepath.Join(p.Dir, Preferences), damaged)
		expect.NoError(t, p.SetPreferences(Preferences, map[string]any{"a.b": true}))
		var got map[string]map[string]bool
		expect.NoError(t, p.ReadJSON(Preferences, &got))
		if !got["a"]["b"] {
			t.Errorf("%q became %v", damaged, got)
		}
	}
}
