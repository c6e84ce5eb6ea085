package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// noBrowser is the environment of a machine on which no page can be loaded.
var noBrowser = []string{"CHROME_BIN=/no/such/browser"}

// background is a run of the binary that a test watches, and ends if it is still there.
type background struct {
	*exec.Cmd
	logPath string
}

func inBackground(t *testing.T, env []string, flags ...string) background {
	t.Helper()
	b := background{Cmd: toolstest.Command(t, env, flags...), logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(b.logPath)
	expect.NoError(t, err)
	defer log.Close()
	b.Stderr = log
	expect.NoError(t, b.Start())
	t.Cleanup(func() { _ = b.end(syscall.SIGTERM) })
	return b
}

func (b background) end(signal os.Signal) error {
	_ = b.Process.Signal(signal)
	return b.Wait()
}

func TestWorkerLoadsPagesUnderItsOwnGuards(t *testing.T) {
	t.Parallel()
	queue := "nats://ann:hunter2@" + natstest.Start(t, "authorization {user: ann, password: hunter2}").Address
	site := browsertest.NewSite(t)
	here, barred := site.At("a.localhost"), site.At("b.localhost")
	site.Handle("/robots.txt", browsertest.Content("text/plain", "User-agent: *\nDisallow: /private\n"))
	site.Page("/list", `<li>One <a href="/item">more</a></li><li>s3cret-value <a href="/item">more</a></li>`)
	site.Page("/item", `<h1>SN-42</h1>`)
	site.Page("/sly", `<script>location = '/private'</script>`)
	dir := t.TempDir()
	secrets, recipe := filepath.Join(dir, "secrets.env"), filepath.Join(dir, "recipe.json")
	expect.Write(t, secrets, "KEY=s3cret-value\nKEY_HOSTS=a.localhost\n")
	expect.Write(t, recipe, `{"rows": "li",
		"fields": [{"name": "text"}, {"name": "to", "selector": "a", "attr": "href"}],
		"detail": {"link": "to", "fields": [{"name": "serial", "selector": "h1"}]}}`)
	worker := inBackground(t, nil, "worker", "--queue", queue, "--allowed-host", "a.localhost", "--secrets", secrets,
		"--mode", "read", "--locale", "de-DE")
	scrape := func(wantCode int, flags ...string) (map[string]gson.JSON, string) {
		t.Helper()
		output := filepath.Join(t.TempDir(), "out.jsonl")
		flags = append([]string{"scrape", "--queue", queue, "--output", output, "--rate", "0"}, flags...)
		_, log, code := toolstest.Run(t, toolstest.Command(t, noBrowser, flags...))
		if code != wantCode {
			t.Fatalf("%q ended with code %d: %s\n%s", flags, code, log, expect.Read(t, worker.logPath))
		}
		return toolstest.Scraped(t, output), log
	}

	records, log := scrape(2, here+"/list", here+"/sly", barred+"/list", "--locale", "fr-FR")
	has(t, log, "--locale has no effect with --queue", "A worker has joined")
	lacks(t, log, "hunter2")
	has(t, records[here+"/list"].Get("content").Str(), "One", "{{secret:KEY}}")
	has(t, records[here+"/sly"].JSON("", ""), "robots_disallowed")
	has(t, records[barred+"/list"].JSON("", ""), "host_not_allowed", "of the worker")

	// The worker stays for the next run.
	records, _ = scrape(0, here+"/list", "--recipe", recipe)
	has(t, records[here+"/list"].Get("rows").JSON("", ""), "One more", "{{secret:KEY}} more", "SN-42")

	expect.Write(t, recipe, `{"steps": [{"tool": "click", "arguments": {"target": "text=One"}}]}`)
	records, _ = scrape(2, here+"/unasked", "--recipe", recipe, "--mode", "act")
	has(t, records[here+"/unasked"].Get("error").Str(), "no worker takes it", "step 1 (click)", "mode")

	for _, path := range []string{"/robots.txt", "/list", "/private", "/unasked"} {
		for _, r := range site.Requests(path) {
			isForbidden := path == "/private" || path == "/unasked"
			if isForbidden || "http://"+r.Host != here || r.Header.Get("Accept-Language")[:2] != "de" {
				t.Errorf("the site got %+v", r)
			}
		}
	}
	expect.NoError(t, worker.end(syscall.SIGTERM))
	lacks(t, expect.Read(t, worker.logPath), "hunter2")

	output := filepath.Join(dir, "unserved.jsonl")
	log = refuses(t, noBrowser, "scrape", here, "--queue", queue, "--output", output, "--queue-wait", "1ms")
	has(t, log, "no worker is connected")
	lacks(t, log, "hunter2")
	has(t, refuses(t, nil, "worker"), "--queue nats://HOST")
}
