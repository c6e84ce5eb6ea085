//go:build unix

package main_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// shellUser runs commands with a runtime folder of its own, and stops its server when the test ends.
type shellUser struct {
	t   *testing.T
	env []string
	// folder is where the socket will be.
	folder string
}

func newShellUser(t *testing.T, runtimeDir string) shellUser {
	u := shellUser{t, []string{"XDG_RUNTIME_DIR=" + runtimeDir}, filepath.Join(runtimeDir, "chromiumfish-mcp")}
	t.Cleanup(func() { toolstest.Run(t, u.command("stop")) })
	return u
}

func (u shellUser) command(words ...string) *exec.Cmd { return toolstest.Command(u.t, u.env, words...) }

// expect runs a command that must end with a code, and returns its output and its log.
func (u shellUser) expect(want int, cmd *exec.Cmd) (out, log string) {
	u.t.Helper()
	out, log, code := toolstest.Run(u.t, cmd)
	if code != want {
		u.t.Fatalf("%q ended with code %d, want %d: %s%s", cmd.Args[1:], code, want, out, log)
	}
	return out, log
}

func (u shellUser) ok(words ...string) string {
	u.t.Helper()
	return succeeds(u.t, u.env, words...)
}

func (u shellUser) fails(words ...string) string {
	u.t.Helper()
	out, log := u.expect(1, u.command(words...))
	return out + log
}

func pidIn(t *testing.T, text string) int {
	t.Helper()
	found := regexp.MustCompile(`\(pid (\d+)\)`).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no process id is in %q", text)
	}
	pid, _ := strconv.Atoi(found[1])
	return pid
}

func TestShellDrivesABrowser(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	site := browsertest.NewSite(t)
	form := site.Page("/", `<form action=/sent><input name=q><input name=r></form>
		<button onclick="document.forms[0].submit()">Send</button>
		<input type=file onchange="this.files[0].text().then(tell)">`)
	site.Page("/sent", "Thanks")
	files, output := t.TempDir(), t.TempDir()
	pid := pidIn(t, u.ok("start", "--pace", "fast", "--allowed-host", "127.0.0.1", "--caps", "automation,human",
		"--upload-dir", files, "--output-dir", output, "--confirm", "reload", "--window-size", "800x600"))

	has(t, u.fails("call", "navigate", "--url", site.At("other.localhost")), `"ok":false`, "navigate failed: ")
	u.ok("call", "navigate", "--url", form)
	u.ok("call", "type_text", "--target", "[name=q]", "--text", "-5 é")

	piped := u.command("call", "fill_form", "-")
	piped.Stdin = strings.NewReader("\uFEFF" + `{"fields": [{"target": "[name=r]", "value": "piped"}]}` + "\r\n")
	u.expect(0, piped)

	expect.Write(t, filepath.Join(files, "note.txt"), "from the caller's folder")
	upload := u.command("call", "upload_file", "--target", "[type=file]", "--paths", "note.txt")
	upload.Dir = files
	u.expect(0, upload)
	has(t, site.Told(1)[0], "from the caller's folder")

	has(t, u.ok("call", "click", `{"target": "text=Send"}`, "--return-snapshot"), "/sent?q=-5+%C3%A9&r=piped", "Thanks")
	site.Await("/sent")

	for range 2 {
		path, _, _ := strings.Cut(u.ok("call", "take_screenshot"), "\n")
		_, _, err := image.Decode(strings.NewReader(expect.Read(t, path)))
		expect.NoError(t, err)
	}
	if saved, _ := filepath.Glob(filepath.Join(output, "screenshot-*")); len(saved) != 2 {
		t.Errorf("two screenshots left the files %q", saved)
	}
	expect.NoError(t, os.RemoveAll(output))
	expect.Write(t, output, "no folder")
	has(t, u.fails("call", "take_screenshot"), "could not be saved")

	has(t, u.fails("call", "batch", "--steps", `{"tool": "list_pages"}`, `{"tool": "click"}`), "batch_stopped")
	has(t, u.fails("call", "reload"), "confirmation_unavailable")
	has(t, u.fails("call", "ask_user", "--message", "Ready?"), "elicitation_unavailable")
	has(t, u.fails("call", "evaluate", "--expression", "1"), "--allow-eval")
	has(t, u.fails("call", "list_pages", "--session", "seller"), "no sessions to choose from")

	interrupted := u.command("call", "navigate", "--url", site.Handle("/hang", browsertest.Never))
	expect.NoError(t, interrupted.Start())
	site.Await("/hang")
	expect.NoError(t, interrupted.Process.Signal(os.Interrupt))
	if err := interrupted.Wait(); err == nil {
		t.Error("an interrupted call has succeeded")
	}
	has(t, u.ok("call", "list_pages"), "The cancelled call of navigate")

	browser := browsertest.Descendants(pid, "--remote-debugging-pipe")
	has(t, u.ok("stop"), "has stopped")
	if len(browser) == 0 || browsertest.Alive(browser[0]) {
		t.Errorf("after stop, the browser %v is still there, or was never found", browser)
	}
	has(t, u.ok("stop"), "No background server was running")
}

