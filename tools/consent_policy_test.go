package tools

import (
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestConsentKeepsToReadModeAndPause(t *testing.T) {
	t.Parallel()
	s, err := New(Config{Mode: "read", Caps: []string{"automation"}, Browser: browser.Config{
		Path: browsertest.Chrome(t), Args: []string{browsertest.LoopbackOnly}, OutputDir: t.TempDir(),
		Consent: browser.ConsentReject,
	}})
	expect.NoError(t, err)
	defer s.Close()
	site := browsertest.NewSite(t)
	wantAnswer := func(tool string, arguments object, part string) {
		t.Helper()
		if got := string(callWithin(t, s, time.Minute, tool, arguments).Value()); !strings.Contains(got, part) {
			t.Errorf("%s answered %s, without %s", tool, got, part)
		}
	}
	const bar = `<p>Tea</p><form method=post action=/choice style="position:fixed;bottom:0">We use cookies. `

	wantAnswer("navigate", object{"url": site.Page("/form", bar+"<button>Reject</button>")}, "--mode does not allow")
	if sent := site.Requests("/choice"); len(sent) > 0 {
		t.Errorf("the form was sent: %v", sent)
	}

	pages := object{"urls": []string{site.Page("/", bar+`<button type=button onclick="form.remove()">Reject</button>`)}}
	s.session.SetPaused(true)
	wantAnswer("read_pages", pages, `"code":"paused"`)
	s.session.SetPaused(false)
	wantAnswer("read_pages", pages, `"status":"rejected"`)
}
