package main_test

import (
	"syscall"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// startsAhead restores the default, which the other tests switch off.
const startsAhead = "CHROMIUMFISH_MCP_LAZY_START=false"

// standbyPID waits until a browser has been started ahead.
func standbyPID(t *testing.T, p *toolstest.Process) int {
	t.Helper()
	browsertest.Eventually(t, "the browser on standby", func() bool {
		return p.OK("get_status", nil).Get("standby").Bool()
	})
	return p.OK("get_status", nil).Is("running", false).Get("pid").Int()
}

func TestTheFirstCallGetsTheBrowserThatWasStartedAhead(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	p := serve(t, []string{startsAhead})
	pid := standbyPID(t, p)
	p.OK("list_pages", nil).Is("running", false).Is("pages", []any{})

	p.Go(site.Page("/", "<title>First</title>")).Is("title", "First")
	p.OK("get_status", nil).Is("running", true).Is("pid", pid).Lacks("standby")
	p.OK("list_pages", nil).Is("pages.0.pageId", "page-1").Lacks("page-2")
}

func TestABrowserThatDiesOnStandbyCostsNoCall(t *testing.T) {
	t.Parallel()
	p := serve(t, []string{startsAhead})
	expect.NoError(t, syscall.Kill(standbyPID(t, p), syscall.SIGKILL))
	browsertest.Eventually(t, "the standby to end", func() bool {
		return !p.OK("get_status", nil).Get("standby").Bool()
	})
	p.Go(browsertest.NewSite(t).URL).Is("status", 200).Lacks("notice")
}
