//go:build long

package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// openTestPage starts a browser for the length of a test.
func openTestPage(t *testing.T, config Config) *Page {
	t.Helper()
	config.Path = browsertest.Chrome(t)
	config.Args = []string{browsertest.LoopbackOnly}
	config.Fast = true
	b := New(config)
	t.Cleanup(b.Close)
	p, err := b.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestLongTypedTextIsConcealedInAllOfARequest(t *testing.T) {
	ctx := t.Context()
	p := openTestPage(t, Config{Debug: true, Conceal: strings.NewReplacer("swordfish", "{{hidden}}").Replace})
	site := browsertest.NewSite(t)
	site.Handle("/api", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-User", "swordfish")
		w.Header().Set("Content-Location", "/home#swordfish")
	})
	// The address and one header are cut at their 500th character, which is within the typed text.
	address := site.Page("/", `<script>
		const headers = {'X-Answer': 'swordfish', 'X-Long': '?'.padEnd(495, 'x') + 'swordfish'};
		fetch((origin + '/api?').padEnd(495, 'x') + 'swordfish', {headers})
			.then((answer) => answer.text()).then(() => document.body.append('Sent'))</script><body>`)
	if _, err := p.Navigate(ctx, address); err != nil {
		t.Fatal(err)
	}
	if _, err := p.WaitFor(ctx, Condition{Kind: "text", Text: "Sent"}, time.Minute); err != nil {
		t.Fatal(err)
	}
	requests := p.Requests()
	fetched := requests[slices.IndexFunc(requests, func(r RequestInfo) bool { return r.Type == "fetch" })]
	detail, err := p.Request(ctx, fetched.Index, 1000)
	if err != nil {
		t.Fatal(err)
	}
	if shown := fmt.Sprint(fetched, detail); strings.Contains(shown, "sword") {
		t.Errorf("the typed text shows in %s", shown)
	}
	if got := detail.RequestHeaders["X-Answer"]; got != "{{hidden}}" {
		t.Errorf("X-Answer is %q among %v", got, detail.RequestHeaders)
	}
	expect.Contains(t, detail.RequestHeaders["X-Long"], "?xxx")
	if got := detail.ResponseHeaders["Content-Location"]; got != "/home#{{hidden}}" {
		t.Errorf("Content-Location is %q", got)
	}
}

func TestLongAListThatCannotBeCheckedIsNotComplete(t *testing.T) {
	gone := listFrame{page: openTestPage(t, Config{}), frameID: "frame-99"}
	if reason := gone.undrawnRows(t.Context(), Recipe{Rows: "li"}); !strings.Contains(reason, "frame-99") {
		t.Errorf("a list whose frame has gone stopped for the reason %q", reason)
	}
}
