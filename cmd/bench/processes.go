package main

import (
	"fmt"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

const exitTimeout = 15 * time.Second

// command prepares a program that keeps its files in dir and inherits no setting or proxy from the user's environment.
func (b *bench) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.scratch, "TMPDIR=" + dir, "LANG=C.UTF-8", "DO_NOT_TRACK=1",
	}
	return cmd
}

// daemons returns the ids that agent-browser wrote into a session's private socket folder.
func daemons(dir string) (ids []int) {
	files, _ := filepath.Glob(filepath.Join(dir, "*.pid"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		if id, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// family returns the running processes with these ids, and all those under them.
func family(roots ...int) (members []browsertest.Process) {
	others := browsertest.Processes()
	for ids := slices.Clone(roots); len(ids) > 0; ids = ids[1:] {
		others = slices.DeleteFunc(others, func(p browsertest.Process) bool {
			belongs := p.PID == ids[0] || p.Parent == ids[0]
			if belongs {
				members = append(members, p)
				ids = append(ids, p.PID)
			}
			return belongs
		})
	}
	return members
}

// resident returns the megabytes in RAM of these processes alone, and with all those under them.
func resident(roots ...int) (own, tree float64) {
	for _, p := range family(roots...) {
		megabytes := float64(p.ResidentKB) * 1024 / 1e6
		tree += megabytes
		if slices.Contains(roots, p.PID) {
			own += megabytes
		}
	}
	return own, tree
}

// proportionalBelow returns the megabytes of the processes under root, with each shared page divided among those
// that map it. Only Linux tells that, and elsewhere it is NaN.
func proportionalBelow(root int) (megabytes float64) {
	if runtime.GOOS != "linux" {
		return math.NaN()
	}
	for _, pid := range browsertest.Descendants(root, "") {
		// A process that has just ended has no file, and counts as nothing.
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := strings.Cut(string(text), "\nPss:")
		var kilobytes float64
		_, _ = fmt.Sscan(rest, &kilobytes)
		megabytes += kilobytes * 1024 / 1e6
	}
	return megabytes
}

// awaitExit waits until the processes have ended, so that none takes time from the next turn. It kills those that stay.
func awaitExit(started []browsertest.Process) error {
	left := awaitGone(started)
	for _, p := range left {
		slog.Warn("killing a process that did not end", "pid", p.PID, "command", fmt.Sprintf("%.80s", p.CommandLine))
		if process, err := os.FindProcess(p.PID); err == nil {
			_ = process.Kill()
		}
	}
	left = awaitGone(left)
	if len(left) > 0 {
		return fmt.Errorf("process %d could not be ended", left[0].PID)
	}
	return nil
}

func awaitGone(left []browsertest.Process) []browsertest.Process {
	poll := time.NewTicker(50 * time.Millisecond)
	defer poll.Stop()
	for deadline := time.Now().Add(exitTimeout); len(left) > 0 && time.Now().Before(deadline); {
		<-poll.C
		running := browsertest.Processes()
		left = slices.DeleteFunc(left, func(p browsertest.Process) bool {
			return !slices.ContainsFunc(running, func(r browsertest.Process) bool {
				return r.PID == p.PID && r.CommandLine == p.CommandLine
			})
		})
	}
	return left
}
