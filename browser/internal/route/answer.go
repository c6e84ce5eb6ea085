package route

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"strings"
)

// inertPolicy keeps a routed page from running code, and from sending what a person types there to someone else.
const inertPolicy = "script-src 'none'; object-src 'none'; form-action 'none'"

// Request is what a route needs to know of a paused request.
type Request struct {
	Method, URL string
	// Origin, AsksForMethod and AsksForHeaders are its CORS headers.
	Origin, AsksForMethod, AsksForHeaders string
	IsScript                              bool
	// NearSecret says that it is for, or from, a page into which a secret may be typed.
	NearSecret bool
}

// IsPreflight says whether the browser asks if it may send another request.
func (r Request) IsPreflight() bool { return r.Method == http.MethodOptions && r.AsksForMethod != "" }

// Answer is what the page gets.
type Answer struct {
	Status  int
	Headers map[string]string
	Body    string
	// Withheld says why the route's body and headers were left out, or is empty.
	Withheld string
}

// Answer returns the answer to a request that the route matches and does not abort.
func (r Route) Answer(request Request) Answer {
	a := Answer{Status: r.Status, Headers: map[string]string{}}
	if request.Origin != "" {
		// Without these, a page on another origin would see a network error in place of the status.
		a.Headers["access-control-allow-origin"] = request.Origin
		a.Headers["access-control-allow-credentials"] = "true"
	}
	switch {
	case request.IsPreflight():
		a.Status = http.StatusNoContent
		a.Headers["access-control-allow-methods"] = request.AsksForMethod
		a.Headers["access-control-allow-headers"] = request.AsksForHeaders
		// The permission must not outlast the route.
		a.Headers["access-control-max-age"] = "0"
	case request.NearSecret && r.HasContent():
		a.Withheld = "a secret may be typed on that host or page"
	case request.IsScript && r.HasContent() && !r.RunsCode:
		a.Withheld = "a script needs --allow-eval"
	default:
		a.Body = r.Body
		maps.Copy(a.Headers, r.Headers)
	}
	a.Headers["content-type"] = r.typeOf(a.Body)
	// The browser reports no end for a body that the page never reads, so only its length tells that it is whole.
	a.Headers["content-length"] = cmp.Or(a.Headers["content-length"], strconv.Itoa(len(a.Body)))
	// No cache may hand the answer out again as the site's.
	a.Headers["cache-control"] = "no-store"
	if !r.RunsCode {
		a.Headers["content-security-policy"] = inertPolicy
		a.Headers["x-content-type-options"] = "nosniff"
	}
	return a
}

// typeOf returns the content type. A body is UTF-8, which the browser would not assume of a page.
func (r Route) typeOf(body string) string {
	detected := http.DetectContentType([]byte(body))
	if json.Valid([]byte(body)) {
		detected = "application/json"
	}
	kind := cmp.Or(r.ContentType, detected)
	if strings.HasPrefix(kind, "text/") && !strings.Contains(strings.ToLower(kind), "charset") {
		return kind + "; charset=utf-8"
	}
	return kind
}