func TestShellHelpAndMistakesStartNoServer(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	has(t, u.ok("call", "--help"), "\n  navigate ", "\n  batch ")
	has(t, u.ok("call", "wait_for", "--help"), "--timeoutMs integer", "--condition.kind element|text", "Default: 30000")
	has(t, u.fails("call", "clik"), "Did you mean click?")
	has(t, u.fails("call", "navigate", "-"), "standard input is empty")
	has(t, u.fails("start", "--mode", "write"), "--mode is read, draft or act")
	has(t, u.fails("start", "--config", "/dev/stdin"), "/dev/stdin")
	// Only the server itself opens the audit log.
	has(t, u.fails("start", "--audit-log", t.TempDir()), "did not start", "is a directory")
	has(t, u.ok("stop"), "No background server was running")

	skill := u.ok("skill")
	has(t, skill, "---\nname: chromiumfish-mcp\ndescription: ")
	examples := regexp.MustCompile(`(?m)^chromiumfish-mcp call (\w+)(.*)`)
	for _, example := range examples.FindAllStringSubmatch(skill, -1) {
		has(t, u.ok("call", example[1], "--help"), regexp.MustCompile(`--[\w.]+`).FindAllString(example[2], -1)...)
	}
}

func TestShellTellsWhichServerRuns(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	config := filepath.Join(t.TempDir(), "shop.toml")
	expect.Write(t, config, "[sessions.buyer]\n[sessions.seller]\nmode = 'read'\n")
	pid := pidIn(t, u.ok("start", "--config", config, "--allowed-host", "shop.localhost"))
	for _, path := range []string{u.folder, filepath.Join(u.folder, "server.sock")} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is missing or open to others: %v", path, err)
		}
	}
	has(t, u.ok("call", "get_status", "--session", "seller"), `"mode":"read"`, "shop.localhost")
	has(t, u.fails("call", "get_status", "--session", ""), "--session is empty")
	help := u.ok("call", "--help")
	has(t, help, "list_sessions")
	lacks(t, help, "batch")
	has(t, u.ok("call", "extract", "--help"), "--detail.waitFor")
	has(t, u.fails("call", "browser_snapshot"), "not in the server's --toolset")

	has(t, u.ok("start", "--allowed-host=shop.localhost", "--config", config), "already running")
	has(t, u.fails("start", "--config", config), "already running", "differs in --allowed-host.")
	expect.Write(t, config, "mode = 'read'\n")
	has(t, u.fails("start", "--config", config, "--allowed-host", "shop.localhost"), "differs in --config.")

	expect.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	for range 2 {
		has(t, u.fails("call", "get_status"), "nothing was run", "the last one's --config\n", "Run start", "or stop")
	}
	u.ok("stop")
	out, log := u.expect(0, u.command("call", "get_status"))
	lacks(t, out+log, "shop.localhost", "without stop")

	// A server that nobody can reach any more ends.
	expect.NoError(t, os.RemoveAll(u.folder))
	browsertest.Eventually(t, "the server's end", func() bool { return !browsertest.Alive(pidIn(t, log)) })
}

