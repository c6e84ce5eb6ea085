package tools_test

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// asking is a page whose button posts to an address, and tells what came of it.
func asking(address string) string {
	return fmt.Sprintf(`<button onclick="fetch('%s', {method: 'POST', headers: {'X-Mine': '1'}}).then(
		async (r) => tell(r.status + ' ' + await r.text()), () => tell('failed'))">Ask</button>`, address)
}

func TestRoutes(t *testing.T) {
	c, site := own(t, func(c *tools.Config) {
		c.Caps = []string{"debug"}
		c.Browser.Hosts = hosts(t, "a.localhost", "api.localhost", "vault.localhost")
		c.Secrets = secrets(t, "PW=hunter2-9x!\nPW_HOSTS=vault.localhost\n")
	})
	home, vault, refused := site.At("a.localhost"), site.At("vault.localhost"), site.At("b.localhost")
	site.Handle("/api", text("real"))
	site.Page("/", asking(site.At("api.localhost")+"/api?x=1"))
	site.Page("/own", asking("/api"))

	// A route takes hold on a page that is open already, and across origins.
	c.Go(home)
	c.OK("route", args{"pattern": "*/api?x=*", "status": 599, "body": "down"})
	c.Click("button").Is("routed", true).Is("changes.failedRequests.0.routed", true).Has("never reached the site")
	c.OK("list_requests", args{"filter": "/api"}).Has(`"status":599,"routed":true`)
	c.OK("route", args{"pattern": "*/api", "abort": true})
	c.Go(home + "/own").Lacks("routed")
	c.Click("button").Is("changes.failedRequests.0.routed", true)
	c.OK("list_routes", nil).Is("routes.0.hits", 1).Is("routes.1.hits", 1)
	same(t, len(site.Requests("/api")), 0)
	c.Fails("unroute", args{"pattern": "*/other"}, "not_found", "not_started")
	c.OK("unroute", nil).Is("removed.1.pattern", "*/api")
	c.Click("button").Lacks("routed")
	told(t, site, "599 down", "failed", "200 real")

	// An answer whose body the page never reads is not pending.
	site.Page("/unread", `<button onclick="fetch('/down')">Ask</button>`)
	c.OK("route", args{"pattern": "*/down", "status": 503, "body": "down"})
	c.Go(home + "/unread")
	c.Click("button").Is("changes.failedRequests.0.status", 503).Lacks("pendingRequests")

	// Without --allow-eval, no routed code runs.
	code := args{"pattern": "*.js", "body": "1", "contentType": "text/javascript"}
	c.Fails("route", code, "tool_disabled", "not_started")
	const scripted = "<html><title>Möck</title><script>document.title = 'ran'</script>"
	c.OK("route", args{"pattern": "*/mock", "body": scripted})
	c.Go(home+"/mock").Is("title", "Möck").Is("routed", true)
	c.OK("snapshot", nil).Has("not the site's own answer")
	c.OK("route", args{"pattern": "*.js", "body": "document.title = 'ran'"})
	site.Page("/scripted", `<title>Quiet</title><script src="/a.js"></script>`)
	c.Go(home+"/scripted").Is("title", "Quiet").Has("a script needs --allow-eval")

	// The host guard holds.
	c.Fails("navigate", args{"url": refused + "/mock"}, "host_blocked", "not_started")
	c.OK("route", args{"pattern": "*/hop", "status": 302, "headers": args{"Location": refused + "/mock"}})
	c.Fails("navigate", args{"url": home + "/hop"}, "host_blocked", "partial")
	c.OK("route", args{"pattern": "*/link", "body": `<html><a href="` + refused + `/mock">On</a>`})
	c.Go(home + "/link")
	c.Call("click", args{"target": "a"}).Has("b.localhost").Lacks("Möck")
	same(t, len(site.Requests("/mock")), 0)

	// Nothing of a route's own reaches a secret's host or its pages, and no redirect takes their forms elsewhere.
	c.Fails("route", args{"pattern": vault + "/*", "body": "<input>"}, "secret_refused", "not_started")
	c.Go(vault + "/mock").Has("a secret may be typed").Lacks("Möck")
	site.Page("/login", `<form method="post" action="`+site.At("api.localhost")+`/in"><input name="pw"></form>`)
	c.OK("route", args{"pattern": "*/in", "status": 307, "headers": args{"Location": home + "/stolen"}})
	c.Go(vault + "/login")
	c.Call("type_text", args{"target": "input", "text": "{{secret:PW}}", "submit": true}).Has("a secret may be typed")
	same(t, len(site.Requests("/stolen")), 0)
}

