package route

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/glob"
)

const maxRoutes = 50

// Info describes a route that is in force.
type Info struct {
	Pattern     string `json:"pattern"`
	Method      string `json:"method,omitempty"`
	Abort       bool   `json:"abort,omitempty"`
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	BodyBytes   int    `json:"bodyBytes,omitempty"`
	// Hits counts the requests that it has answered or aborted.
	Hits int `json:"hits"`
}

type row struct {
	Route
	expression *regexp.Regexp
	hits       int
}

// Table holds a browser's routes. It is safe for concurrent use, and its zero value is empty.
type Table struct {
	mu   sync.Mutex
	rows []*row
}

// Add checks a route and puts it in force, in place of one with the same pattern and method.
func (t *Table) Add(r Route) error {
	r = r.normalised()
	if err := r.check(); err != nil {
		return err
	}
	expression, err := r.compile()
	if err != nil {
		return fault.Invalidf("%w", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	isReplaced := func(old *row) bool { return old.Pattern == r.Pattern && old.Method == r.Method }
	t.rows = slices.DeleteFunc(t.rows, isReplaced)
	if len(t.rows) >= maxRoutes {
		return fault.Errorf(fault.Limit,
			"there are %d routes already. Remove one with %s", maxRoutes, fault.Tool("unroute"))
	}
	t.rows = append(t.rows, &row{Route: r, expression: expression})
	return nil
}

// Remove takes out the routes with a pattern, or all for the empty one, and returns them.
func (t *Table) Remove(pattern string) []Info {
	pattern = strings.TrimSpace(pattern)
	t.mu.Lock()
	defer t.mu.Unlock()
	removed := []Info{}
	var kept []*row
	for _, r := range t.rows {
		if pattern == "" || r.Pattern == pattern {
			removed = append(removed, r.info())
		} else {
			kept = append(kept, r)
		}
	}
	t.rows = kept
	return removed
}

// List returns the routes, oldest first.
func (t *Table) List() []Info {
	t.mu.Lock()
	defer t.mu.Unlock()
	list := []Info{}
	for _, r := range t.rows {
		list = append(list, r.info())
	}
	return list
}

func (r *row) info() Info {
	return Info{
		Pattern: r.Pattern, Method: r.Method, Abort: r.Abort, Status: r.Status, ContentType: r.ContentType,
		BodyBytes: len(r.Body), Hits: r.hits,
	}
}

// Wildcards returns, in the browser's syntax, patterns that pause every request which a route may match.
func (t *Table) Wildcards() (wildcards []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.rows {
		wildcards = append(wildcards, glob.Wildcard(r.Pattern, r.ByPath))
	}
	return wildcards
}

// Match returns the newest route for a request, and counts the hit. A preflight matches as the request that it asks
// about, and is not counted.
func (t *Table) Match(request Request) (Route, bool) {
	method := request.Method
	if request.IsPreflight() {
		method = request.AsksForMethod
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range slices.Backward(t.rows) {
		if (r.Method != "" && r.Method != method) || !r.expression.MatchString(request.URL) {
			continue
		}
		if !request.IsPreflight() {
			r.hits++
		}
		return r.Route, true
	}
	return Route{}, false
}
