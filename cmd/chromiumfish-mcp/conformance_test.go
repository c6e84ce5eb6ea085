//go:build conformance

package main_test

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// runChecker runs one of the protocol's own programs in a scratch home, and returns all that it prints.
func runChecker(t *testing.T, program string, arguments ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	path := filepath.Join(browsertest.Root(), "browser", "browsertest", "conformance", "node_modules", ".bin", program)
	cmd := exec.CommandContext(ctx, path, arguments...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir, "NO_COLOR=1"}
	cmd.WaitDelay = 5 * time.Second
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// behindTokenProxy starts a server, and returns the address of a proxy that adds the token, which the conformance
// suite can't send. Host and Origin pass unchanged.
func behindTokenProxy(t *testing.T) string {
	t.Helper()
	server, err := url.Parse(listen(t, "--token-file", saved(t, listenToken), "--caps", "all").Address)
	expect.NoError(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(server)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+listenToken)
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL + "/mcp"
}

// scenarios lists those that apply to a real server, for each revision of MCP. The others call the tools, prompts and
// resources of the suite's own example, or use capabilities that we do not declare.
var scenarios = map[string][]string{
	"2025-11-25": {
		"server-initialize", "server-session-lifecycle", "ping", "tools-list", "tools-call-error", "resources-list",
		"prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection",
	},
	"2026-07-28": {
		"server-stateless", "http-header-validation", "caching", "tools-list", "tools-call-error", "resources-list",
		"sep-2164-resource-not-found", "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection",
	},
}

// exampleChecks are those of server-stateless that need the example's tool test_missing_capability.
var exampleChecks = []string{"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"}

func TestConformanceSuite(t *testing.T) {
	address := behindTokenProxy(t)
	for revision, names := range scenarios {
		results := t.TempDir()
		// The exit code also counts the scenarios that don't apply.
		out, _ := runChecker(t, "conformance", "server", "--url", address, "--requirements", revision, "-o", results)
		for _, name := range names {
			files, _ := filepath.Glob(filepath.Join(results, "server-"+name+"-2*", "checks.json"))
			if len(files) != 1 {
				t.Fatalf("%s %s has %d results:\n%.3000s", revision, name, len(files), out)
			}
			t.Run(revision+"/"+name, func(t *testing.T) { expectChecksPassed(t, files[0]) })
		}
	}
}

func expectChecksPassed(t *testing.T, file string) {
	var checks []struct{ ID, Status, ErrorMessage string }
	expect.NoError(t, json.Unmarshal([]byte(expect.Read(t, file)), &checks))
	passed := 0
	for _, check := range checks {
		switch {
		case check.Status == "SUCCESS":
			passed++
		case check.Status == "WARNING":
			t.Logf("warning of %s: %s", check.ID, check.ErrorMessage)
		case check.Status == "FAILURE" && !slices.Contains(exampleChecks, check.ID):
			t.Errorf("%s: %s", check.ID, check.ErrorMessage)
		}
	}
	if passed == 0 {
		t.Error("no check passed")
	}
}

func TestConformanceInspector(t *testing.T) {
	server := listen(t, "--token-file", saved(t, listenToken), "--caps", "all")
	site := browsertest.NewSite(t)
	for _, era := range []string{"legacy", "modern"} {
		page := site.Page("/"+era, "<button onclick=\"tell('"+era+"')\">Press</button>")
		// Each step is a process of its own, so the page has to outlive its client.
		for _, step := range []struct {
			want      string
			arguments []string
		}{
			{`"name": "navigate"`, []string{"tools/list", "--strict"}},
			{page, []string{"tools/call", "--tool-name", "navigate", "--tool-arg", "url=" + page}},
			{"completed", []string{"tools/call", "--tool-name", "click", "--tool-arg", "target=button"}},
			{"image/", []string{"tools/call", "--tool-name", "take_screenshot"}},
			{page, []string{"resources/read", "--uri", "chromiumfish://pages"}},
			{`"prompts"`, []string{"prompts/list"}},
		} {
			common := []string{
				"--cli", server.Address + "/mcp", "--protocol-era", era,
				"--header", "Authorization: Bearer " + listenToken, "--method",
			}
			out, err := runChecker(t, "mcp-inspector", append(common, step.arguments...)...)
			if err != nil {
				t.Errorf("%s %q: %v\n%.3000s", era, step.arguments, err, out)
			}
			has(t, out, step.want)
		}
	}
	if told := site.Told(2); len(told) != 2 || told[0] != "legacy" || told[1] != "modern" {
		t.Errorf("the site saw the clicks %q", told)
	}
}
