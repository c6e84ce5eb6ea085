//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestARecordedSignInReplays(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Page("/", `<form method=post action=/did/login><label>User <input name=user></label>
<label>Word <input name=word type=password oninput="console.log(value)"></label><button>Sign in</button></form>`)
	logs := t.TempDir()
	r := startRecording(t, site, "--caps=debug", "--trace", logs, "--audit-log", filepath.Join(logs, "audit"),
		"--har", filepath.Join(logs, "all.har"))
	p := r.person
	if p.page.MustEval(`() => 'reportStep' in window || 'reportInput' in window || 'isRecording' in window`).Bool() {
		t.Error("the page can see the recorder")
	}
	p.click("[name=user]")
	p.write("adx")
	p.press(input.Backspace, input.KeyA, input.Tab)
	p.write("sesame")
	p.press(input.Enter)
	p.turnTo("/did/login")
	_ = r.cmd.Process.Signal(os.Interrupt)
	r.wantEnd(0, "Recorded 4 steps", "PASSWORD_HOSTS=127.0.0.1")
	r.wantTools("navigate type_text type_text press_key")

	written, _ := filepath.Glob(filepath.Join(logs, "*"))
	r.wantNowhere([]string{"sesa"}, written...)
	older, _ := filepath.Glob(r.path + ".*.bak")
	if len(older) != 1 || textIn(older[0]) != olderFile {
		t.Errorf("the older file is not kept: %q", older)
	}
	r.wantReplay(1, "--secrets", secretsFile(t, "PASSWORD=sesame"))
}

func TestRecordRefusesWhatItCannotKeep(t *testing.T) {
	t.Parallel()
	for said, args := range map[string][]string{
		"give the file":    {"http://127.0.0.1/"},
		"nobody can see":   {"steps.json", "--virtual-display"},
		"is no plain file": {t.TempDir()},
		"can't be written": {filepath.Join(fileWith(t, "plain", ""), "steps.json")},
	} {
		_, log, code := toolstest.Run(t, toolstest.Command(t, nil, append([]string{"record"}, args...)...))
		if code != 1 || !strings.Contains(log, said) {
			t.Errorf("%q: exit code %d, %s", args, code, log)
		}
	}
}

func TestActionsWaitForAPersonInTheWindow(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	port, portFlag := debuggingPort(t)
	agent := toolstest.Start(t, toolstest.Command(t, []string{"DISPLAY=" + browsertest.Display(t)},
		"--headed", "--pace=fast", portFlag))
	agent.Go(site.Page("/", `<input onkeydown="window.typed = Date.now()">
<button onclick="tell(Date.now() - typed)">Save</button>`))
	p := sitDown(t, port)
	p.turnTo(site.URL)
	sinceKey := func(count int) (ms int) {
		_, _ = fmt.Sscan(site.Told(count)[count-1], &ms)
		return ms
	}

	p.click("input")
	p.write("hello")
	agent.Click("button")
	if ms := sinceKey(1); ms < 1400 {
		t.Errorf("the agent clicked %d ms after the person's key", ms)
	}
	// A busy machine may delay any one click.
	clicks := 1
	browsertest.Eventually(t, "a click that does not wait for the agent's own keys", func() bool {
		agent.OK("type_text", toolstest.Args{"target": "input", "text": "mine"})
		agent.Click("button")
		clicks++
		return sinceKey(clicks) < 1400
	})
}
