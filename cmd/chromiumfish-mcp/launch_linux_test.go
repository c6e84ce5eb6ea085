package main_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLaunchFailuresNameTheirMend(t *testing.T) {
	t.Parallel()
	broken := t.TempDir()
	expect.NoError(t, os.WriteFile(filepath.Join(broken, "libnss3.so"), nil, 0o600))
	deep := filepath.Join(t.TempDir(), strings.Repeat("d", 100))
	expect.NoError(t, os.Mkdir(deep, 0o700))
	for want, env := range map[string][]string{
		"There is no display. Drop --headed": {"DISPLAY=", "WAYLAND_DISPLAY=", "XDG_SESSION_TYPE=",
			"CHROMIUMFISH_MCP_HEADED=true"},
		"A system library is missing":  {"LD_LIBRARY_PATH=" + broken},
		"Set TMPDIR to a shorter path": {"TMPDIR=" + deep},
	} {
		serve(t, env).Fails("open_page", nil, "launch_failed", "not_started").Has(want)
	}
}

// unprivileged makes a command run in a home of its own, as the present user or, in place of root, as nobody.
func unprivileged(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	home := shortDir(t)
	cmd.Dir = home
	cmd.Env = append(cmd.Environ(), "HOME="+home, "TMPDIR="+home, "CHROMIUMFISH_CACHE_DIR="+home)
	if os.Geteuid() == 0 {
		const nobody = 65534
		expect.NoError(t, os.Chown(home, nobody, nobody))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}

func serveUnprivileged(t *testing.T, flags ...string) *toolstest.Process {
	t.Helper()
	cmd := toolstest.Command(t, nil, flags...)
	unprivileged(t, cmd)
	// The binary was built in a folder that other users can't enter.
	expect.NoError(t, exec.Command("cp", cmd.Path, cmd.Dir).Run())
	cmd.Path = filepath.Join(cmd.Dir, filepath.Base(cmd.Path))
	return toolstest.Start(t, cmd)
}

// hasSandbox starts the browser without the server, to learn whether this machine lets it have a sandbox.
func hasSandbox(t *testing.T) bool {
	t.Helper()
	cmd := exec.Command(browsertest.Chrome(t), "--headless", "--disable-background-networking",
		browsertest.LoopbackOnly, "--user-data-dir=profile", "--dump-dom", "about:blank")
	unprivileged(t, cmd)
	_, log, code := toolstest.Run(t, cmd)
	if code != 0 && !regexp.MustCompile(`(?i)sandbox|namespace`).MatchString(log) {
		t.Fatalf("the browser alone exited with %d: %s", code, log)
	}
	return code == 0
}

func TestAUserWhoIsNotRootKeepsTheSandbox(t *testing.T) {
	t.Parallel()
	mustStart := hasSandbox(t)
	p := serveUnprivileged(t)
	r := p.Call("navigate", args{"url": browsertest.NewSite(t).URL})
	if r.IsError && !mustStart {
		// Some containers allow no sandbox at all, and then the user has to give it up explicitly.
		t.Log("this machine has no sandbox")
		r.Has("There is no usable sandbox")
		return
	}
	r.Is("status", 200)
	has(t, commandLines(p.Cmd), "--type=renderer")
	lacks(t, commandLines(p.Cmd), " --no-sandbox")
}

func TestAMissingSandboxIsNamedAndItsMendWorks(t *testing.T) {
	t.Parallel()
	flags := []string{
		"--browser-arg=" + browsertest.LoopbackOnly, "--browser-arg=--disable-namespace-sandbox",
		"--browser-arg=--disable-setuid-sandbox",
	}
	serveUnprivileged(t, flags...).Fails("open_page", nil, "launch_failed", "not_started").
		Has("There is no usable sandbox", "--browser-arg=--no-sandbox")
	serveUnprivileged(t, append(flags, "--browser-arg=--no-sandbox")...).Go(browsertest.NewSite(t).URL).
		Is("status", 200)
}

func TestAnInstalledSandboxHelperIsOffered(t *testing.T) {
	t.Parallel()
	// Like a download on Ubuntu, this browser starts only with a helper.
	browser := shellScript(t, `test -u "$CHROME_DEVEL_SANDBOX" || { echo 'No usable sandbox!' >&2; exit 1; }
		exec `+browsertest.Chrome(t)+` "$@"`)
	serve(t, []string{"CHROME_DEVEL_SANDBOX="}, "--chrome-path", browser).OK("open_page", nil)
	serve(t, []string{"CHROME_DEVEL_SANDBOX=/the/users/own"}, "--chrome-path", browser).
		Fails("open_page", nil, "launch_failed", "not_started").Has("no usable sandbox", "AppArmor")
}

func TestDoctorPrintsTheAppArmorProfileAndTheMissingFonts(t *testing.T) {
	t.Parallel()
	env, binary := cachedFork(t, noSandbox)
	programs := t.TempDir()
	expect.WriteProgram(t, filepath.Join(programs, "fc-list"),
		"#!/bin/sh\nprintf 'Liberation Sans\\nLiberation Serif\\nLiberation Mono\\nOther,Caladea\\n'")
	checks := consult(t, append(env, "PATH="+programs))
	has(t, checks["sandbox"], "fail: ", `profile chromiumfish "`+binary+`" flags=(unconfined) {`, "userns,")
	has(t, checks["fonts"], "warn: ", "families: Carlito ", "install fonts-crosextra-carlito")
	lacks(t, checks["fonts"], "aladea", "iberation")
}

func TestASnapGetsItsFilesWhereItSeesThem(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	common := filepath.Join(home, "snap", "chromium", "common")
	snap := filepath.Join(t.TempDir(), "snap", "bin", "chromium")
	expect.WriteProgram(t, snap, `#!/bin/sh
		case "$*" in *"--user-data-dir=$HOME/"[!.]*) exec `+browsertest.Chrome(t)+` "$@" ;; esac`)
	env := []string{"HOME=" + home, "CHROME_BIN=" + shellScript(t, "exec "+snap+` "$@"`)}
	// The browser can't write where the output folder is, which may also be another file system.
	output, err := os.MkdirTemp("/dev/shm", "cfm")
	expect.NoError(t, err)
	defer os.RemoveAll(output)
	hidden := filepath.Join(home, ".private", "a.txt")
	expect.Write(t, hidden, "text")

	site := browsertest.NewSite(t)
	finish := make(chan struct{})
	site.Handle("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=a.bin")
		w.Header().Set("Content-Type", "application/zip")
		_, _ = w.Write(make([]byte, 4096))
		w.(http.Flusher).Flush()
		select {
		case <-finish:
		case <-r.Context().Done():
		}
	})
	p := serve(t, env, "--output-dir", output, "--upload-dir", home)
	p.Go(site.Page("/", `<input type=file><iframe src=/file></iframe>`))
	browsertest.Eventually(t, "a download in the snap's folder", func() bool {
		partial, _ := filepath.Glob(filepath.Join(common, "*", "*.crdownload"))
		return len(partial) > 0
	})
	close(finish)
	browsertest.Eventually(t, "the download in the output folder", func() bool {
		info, err := os.Stat(filepath.Join(output, "a.bin"))
		return err == nil && info.Size() == 4096
	})
	p.Fails("upload_file", args{"target": "input", "paths": []string{hidden}}, "upload_refused", "not_started").
		Has("is a snap")
	p.Stop()
	if left, _ := os.ReadDir(common); len(left) > 0 {
		t.Errorf("the snap's folder still holds %v", left)
	}
	serve(t, env, "--profile-dir", t.TempDir()).Fails("open_page", nil, "profile_unusable", "not_started").
		Has("is a snap")
}
