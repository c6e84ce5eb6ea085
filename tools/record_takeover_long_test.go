//go:build long

package tools_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLongATakeOverIsRecordedBetweenTheAgentsSteps(t *testing.T) {
	w := watch(t, func(c *tools.Config) {
		dir := filepath.Dir(c.LiveViewFile)
		c.RecordFile = filepath.Join(dir, "steps.json")
		c.AuditLog = filepath.Join(dir, "audit")
		c.TraceDir = filepath.Join(dir, "trace")
	})
	w.site.Page("/in", `<button onclick="tell(prompt('Why?'))">Export</button>`)
	w.shows(`<form method=post action=/in><input name=user aria-label=User>
		<select name=fish aria-label=Fish><option>Cod<option>Pike</select>
		<input name=word type=password aria-label=Word><button>Sign in</button></form>`, 160)
	w.takeOver()
	w.sees("status", "Recording")
	w.clickRow(0)
	w.keys("K", "y", "x", "Backspace", "r", "a")
	w.clickRow(1)
	w.press("option", "Pike")
	w.clickRow(2)
	w.keys("Q", "z", "7", "w", "Enter")
	w.site.Await("/in")
	w.handBack()
	w.agent.Click("button").Has("{{secret:PASSWORD}}").Lacks("Qz7w")
	w.agent.OK("handle_dialog", args{"accept": true, "promptText": "first"})
	told(t, w.site, "first")
	// A second take-over adds to the same recording, and has none of the agent's input.
	w.takeOver()
	w.enterAddress(w.site.Page("/typed", "<title>Typed</title>"))
	w.site.Await("/typed")
	w.handBack()
	w.agent.OK("press_key", args{"key": "End"})

	recording := content(t, filepath.Join(w.dir, "steps.json"))
	same(t, strings.Contains(recording, "Qz7w"), false)
	same(t, strings.Count(recording, `"tool"`), 9)
	traces, _ := filepath.Glob(filepath.Join(w.dir, "trace", "*"))
	for _, file := range append(traces, filepath.Join(w.dir, "audit")) {
		logged := content(t, file)
		same(t, strings.Contains(logged, "Kyra") || strings.Contains(logged, "Qz7w"), false)
	}

	config := toolstest.Config(t)
	config.Secrets = secrets(t, "PASSWORD_HOSTS=127.0.0.1\nPASSWORD=Qz7w")
	server, err := tools.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if err := server.Replay(t.Context(), []byte(recording), io.Discard); err != nil {
		t.Fatalf("%v\n%s", err, recording)
	}
	same(t, w.site.Requests("/in")[1].Body, "user=Kyra&fish=Pike&word=Qz7w")
	told(t, w.site, "first", "first")
	same(t, len(w.site.Requests("/typed")), 2)
}
