package main_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLongEachResumesAfterAKill(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Page("/", `<form method=post action=/add><input name=n><button>Add</button></form>`)
	var isMended atomic.Bool
	reachedCy := make(chan struct{})
	site.Handle("/add", func(w http.ResponseWriter, r *http.Request) {
		sent := site.Requests("/add")
		switch body := sent[len(sent)-1].Body; {
		case isMended.Load() || body == "n=Ada":
			browsertest.HTML("Added")(w, r)
		case body == "n=Bea":
			http.Error(w, "No", http.StatusUnprocessableEntity)
		default:
			close(reachedCy)
			browsertest.Never(w, r)
		}
	})
	dir := t.TempDir()
	recording, table := filepath.Join(dir, "add.json"), filepath.Join(dir, "people.csv")
	expect.NoError(t, os.WriteFile(recording, []byte(`{"version": 2, "steps": [
		{"tool": "navigate", "arguments": {"url": "{{site}}/"}},
		{"tool": "type_text", "arguments": {"target": "input", "text": "{{name}}", "submit": true}}]}`), 0o600))
	expect.NoError(t, os.WriteFile(table, []byte("name\nAda\nBea\nCy\n"), 0o600))
	flags := []string{"replay", recording, "--each", table, "--var", "site=" + site.URL, "--pace", "fast"}

	first := toolstest.Command(t, []string{"TMPDIR=" + shortDir(t)}, flags...)
	expect.NoError(t, first.Start())
	select {
	case <-reachedCy:
	case <-time.After(3 * time.Minute):
		t.Error("the third row was never sent")
	}
	expect.NoError(t, first.Process.Kill())
	_ = first.Wait()

	isMended.Store(true)
	expect.NoError(t, os.WriteFile(table, []byte("Note;Name\r\nlate;Cy\r\n;Bea\r\n;Ada\r\n"), 0o600))
	out, log, code := toolstest.Run(t, toolstest.Command(t, nil, flags...))
	has(t, out, `{"row":1,"line":2,"ok":false,"verdict":"unknown"`, "--retry-unknown",
		`{"row":2,"line":3,"ok":true,"verdict":"ok"}`, `{"row":3,"line":4,"ok":true,"verdict":"ok","skipped":true}`)
	if code != 2 {
		t.Errorf("the exit code is %d: %s", code, log)
	}
	succeeds(t, nil, append(flags, "--retry-unknown")...)
	var sent []string
	for _, request := range site.Requests("/add") {
		sent = append(sent, request.Body)
	}
	if got := strings.Join(sent, " "); got != "n=Ada n=Bea n=Cy n=Bea n=Cy" {
		t.Errorf("the site got %s", got)
	}
}

// The first release recorded testdata/version1.json on this page.
func TestVersion1RunsWithWarnings(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	page, err := os.ReadFile("testdata/version1.html")
	expect.NoError(t, err)
	site.Page("/", string(page))
	recorded, err := os.ReadFile("testdata/version1.json")
	expect.NoError(t, err)
	path := filepath.Join(t.TempDir(), "steps.json")
	moved := strings.ReplaceAll(string(recorded), "http://127.0.0.1:18744", site.URL)
	expect.NoError(t, os.WriteFile(path, []byte(moved), 0o600))

	out, log, code := toolstest.Run(t, toolstest.Command(t, nil, "replay", path, "--pace", "fast"))
	has(t, out, `"result":"Hi {{name}} Bea Ada"`)
	has(t, log, "step 3 of 5 (click) goes by position", "step 4 of 5 (click) goes by position")
	lacks(t, log, "step 2 of 5")
	if code != 0 {
		t.Errorf("the exit code is %d: %s", code, log)
	}
}
