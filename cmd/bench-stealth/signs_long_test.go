//go:build linux && long

package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestLongAStoppedRunLeavesNoProcess(t *testing.T) {
	dir := t.TempDir()
	b := bench{chrome: filepath.Join(dir, "chrome"), scratch: dir}
	// This browser hangs, once it has listed the children of xvfb-run: Xvfb and itself.
	script := "#!/bin/sh\ncat /proc/$PPID/task/$PPID/children >\"$0.pids\"\nexec sleep 60\n"
	if err := os.WriteFile(b.chrome, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var run sync.WaitGroup
	run.Go(func() { _ = b.undriven(ctx, "about:blank") })
	var pids []string
	browsertest.Eventually(t, "the start", func() bool {
		listed, _ := os.ReadFile(b.chrome + ".pids")
		pids = strings.Fields(string(listed))
		return len(pids) == 2
	})
	cancel()
	run.Wait()
	for _, pid := range pids {
		browsertest.Eventually(t, "the end of process "+pid, func() bool {
			command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
			return len(command) == 0
		})
	}
}
