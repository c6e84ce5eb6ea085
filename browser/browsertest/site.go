package browsertest

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Site is a loopback server that logs its requests. A path with no handler answers with a small page.
type Site struct {
	// URL is on 127.0.0.1; At gives the same site under other names.
	URL  string
	Port int

	t        testing.TB
	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	requests []Request
}

// Request is what a Site received.
type Request struct {
	Method, Host, Path, Query, Body string
	Header                          http.Header
}

// NewSite starts a site that ends with the test.
func NewSite(t testing.TB) *Site {
	s := &Site{t: t, handlers: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		_ = server.Config.Close()
		server.Close()
	})
	s.URL = server.URL
	s.Port = server.Listener.Addr().(*net.TCPAddr).Port
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/favicon.ico" {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.mu.Lock()
	s.requests = append(s.requests,
		Request{r.Method, r.Host, r.URL.Path, r.URL.RawQuery, string(body), r.Header.Clone()})
	handler := s.handlers[r.URL.Path]
	if handler == nil {
		handler = s.handlers["*"]
	}
	s.mu.Unlock()
	if handler == nil {
		handler = HTML("<title>Plain</title><h1>A plain page</h1>")
	}
	handler(w, r)
}

// At is the site's origin under a name such as a.localhost. Such names are different sites to the browser.
func (s *Site) At(name string) string { return fmt.Sprintf("http://%s:%d", name, s.Port) }

// Handle serves a path, or with "*" all others, and returns its URL.
func (s *Site) Handle(path string, handler http.HandlerFunc) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
	return s.URL + path
}

// Page serves HTML at a path and returns its URL. The page has a function tell(text), which Told reports.
func (s *Site) Page(path, html string) string { return s.Handle(path, HTML(html)) }

const prelude = `<!doctype html><meta charset="utf-8"><script>
{ let sent = 0; var tell = (text) => { navigator.sendBeacon('/told?' + String(Date.now()) + ` +
	`String(sent++).padStart(6, '0'), String(text)); }; }
</script>`

// HTML answers with a page, as Page does.
func HTML(html string) http.HandlerFunc { return Content("text/html; charset=utf-8", prelude+html) }

// Content answers with a body of a type.
func Content(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

// Never gives no answer, and holds the request until its client leaves.
func Never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Requests returns the requests so far for a path, or for "" all of them.
func (s *Site) Requests(path string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return path != "" && r.Path != path })
}

// Await waits until a path has been requested, and returns its latest request.
func (s *Site) Await(path string) Request {
	s.t.Helper()
	Eventually(s.t, "a request for "+path, func() bool { return len(s.Requests(path)) > 0 })
	requests := s.Requests(path)
	return requests[len(requests)-1]
}

// Told waits until pages have told at least count texts, and returns all of them in the order sent.
func (s *Site) Told(count int) (texts []string) {
	s.t.Helper()
	Eventually(s.t, fmt.Sprintf("%d texts from the page", count), func() bool {
		return len(s.Requests("/told")) >= count
	})
	requests := s.Requests("/told")
	slices.SortStableFunc(requests, func(a, b Request) int { return strings.Compare(a.Query, b.Query) })
	for _, r := range requests {
		texts = append(texts, r.Body)
	}
	return texts
}
