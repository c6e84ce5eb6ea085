package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLongRecordHeadedAndReplayHeadless(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	dir := t.TempDir()
	secrets := filepath.Join(dir, "secrets.env")
	recording := filepath.Join(dir, "steps.json")
	if err := os.WriteFile(secrets, []byte("PW=correct-horse\nPW_HOSTS=b.localhost\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	site.Page("/", fmt.Sprintf(`<iframe src="%s/login?state=1"></iframe>`, site.At("b.localhost")))
	site.Page("/login",
		fmt.Sprintf(`<form method="post" target="_top" action="%s/orders"><label>User <input name="user"></label>`+
			`<input type="password" name="pw"><button>Sign in</button></form>
		<script>new MutationObserver(() => tell('the highlight touched the `+
			`page')).observe(document.forms[0].parentNode.parentNode, {subtree: true, attributes: true})</script>`,
			site.At("a.localhost")))
	site.Page("/orders", `<table><tr><td>Bolts<td><button onclick="out.append('bolts')">Open</button><tr><td>Nuts<td>`+
		`<button onclick="out.append('nuts')">Open</button></table><p id="out"></p>`)
	flags := []string{"--secrets", secrets, "--pace", "fast", "--allowed-host", "a.localhost"}

	c := toolstest.Start(t, toolstest.Command(t, []string{"DISPLAY=" + browsertest.Display(t)},
		append(flags, "--headed", "--slow-mo", "20", "--record", recording)...))
	page := c.OK("navigate", toolstest.Args{"url": site.At("a.localhost"), "returnSnapshot": true})
	c.Call("click", toolstest.Args{"target": "e999"})
	c.OK("fill_form", toolstest.Args{"fields": []toolstest.Args{
		{"target": page.Ref("User"), "value": "ada"}, {"target": page.Ref("password"), "value": "{{secret:PW}}"},
	}})
	c.Click(page.Ref("Sign in")).Is("navigated", true)
	c.Click(c.OK("snapshot", nil).Ref("Nuts"))
	c.OK("extract", toolstest.Args{"rows": "tr", "fields": []toolstest.Args{{"name": "item", "selector": "td"}}})
	c.OK("get_text", toolstest.Args{"selector": "#out"})
	c.Stop()
	data, _ := os.ReadFile(recording)
	if text := string(data); regexp.MustCompile(`"e\d+"|frame-\d|correct-horse`).MatchString(text) ||
		!strings.Contains(text, `role=button[name=\"Sign in\"]`) || len(site.Requests("/told")) > 0 {
		t.Fatalf("the recording is %s", text)
	}

	stdout, stderr, code := toolstest.Run(t,
		toolstest.Command(t, nil, append([]string{"replay", recording}, flags...)...))
	want := `{"step":5,"tool":"extract","result":{"rows":[{"item":"Bolts"},{"item":"Nuts"}],"pages":1,` +
		`"complete":true,"rowCount":2}}
{"step":6,"tool":"get_text","result":"nuts"}
`
	if posts := site.Requests("/orders"); code != 0 || stdout != want || len(posts) != 2 ||
		posts[1].Body != "user=ada&pw=correct-horse" {
		t.Errorf("exit code %d, posts %v:\n%s%s", code, posts, stdout, stderr)
	}
	_, stderr, code = toolstest.Run(t,
		toolstest.Command(t, nil, append([]string{"replay", recording, "--mode", "draft"}, flags...)...))
	if code != 1 || !strings.Contains(stderr, "step 3 of 6 (click") || len(site.Requests("/orders")) != 2 {
		t.Errorf("exit code %d: %s", code, stderr)
	}
}

// The first file is as the first release wrote it, and must replay in every later one.
func TestRecordingFormats(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	path := filepath.Join(t.TempDir(), "steps.json")
	for recording, want := range map[string]string{
		`{"version": 1, "hosts": [], "steps": [{"tool": "navigate", "arguments": {"url": "URL"}}, ` +
			`{"tool": "get_text"}]}`: `"result":"A plain page"`,
		`{"version": 3, "steps": [{"tool": ` +
			`"reload"}]}`: "Upgrade",
		`{"version": 1, "steps": [{"tool": "navigate", "arguments": {"url": "URL"}}, ` +
			`{"tool": "clik"}]}`: "step 2 of 2",
		`[1, 2`: "no recording",
	} {
		_ = os.WriteFile(path, []byte(strings.ReplaceAll(recording, "URL", site.URL)), 0o600)
		if stdout, stderr, _ := toolstest.Run(t,
			toolstest.Command(t, nil, "replay", path)); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s gives %s%s, want %s", recording, stdout, stderr, want)
		}
	}
	if requests := site.Requests("/"); len(requests) != 1 {
		t.Errorf("the site got %d requests", len(requests))
	}
}
