package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

var longWait = args{"condition": args{"kind": "time", "timeMs": 120_000}}

// awaitNoBrowser waits until the processes have ended, with every other that names dir.
func awaitNoBrowser(t *testing.T, family []int, dir string) {
	t.Helper()
	if len(family) == 0 {
		t.Fatal("no browser was running")
	}
	browsertest.Eventually(t, "the browser's processes to end", func() bool {
		return !slices.ContainsFunc(browsertest.Processes(), func(p browsertest.Process) bool {
			return slices.Contains(family, p.PID) || strings.Contains(p.CommandLine, dir)
		})
	})
}

func endsCleanly(t *testing.T, w *wire, dir string, end func() error) {
	t.Helper()
	family := browsertest.Descendants(w.cmd.Process.Pid, "")
	expect.NoError(t, end())
	if code := w.exitCode(); code != 0 {
		t.Errorf("the exit code is %d", code)
	}
	awaitNoBrowser(t, family, dir)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the temporary folder still holds %v", left)
	}
}

func (w *wire) terminate() error { return w.cmd.Process.Signal(syscall.SIGTERM) }

func TestStdioFromStartToEndOfInput(t *testing.T) {
	t.Parallel()
	dir := shortDir(t)
	site := browsertest.NewSite(t)
	noisy := shellScript(t, fmt.Sprintf(`echo chatter; exec %q "$@"`, browsertest.Chrome(t)))
	w := dial(t, []string{"TMPDIR=" + dir}, "--chrome-path", noisy, "--log-level", "debug")
	has(t, w.call("go", "navigate", args{"url": site.URL}), `"status":200`)

	has(t, w.call("huge", "type_text", args{"target": "input", "text": strings.Repeat("x", 20<<20)}), `"code":"limit"`)
	w.send("not JSON")
	w.await(`"code":-32700`)

	w.begin("wait", "wait_for", longWait)
	if progress := w.progress("wait"); progress.Get("progress").Num() <= 0 {
		t.Errorf("the progress is %v", progress)
	}
	w.cancel("wait")

	// A call that holds the page lets go of it when it is cancelled.
	w.begin("stuck", "navigate", args{"url": site.Handle("/never", browsertest.Never)})
	site.Await("/never")
	w.cancel("stuck")
	has(t, w.call("again", "navigate", args{"url": site.Page("/next", "<title>Next</title>")}), `"title":"Next"`)

	w.begin("last", "wait_for", longWait)
	w.progress("last")
	endsCleanly(t, w, dir, w.in.Close)
}

func TestTerminationDuringACall(t *testing.T) {
	t.Parallel()
	dir := shortDir(t)
	site := browsertest.NewSite(t)
	w := dial(t, []string{"TMPDIR=" + dir})
	w.begin("stuck", "navigate", args{"url": site.Handle("/never", browsertest.Never)})
	site.Await("/never")
	endsCleanly(t, w, dir, w.terminate)
}

func TestTerminationDuringLaunch(t *testing.T) {
	t.Parallel()
	const stall = "sleep 600 & wait"
	chrome := fmt.Sprintf(`exec %q "$@"`, browsertest.Chrome(t))
	for name, stage := range map[string]struct{ script, process string }{
		"a probe that stalls":  {stall, "sleep 600"},
		"a launch that stalls": {fmt.Sprintf(`case "$*" in *--lang=*) %s;; *) %s;; esac`, stall, chrome), "sleep 600"},
		"a browser half up":    {chrome, "--type=zygote"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := shortDir(t)
			w := dial(t, []string{"TMPDIR=" + dir}, "--chrome-path", shellScript(t, stage.script))
			w.begin("first", "open_page", nil)
			browsertest.Eventually(t, "the launch", func() bool {
				return len(browsertest.Descendants(w.cmd.Process.Pid, stage.process)) > 0
			})
			endsCleanly(t, w, dir, w.terminate)
		})
	}
}

func TestAKilledServerLeavesNoBrowserAndIsSweptUp(t *testing.T) {
	t.Parallel()
	dir := shortDir(t)
	env := []string{"TMPDIR=" + dir}
	profiles := func() int {
		found, _ := filepath.Glob(filepath.Join(dir, "chromiumfish-mcp-profile-*", "Default"))
		return len(found)
	}
	w := dial(t, env)
	has(t, w.call("go", "navigate", args{"url": browsertest.NewSite(t).URL}), `"status":200`)
	succeeds(t, env)
	if profiles() != 1 {
		t.Fatal("another server swept up a profile in use")
	}

	family := browsertest.Descendants(w.cmd.Process.Pid, "")
	expect.NoError(t, w.cmd.Process.Kill())
	awaitNoBrowser(t, family, dir)
	if profiles() != 1 {
		t.Fatal("the killed server left no profile to sweep")
	}
	succeeds(t, env)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the temporary folder still holds %v", left)
	}
}

func TestAProgramThatIsNoBrowserIsNamed(t *testing.T) {
	t.Parallel()
	serve(t, nil, "--chrome-path", shellScript(t, "echo I am a teapot >&2")).
		Fails("open_page", nil, "launch_failed", "not_started").
		Has("Check that it is Chrome or Chromium", "I am a teapot")
	missing := serve(t, nil, "--chrome-path", "/nonexistent/chrome")
	missing.OK("get_status", nil).Has("Correct --chrome-path")
	missing.Fails("open_page", nil, "launch_failed", "not_started").Has("/nonexistent/chrome", "Correct --chrome-path")
}
