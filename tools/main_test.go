package tools_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

type args = toolstest.Args

var shared struct {
	server  *tools.Server
	uploads string
}

func TestMain(m *testing.M) {
	toolstest.Main(m, func() {
		if shared.server != nil {
			_ = shared.server.Close()
		}
	})
}

// fresh gives a test a site and the shared browser, whose pages are closed afterwards.
func fresh(t *testing.T) (*toolstest.Client, *browsertest.Site) {
	t.Helper()
	if shared.server == nil {
		config := toolstest.Config(t)
		shared.uploads = filepath.Join(os.TempDir(), "uploads")
		config.Browser.OutputDir = filepath.Join(os.TempDir(), "output")
		config.AllowEval = true
		config.Caps = []string{"automation", "storage"}
		config.Uploads = guard.Roots{shared.uploads}
		config.Browser.MaxDownload = 1 << 20
		var err error
		shared.server, err = tools.New(config)
		if err != nil {
			t.Fatal(err)
		}
	}
	c := toolstest.Attach(t, shared.server)
	site := browsertest.NewSite(t)
	t.Cleanup(func() {
		for _, page := range c.OK("list_pages", nil).Get("pages").Arr() {
			c.Call("close_page", args{"pageId": page.Get("pageId").Str()})
		}
	})
	return c, site
}

// showing is fresh with a page on show.
func showing(t *testing.T, html string) (*toolstest.Client, *browsertest.Site) {
	t.Helper()
	c, site := fresh(t)
	c.Go(site.Page("/", html))
	return c, site
}

// own gives a test a site and a server of its own.
func own(t *testing.T, change func(*tools.Config)) (*toolstest.Client, *browsertest.Site) {
	t.Helper()
	config := toolstest.Config(t)
	change(&config)
	return toolstest.Serve(t, config), browsertest.NewSite(t)
}

func hosts(t *testing.T, entries ...string) guard.Hosts {
	t.Helper()
	parsed, err := guard.ParseHosts(entries)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// script returns what an expression gives in the page.
func script(c *toolstest.Client, expression string) string {
	c.T.Helper()
	return c.OK("evaluate", args{"expression": expression}).Text
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func told(t *testing.T, site *browsertest.Site, want ...string) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("told would wait for nothing. Have the page tell an end marker, and expect that")
	}
	if got := site.Told(len(want)); !slices.Equal(got, want) {
		t.Errorf("the page told %q, want %q", got, want)
	}
}

func after(delay time.Duration, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

func status(code int, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(code)
		handler(w, r)
	}
}

func text(body string) http.HandlerFunc { return browsertest.Content("text/plain", body) }

func redirect(code int, to string) http.HandlerFunc { return http.RedirectHandler(to, code).ServeHTTP }

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var content = expect.Read

// begin makes a call in the background; the function that it returns waits for the result.
func begin(ctx context.Context, c *toolstest.Client, name string, a args) func() toolstest.Result {
	done := make(chan toolstest.Result, 1)
	go func() {
		r, _ := c.Try(ctx, name, a)
		done <- r
	}()
	return func() toolstest.Result { return <-done }
}
