//go:build live

package main_test

import (
	"context"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// TestLiveChromiumFish needs the internet to fetch the release, a few hundred MB. The browser stays on loopback.
func TestLiveChromiumFish(t *testing.T) {
	env := []string{
		"CHROME_BIN=", "CHROMIUMFISH_MCP_DOWNLOAD_MIRROR=", "CHROMIUMFISH_CACHE_DIR=" + t.TempDir(), "TZ=America/Lima",
	}
	flags := []string{"--engine", "chromiumfish", "--timezone", "system", "--persona-seed", "alice"}
	prepared := toolstest.Command(t, env, "install")
	install := exec.CommandContext(t.Context(), prepared.Path, "install")
	install.Env = prepared.Env
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("install: %v: %s", err, out)
	}

	t.Run("persona", func(t *testing.T) {
		p := serve(t, env, append(flags, "--window-size", "4000x3000")...)
		checkForkPersona(t, p)
		has(t, commandLines(p.Cmd), "--persona-seed=alice", "--persona-os=win")
	})

	t.Run("persona-os", func(t *testing.T) {
		p := serve(t, env, append(flags, "--persona-os", "mac")...)
		p.Go(browsertest.NewSite(t).Page("/", "<script>document.title = navigator.platform</script>")).
			Is("title", "MacIntel")
	})

	t.Run("run_task", func(t *testing.T) {
		site := browsertest.NewSite(t)
		model := browsertest.NewSite(t)
		other := browsertest.NewSite(t)
		p := serve(t, slices.Concat(env, agentEnv(model.URL)),
			append(flags, "--allow-native-agent", "--allowed-host", "a.localhost")...)
		start := site.At("a.localhost")

		model.Handle("/chat/completions", func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "no model", http.StatusBadRequest)
		})
		p.OK("run_task", args{"task": "Read the heading", "url": start, "maxSteps": 1}).Is("success", false).
			Lacks(agentKey)
		if asked := model.Await("/chat/completions"); asked.Header.Get("Authorization") != "Bearer "+agentKey ||
			!strings.Contains(asked.Body, "Read the heading") {
			t.Errorf("the model was asked %+v", asked)
		}

		r, err := p.Try(context.Background(), "run_task",
			args{"task": "Read the heading", "url": other.At("b.localhost")})
		expect.NoError(t, err)
		if !r.IsError || len(other.Requests("")) > 0 {
			t.Errorf("a host that is not allowed got %v, and the result is %s", other.Requests(""), r.Text)
		}

		model.Handle("/chat/completions", browsertest.Never)
		p.Fails("run_task", args{"task": "Read the heading", "timeoutMs": 5000}, "timeout", "unknown")
	})
}