func TestCallKeepsTheLimitsOfAServerThatHasDied(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	first := u.command("start", "--config", "shop.toml", "--allowed-host", "shop.localhost")
	first.Dir = t.TempDir()
	expect.Write(t, filepath.Join(first.Dir, "shop.toml"), "mode = 'read'\n")
	started, _ := u.expect(0, first)
	expect.NoError(t, syscall.Kill(pidIn(t, started), syscall.SIGKILL))
	out, log := u.expect(0, u.command("call", "get_status"))
	has(t, out, `"mode":"read"`, "shop.localhost")
	has(t, log, "its pages are lost", "the same flags")
	u.ok("stop")

	second := u.command("start", "--proxy", "http://me:sesame@127.0.0.1:1")
	second.Env = append(second.Env, "CHROMIUMFISH_MCP_MODE=read")
	started, _ = u.expect(0, second)
	lacks(t, expect.Read(t, filepath.Join(u.folder, "server.json")), "sesame")
	expect.NoError(t, syscall.Kill(pidIn(t, started), syscall.SIGKILL))
	has(t, u.fails("call", "get_status"), "nothing was run", "the last one's --mode, --proxy")
}

func TestStopKillsAServerThatHangs(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	pid := pidIn(t, u.ok("start"))
	expect.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	has(t, u.ok("stop"), "was killed")
	browsertest.Eventually(t, "the server's end", func() bool { return !browsertest.Alive(pid) })
}

func TestRacingCallsStartOneServerThatHoldsNoPipe(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	reader, writer, err := os.Pipe()
	expect.NoError(t, err)
	defer reader.Close()
	var calls []*exec.Cmd
	for range 4 {
		cmd := u.command("call", "get_status")
		cmd.Stdout = writer
		cmd.Stderr = writer
		cmd.ExtraFiles = []*os.File{writer}
		expect.NoError(t, cmd.Start())
		calls = append(calls, cmd)
	}
	expect.NoError(t, writer.Close())
	expect.NoError(t, reader.SetReadDeadline(time.Now().Add(time.Minute)))
	printed, err := io.ReadAll(reader)
	expect.NoError(t, err)
	for _, cmd := range calls {
		expect.NoError(t, cmd.Wait())
	}
	if bytes.Count(printed, []byte("started a background")) != 1 || bytes.Count(printed, []byte(`"running":`)) != 4 {
		t.Errorf("the calls printed %s", printed)
	}
}

func TestShellRefusesAFolderThatIsNotPrivate(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	expect.NoError(t, os.Symlink(shortDir(t), u.folder))
	has(t, u.fails("call", "get_status"), "is a symbolic link")
	expect.NoError(t, os.Remove(u.folder))
	expect.NoError(t, os.Mkdir(u.folder, 0o700))
	expect.NoError(t, os.Chmod(u.folder, 0o755))
	has(t, u.fails("start"), "open to other users")
	if os.Geteuid() == 0 {
		expect.NoError(t, os.Chown(u.folder, 12345, 12345))
		has(t, u.fails("start"), "belongs to another user")
	}
}

func TestShellWithAServerOfAnotherVersionThatDies(t *testing.T) {
	t.Parallel()
	u := newShellUser(t, shortDir(t))
	expect.NoError(t, os.Mkdir(u.folder, 0o700))
	listener, err := net.Listen("unix", filepath.Join(u.folder, "server.sock"))
	expect.NoError(t, err)
	context.AfterFunc(t.Context(), func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprintln(conn, `{"pid": 1, "version": "0.0.1"}`)
			request := make([]byte, 1000)
			_, _ = conn.Read(request)
			if bytes.Contains(request, []byte("tools/list")) {
				fmt.Fprintln(conn, `{"result": {"tools": [{"name": "old", "inputSchema": {"type": "object"}}]}}`)
				_, _ = conn.Read(request)
			}
			_ = conn.Close()
		}
	}()
	has(t, u.fails("start"), "version 0.0.1 is already running")
	has(t, u.fails("call", "old"), "has version 0.0.1", "outcome is unknown")
	has(t, u.fails("stop"), "without saying that its browser is closed")
}