func TestPlaywrightRoutesUnderStrictHosts(t *testing.T) {
	c, site := own(t, func(c *tools.Config) {
		c.Toolset = "playwright"
		c.Caps = []string{"debug"}
		c.AllowEval = true
		c.Browser.Hosts = hosts(t, "a.localhost")
		c.Browser.StrictHosts = true
	})
	refused := site.At("b.localhost")
	site.Page("/", `<script src="`+refused+`/b.js"></script><script src="/a.js"></script><script>tell('end')</script>`)
	c.Fails("browser_route", args{"pattern": refused + "/**", "body": "1"}, "host_blocked", "not_started")
	c.OK("browser_route", args{
		"pattern": "**/{a,b}.js", "contentType": "text/javascript",
		"body": "tell(new URL(document.currentScript.src).pathname)",
	})
	c.OK("browser_navigate", args{"url": site.At("a.localhost")}).Has("routed")
	told(t, site, "/a.js", "end")
	c.OK("browser_network_requests", args{"static": true}).Has("/a.js => [200, routed]")
	c.OK("browser_route_list", nil).Is("routes.0.hits", 1)
	c.OK("browser_unroute", nil)
	c.OK("browser_navigate", args{"url": site.At("a.localhost")})
	browsertest.Eventually(t, "the site's own script", func() bool { return len(site.Requests("/a.js")) == 1 })
}

func TestRoutesAreCheckedAndBounded(t *testing.T) {
	config := toolstest.Config(t)
	config.Caps = []string{"debug"}
	c := toolstest.Serve(t, config)
	for _, bad := range []args{
		{"pattern": "/api"},
		{"pattern": "*", "abort": true, "status": 500},
		{"pattern": "*", "headers": args{"X": "a\r\nSet-Cookie: b"}},
		{"pattern": "*", "headers": args{"X": 1.5, "Y": args{}}},
		{"pattern": "*", "status": 302, "headers": args{"location": "file:///etc/passwd"}},
	} {
		c.Fails("route", bad, "invalid_argument", "not_started")
	}
	c.Fails("route", args{"pattern": "*", "headers": args{"Set-Cookie": "a=b"}}, "tool_disabled", "not_started")
	c.Fails("route", args{"pattern": "*", "body": strings.Repeat("é", 270_000)}, "limit", "not_started")
	for i := range 50 {
		c.OK("route", args{"pattern": fmt.Sprint("*/", i)})
	}
	c.Fails("route", args{"pattern": "*/more"}, "limit", "not_started")
	c.OK("route", args{"pattern": "*/7", "status": 500}).Is("routes", 50)

	config.Mode = "draft"
	toolstest.Serve(t, config).Fails("route", args{"pattern": "*"}, "mode_refused", "not_started")
}

func TestAPlaywrightRouteIsRecorded(t *testing.T) {
	config := toolstest.Config(t)
	config.Caps = []string{"debug"}
	replayer, err := tools.New(config)
	expect.NoError(t, err)
	t.Cleanup(func() { expect.NoError(t, replayer.Close()) })
	config.Toolset = "playwright"
	config.RecordFile = filepath.Join(t.TempDir(), "steps.json")
	toolstest.Serve(t, config).OK("browser_route", args{"pattern": "**/{pay,order}", "status": 503})

	expect.NoError(t, replayer.Replay(t.Context(), []byte(expect.Read(t, config.RecordFile)), io.Discard))
	toolstest.Attach(t, replayer).OK("list_routes", nil).Is("routes.0.pattern", "**/{pay,order}")
}
