//go:build long

package browser

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestLongAWaitLeavesNoMarkOnTheResultOfAnAction(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	p := openTestPage(t, Config{})
	site := browsertest.NewSite(t)
	site.Page("/list", `<li>One<li>Two <button onclick="fetch('/save')">Save</button>`)
	// The click waits for this request, so the wait runs in the middle of it.
	waited := make(chan error, 1)
	site.Handle("/save", func(http.ResponseWriter, *http.Request) {
		_, err := p.WaitFor(ctx, Condition{Kind: "element", Target: Target{Selector: "li"}}, time.Minute)
		waited <- err
	})
	if _, err := p.Navigate(ctx, site.URL+"/list"); err != nil {
		t.Fatal(err)
	}

	result, err := p.Click(ctx, Target{Selector: "button"}, ClickOptions{})
	if err != nil {
		t.Fatal(err)
	}
	browsertest.Eventually(t, "the end of the wait", func() bool { return len(waited) > 0 })
	if err := <-waited; err != nil {
		t.Fatal(err)
	}
	if result.Matches != 0 || result.Note != "" {
		t.Errorf("the click on the only button reports %d matches, and the note %q", result.Matches, result.Note)
	}
}
