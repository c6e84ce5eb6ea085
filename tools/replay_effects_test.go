package tools_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const (
	plainForm = `<form method=post action=/save><input name=n aria-label=Name><button>Save</button></form>`
	fetchForm = `<input id=n aria-label=Name><p id=out></p><button onclick="
		fetch('http://tracker.localhost:1/hit').catch(() => {});
		fetch('/save', {method: 'POST'}).then(r => r.text()).then(html => out.innerHTML = html)">Save</button>`
)

// formRig records filling in and saving a form, with an answer that a test can change.
type formRig struct {
	*rig
	answer atomic.Pointer[http.HandlerFunc]
}

func newFormRig(t *testing.T) *formRig {
	t.Helper()
	r := &formRig{rig: newRig(t)}
	r.site.Handle("/save", func(w http.ResponseWriter, request *http.Request) { (*r.answer.Load())(w, request) })
	for _, path := range []string{"/orders/17", "/orders/9041", "/orders/new"} {
		r.site.Page(path, "<title>Order</title>Thank you")
	}
	return r
}

func (r *formRig) record(form string, answer http.HandlerFunc) []args {
	r.html.Store(form)
	r.answer.Store(&answer)
	r.Go(r.site.URL)
	r.OK("type_text", args{"target": "input", "text": "Ada"})
	r.Click("button")
	return r.take()
}

func (r *formRig) answering(answer http.HandlerFunc, steps []args) string {
	r.answer.Store(&answer)
	return r.play(nil, steps...)
}

func TestLongReplayComparesWhatAStepLedTo(t *testing.T) {
	t.Parallel()
	html := browsertest.HTML
	r := newFormRig(t)
	steps := r.record(plainForm, redirect(303, "/orders/17"))
	same(t, r.answering(redirect(303, "/orders/9041?token=a1b2"), steps), "")
	expect.Contains(t, r.answering(html("Nope"+plainForm), steps),
		"step 3 of 3", "/orders/:number", "came back", "Nope")
	expect.Contains(t, r.answering(status(500, text("Oops")), steps), "step 3 of 3", "2xx", "answered 500")

	steps[2]["expect"] = args{"url": "/orders", "status": 200, "text": "thank you", "noText": "Oops", "title": "Order"}
	same(t, r.answering(redirect(303, "/orders/17"), steps), "")
	steps[2]["expect"] = args{"text": "Shipped", "timeoutMs": 100}
	expect.Contains(t, r.play(nil, steps...), "step 3 of 3", "Shipped", "Thank you")

	steps = r.record(fetchForm, text("<b role=alert>Saved as number 1</b>"))
	same(t, r.answering(text("<b role=alert>Saved as number 22</b>"), steps), "")
	expect.Contains(t, r.answering(status(500, text("")), steps), "POST", "/save", "answered 500")
	expect.Contains(t, r.answering(text("<b class=error>Dieser Name ist vergeben</b>"), steps), "rejected", "vergeben")
	expect.Contains(t, r.answering(text("That name is already taken"), steps), "rejected", "already taken")

	// A step that says nothing of its effect still fails on a server's error.
	delete(steps[2], "ledTo")
	expect.Contains(t, r.answering(status(500, text("")), steps), "answered 500")
	same(t, r.answering(text("Saved"), steps), "")
}

func TestReplayWaitsForASlowAnswer(t *testing.T) {
	t.Parallel()
	r := newFormRig(t)
	steps := r.record(fetchForm, text("Saved"))
	expect.Contains(t, r.answering(after(3500*time.Millisecond, status(500, text(""))), steps), "answered 500")
}

func TestReplayNoticesAFormThatStays(t *testing.T) {
	t.Parallel()
	r := newFormRig(t)
	// The form is on show at the address that it posts to, and no answer redirects, so only its fields tell.
	r.answer.Store(new(browsertest.HTML(plainForm)))
	r.Go(r.site.URL + "/save")
	r.answer.Store(new(browsertest.HTML("Danke")))
	r.OK("type_text", args{"target": "input", "text": "Ada", "submit": true})
	steps := r.take()
	expect.Contains(t, r.answering(browsertest.HTML(plainForm), steps), "step 2 of 2", "the form is still there")
}

func TestRecordingWarnsOfAPlainPassword(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(c *tools.Config) { c.RecordFile = t.TempDir() + "/steps.json" })
	c.Go(site.Page("/", `<input id=user><input id=pin type=password>`))
	c.OK("type_text", args{"target": "#user", "text": "ada"}).Lacks("--secrets")
	c.OK("type_text", args{"target": "#pin", "text": "1234"}).Has("step 3", "--secrets")
	c.OK("fill_form", args{"fields": []args{{"target": "#pin", "value": "1234"}}}).Has("step 4", "--secrets")
}

func TestReplayChecksTheWholeFileFirst(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	config := toolstest.Config(t)
	config.Mode = "draft"
	config.Confirm = []string{"reload"}
	server, err := tools.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	const typing = `"tool": "type_text", "arguments": {"target": "input", `
	for step, want := range map[string]string{
		`"tool": "save_pdf"`:                            "--caps automation",
		`"tool": "click", "arguments": {"target": "a"}`: "--mode draft",
		`"tool": "reload"`:                              "--confirm",
		`"tool": "hover"`:                               "target is required",
		`"tool": "hover", "arguments": {"target": "a >> row=Ada"}`:         "malformed",
		`"tool": "navigate", "arguments": {"url": "ftp://a.localhost/"}`:   "http",
		`"tool": "wait_for", "arguments": {"condition": {"kind": "text"}}`: "needs text",
		`"tool": "get_text", "expect": {"txt": "a"}`:                       "txt is unknown",
		`"tool": "get_text", "expect": {}`:                                 "checks nothing",
		`"tool": "get_text", "expects": "a"`:                               `Write "expect"`,
		typing + `"text": "a", "submit": true}`:                            "submit is not allowed",
		typing + `"text": "{{secret:PW}}"}`:                                "no secret PW",
		typing + `"text": "{{name}}"}`:                                     "--var name=VALUE",
	} {
		recording := `{"version": 2, "steps": [{"tool": "navigate", "arguments": {"url": "` + site.URL + `"}}, ` +
			"{" + step + "}]}"
		err := server.Replay(t.Context(), []byte(recording), &strings.Builder{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", step, err, want)
		}
	}
	same(t, len(site.Requests("/")), 0)
}
