package tools_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestHTTPCallsOnOneBrowser(t *testing.T) {
	address := listenAsShop(t)
	site := browsertest.NewSite(t)
	home := site.Page("/", `<title>Home</title><p id="out"></p>`)
	first := toolstest.Dial(t, address, serverToken, eachRevision()[sessionRevision]...)
	first.Go(home)
	expect.NoError(t, first.Close())
	c := toolstest.Dial(t, address, serverToken)
	// The page has outlived its client.
	c.OK("list_pages", nil).Has(home)

	operator := newPeer(t, address, serverToken, statelessRevision)
	running := func(count int) {
		t.Helper()
		operator.awaitMetric(fmt.Sprintf(`chromiumfish_calls_running{session="buyer"} %d`, count))
	}
	waitFor := func(text string) args {
		return args{"condition": args{"kind": "text", "text": text}, "timeoutMs": 60_000}
	}
	show := func(text string) { script(c, fmt.Sprintf("out.textContent = %q", text)) }

	t.Run("a cancellation reaches only its sender's call", func(t *testing.T) {
		quitter := newPeer(t, address, serverToken, sessionRevision)
		quitting := quitter.begin(t.Context(), 7, "wait_for", waitFor("never"))
		leaver := newPeer(t, address, serverToken, sessionRevision)
		leaving := leaver.begin(t.Context(), 7, "wait_for", waitFor("never"))
		connection, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		operator.begin(connection, 7, "wait_for", waitFor("never"))
		stayers := []func() httpAnswer{
			newPeer(t, address, serverToken, sessionRevision).begin(t.Context(), 7, "wait_for", waitFor("ready")),
			operator.begin(t.Context(), 7, "wait_for", waitFor("ready")),
		}
		running(5)
		newPeer(t, address, sellerToken, statelessRevision).cancel(7)
		operator.cancel(7)
		quitter.cancel(7)
		expect.Lacks(t, quitting().body, `"result"`, `"error"`)
		leaver.send(t.Context(), http.MethodDelete, "/mcp", "")
		expect.Lacks(t, leaving().body, `"result"`, `"error"`)
		hangUp()
		running(2)
		show("ready")
		for _, answer := range stayers {
			expect.Contains(t, answer().body, `"id":7,"result"`, `"ok":true`)
		}
	})

	t.Run("progress goes to its own client", func(t *testing.T) {
		older := newPeer(t, address, serverToken, sessionRevision)
		briefly := args{"condition": args{"kind": "text", "text": "never"}, "timeoutMs": 1800}
		a := older.begin(t.Context(), "a", "wait_for", briefly)
		b := operator.begin(t.Context(), "b", "wait_for", briefly)
		toA, toB := a().body, b().body
		expect.Contains(t, toA, `"progressToken":"a"`, `"id":"a","result"`)
		expect.Contains(t, toB, `"progressToken":"b"`, `"id":"b","result"`)
		expect.Lacks(t, toA, `"b"`)
		expect.Lacks(t, toB, `"progressToken":"a"`)
		c.OK("list_pages", nil).Lacks("cancelled")
	})

	for revision, outcome := range map[string]string{sessionRevision: "completed", statelessRevision: "may have"} {
		t.Run("a dropped action in "+revision, func(t *testing.T) {
			release := make(chan struct{})
			slow := site.Handle("/"+revision, func(w http.ResponseWriter, r *http.Request) {
				select {
				case <-release:
					browsertest.HTML("Arrived")(w, r)
				case <-r.Context().Done():
				}
			})
			connection, hangUp := context.WithCancel(t.Context())
			answer := newPeer(t, address, serverToken, revision).begin(connection, 1, "navigate", args{"url": slow})
			site.Await("/" + revision)
			hangUp()
			answer()
			if revision == sessionRevision {
				running(1)
				close(release)
			}
			toolstest.Dial(t, address, sellerToken).OK("get_status", nil).Lacks("cancelled")
			var r toolstest.Result
			browsertest.Eventually(t, "word of the call", func() bool {
				r = c.OK("get_status", nil)
				return r.Str("notice") != ""
			})
			r.Has("call of navigate", outcome)
		})
	}

	t.Run("the browser can't use the port, even with the token", func(t *testing.T) {
		attempt := fmt.Sprintf(`fetch(%q, {method: 'POST', headers: {Authorization: 'Bearer %s',
			'Content-Type': 'application/json'}, body: '{"jsonrpc":"2.0","id":1,"method":"ping"}'})
			.then((answer) => answer.text(), () => 'refused')`, address+"/mcp", serverToken)
		for _, page := range []string{home, address + "/healthz"} {
			c.Call("navigate", args{"url": page})
			expect.Contains(t, script(c, attempt), "refused")
		}
		c.OK("read_page", nil).Has("answers no browser")
	})
}
