//go:build long

package main_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLongEachFailsIfAHARFileLacksRequests(t *testing.T) {
	site := browsertest.NewSite(t)
	dir := t.TempDir()
	recording, table := filepath.Join(dir, "visit.json"), filepath.Join(dir, "sites.csv")
	expect.Write(t, recording, `{"version": 2, "steps": [{"tool": "navigate", "arguments": {"url": "{{site}}/"}}]}`)
	expect.Write(t, table, "site\n"+site.URL+"\n")
	cmd := toolstest.Command(t, nil, "replay", recording, "--each", table, "--har", filepath.Join(dir, "run.har"))
	var started sync.WaitGroup
	started.Add(1)
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		started.Wait()
		// The browser is running by now, so only the server finds the disk full.
		if err := unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 500, Max: 500}, nil); err != nil {
			t.Error(err)
		}
		browsertest.HTML("Welcome")(w, r)
	})
	var out, log strings.Builder
	cmd.Stdout = &out
	cmd.Stderr = &log
	expect.NoError(t, cmd.Start())
	started.Done()
	expect.Error(t, cmd.Wait(), "exit status 1")
	has(t, out.String(), `"verdict":"ok"`)
	has(t, log.String(), "row 1: --har: the file is valid, but lacks")
}
