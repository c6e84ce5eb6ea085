package main_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// mirror serves a release that wraps the installed browser. The archive trickles until finish is called.
type mirror struct {
	env       []string
	cache     string
	size      int
	downloads atomic.Int32
	finish    func()
}

func newMirror(t *testing.T, checksum func(archive []byte) string) *mirror {
	t.Helper()
	archive := wrappedBrowser(t)
	site := browsertest.NewSite(t)
	finished := make(chan struct{})
	m := &mirror{cache: t.TempDir(), size: len(archive), finish: sync.OnceFunc(func() { close(finished) })}
	m.env = []string{"CHROME_BIN=", "CHROMIUMFISH_CACHE_DIR=" + m.cache, "CHROMIUMFISH_MCP_DOWNLOAD_MIRROR=" + site.URL}
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".sha256") {
			if sum := checksum(archive); sum != "" {
				fmt.Fprintln(w, sum)
			} else {
				http.NotFound(w, r)
			}
			return
		}
		m.downloads.Add(1)
		w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
		for rest := bytes.NewReader(archive); rest.Len() > 0 && r.Context().Err() == nil; {
			select {
			case <-finished:
				_, _ = io.Copy(w, rest)
			case <-time.After(20 * time.Millisecond):
				_, _ = io.CopyN(w, rest, 100)
				w.(http.Flusher).Flush()
			}
		}
	})
	return m
}

func trueChecksum(archive []byte) string { return fmt.Sprintf("%x", sha256.Sum256(archive)) }

func wrappedBrowser(t *testing.T) []byte {
	t.Helper()
	padding := make([]byte, 1<<20)
	_, _ = rand.Read(padding)
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for name, body := range map[string][]byte{
		"build/chrome":        fmt.Appendf(nil, "#!/bin/sh\nexec %q \"$@\"\n", browsertest.Chrome(t)),
		"build/resources.pak": padding,
	} {
		expect.NoError(t, files.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(body))}))
		_, err := files.Write(body)
		expect.NoError(t, err)
	}
	expect.NoError(t, files.Close())
	expect.NoError(t, zipped.Close())
	return archive.Bytes()
}

func TestLongOneDownloadOutlivesItsCallAndServesTwoServers(t *testing.T) {
	t.Parallel()
	m := newMirror(t, trueChecksum)
	page := args{"url": browsertest.NewSite(t).URL}
	first := dial(t, m.env)
	second := dial(t, m.env)
	has(t, first.call("before", "get_status", nil), "not downloaded yet")

	first.begin("cancelled", "navigate", page)
	progress := first.progress("cancelled")
	if progress.Get("total").Int() != m.size || progress.Get("progress").Int() <= 0 || progress.Get("message").
		Str() != "Downloading ChromiumFish" {
		t.Errorf("the progress of %d bytes is %v", m.size, progress)
	}
	first.cancel("cancelled")
	second.begin("waiting", "navigate", page)
	second.progress("waiting")
	m.finish()

	has(t, second.result("waiting"), `"status":200`)
	has(t, first.call("again", "navigate", page), `"status":200`)
	status := gson.NewFrom(first.call("after", "get_status", nil))
	has(t, status.Get("browserPath").Str(), filepath.Join(m.cache, download.DefaultVersion))
	if m.downloads.Load() != 1 || status.Has("fallback") {
		t.Errorf("the archive was fetched %d times, and the status is %v", m.downloads.Load(), status)
	}
}

func TestAnUnverifiedArchiveNeverFallsBack(t *testing.T) {
	t.Parallel()
	for _, checksum := range []string{strings.Repeat("0", 64), "", "<html>"} {
		m := newMirror(t, func([]byte) string { return checksum })
		m.finish()
		p := serve(t, m.env)
		p.Fails("open_page", nil, "download_failed", "not_started").Has("checksum")
		p.OK("get_status", nil).Is("running", false).Has("not downloaded yet")
		has(t, refuses(t, m.env, "install"), "checksum")
	}
}

func TestAnUnreachableRelease(t *testing.T) {
	t.Parallel()
	env := []string{"CHROME_BIN="}
	site := browsertest.NewSite(t)
	auto := serve(t, env)
	auto.Go(site.URL).Is("status", 200).Has("Using the system browser", "as a fallback")
	auto.Go(site.URL).Lacks("fallback")
	auto.OK("get_status", nil).Is("fallback", true).Is("engine", "system").Has("as a fallback")
	has(t, auto.Log(), "as a fallback")

	serve(t, env, "--engine", "chromiumfish").Fails("open_page", nil, "download_failed", "not_started").
		Has("unavailable")
	serve(t, nil, "--engine", "chromiumfish").Fails("open_page", nil, "launch_failed", "not_started").
		Has("is not a ChromiumFish build")
	has(t, refuses(t, env, "install"), "unavailable")
}

func TestInstallDrawsABarOnATerminal(t *testing.T) {
	t.Parallel()
	m := newMirror(t, trueChecksum)
	screen, terminal, err := pty.Open()
	expect.NoError(t, err)
	defer screen.Close()
	var path strings.Builder
	cmd := toolstest.Command(t, m.env, "install")
	cmd.Stdout = &path
	cmd.Stderr = terminal
	expect.NoError(t, cmd.Start())
	expect.NoError(t, terminal.Close())
	defer time.AfterFunc(20*time.Second, m.finish).Stop()
	var shown []byte
	for chunk := make([]byte, 4096); err == nil; {
		var n int
		n, err = screen.Read(chunk)
		shown = append(shown, chunk[:n]...)
		if bytes.Contains(shown, []byte("% |")) {
			m.finish()
		}
	}
	expect.NoError(t, cmd.Wait())
	has(t, string(shown), "\rDownloading ChromiumFish", "% |")
	has(t, expect.Read(t, strings.TrimSpace(path.String())), "exec ")

	if again := succeeds(t, m.env, "install"); again != path.String() || m.downloads.Load() != 1 {
		t.Errorf("a second install printed %q after %d downloads", again, m.downloads.Load())
	}
}

func TestLongTheProbeIsCachedAndCheckedAgainstTheBrowser(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	starts := filepath.Join(t.TempDir(), "starts")
	wrapper := shellScript(t, fmt.Sprintf(`printf x >>%q; exec %q "$@"`, starts, browsertest.Chrome(t)))
	launch := func(wantStarts int) string {
		t.Helper()
		expect.NoError(t, os.WriteFile(starts, nil, 0o600))
		p := serve(t, []string{"CHROMIUMFISH_CACHE_DIR=" + cache}, "--chrome-path", wrapper)
		defer p.Stop()
		p.OK("open_page", nil)
		if got := len(expect.Read(t, starts)); got != wantStarts {
			t.Errorf("the browser was started %d times, want %d", got, wantStarts)
		}
		return p.OK("get_status", nil).Str("browserVersion")
	}
	version := launch(2)
	launch(1)

	// The browser behind an unchanged wrapper has been upgraded.
	probes, _ := filepath.Glob(filepath.Join(cache, "mcp", "probes", "*"))
	expect.NoError(t,
		os.WriteFile(probes[0], []byte(strings.ReplaceAll(expect.Read(t, probes[0]), version, "99.0.0.1")), 0o600))
	if got := launch(3); got != version {
		t.Errorf("the version is %s, want %s", got, version)
	}

	expect.NoError(t, os.Chtimes(wrapper, time.Time{}, time.Now().Add(time.Hour)))
	serve(t, []string{"CHROMIUMFISH_CACHE_DIR=" + cache}, "--chrome-path", wrapper).OK("get_status", nil).
		Is("engine", "unknown")
}
