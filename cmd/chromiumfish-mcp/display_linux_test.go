package main_test

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestLongAVirtualDisplayKeepsThePersonaAndEndsWithTheServer(t *testing.T) {
	t.Parallel()
	profile := t.TempDir()
	p, _ := passUnnoticed(t, []string{"DISPLAY=", "TMPDIR=" + shortDir(t)},
		"--virtual-display", "--persona-seed", "alice", "--profile-dir", profile)
	lacks(t, commandLines(p.Cmd), "--headless")
	p.OK("get_status", nil).Is("policy.headed", true).Is("policy.virtualDisplay", true)
	if runningPersona(t, p).Screen != decodePersona(t, succeeds(t, nil, "persona", "alice")).Screen {
		t.Error("the seed has another screen than it has headless")
	}

	p.Go(browsertest.NewSite(t).Page("/", `<button onclick="print(); document.title = 'Past it'">Print</button>`))
	p.Click("button").Is("title", "Past it")

	servers := browsertest.Descendants(p.Cmd.Process.Pid, "Xvfb")
	if len(servers) != 1 {
		t.Fatalf("the X servers are %v", servers)
	}
	expect.NoError(t, p.Cmd.Process.Kill())
	browsertest.Eventually(t, "Xvfb to exit", func() bool { return !browsertest.Alive(servers[0]) })
}

func TestTheForkRunsOnAVirtualDisplayAndTellsOfItsScreen(t *testing.T) {
	t.Parallel()
	env, log := double(t)
	p := serve(t, append(env, "DISPLAY=", "WAYLAND_DISPLAY="), "--virtual-display", "--headed")
	p.OK("open_page", nil).Has("the persona's 1600x900: the virtual display is 1920x1080")
	lacks(t, expect.Read(t, log), "--screen-info", "Emulation.updateScreen")
}
