// Package route holds the rules by which requests are answered or aborted in place of their site.
package route

import (
	"cmp"
	"maps"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/glob"
)

const (
	maxPattern     = 2000
	maxBody        = 512 << 10
	maxHeaderBytes = 16 << 10
)

// Route answers or aborts the requests whose whole address matches a pattern.
type Route struct {
	// Pattern has * for any run of characters. With ByPath, * stops at a slash, ** does not, and {a,b} is a choice.
	Pattern string
	ByPath  bool
	// Method is empty for every method.
	Method string

	Abort bool
	// Status is 200 if it is 0.
	Status      int
	Body        string
	ContentType string
	Headers     map[string]string
	// RunsCode lets the answer be a script, or a page that runs scripts and sends forms.
	RunsCode bool
}

// HasContent says whether the answer holds anything but a status.
func (r Route) HasContent() bool { return r.Body != "" || len(r.Headers) > 0 }

func (r Route) compile() (*regexp.Regexp, error) {
	if r.ByPath {
		return glob.Compile(r.Pattern)
	}
	return glob.CompileSimple(r.Pattern)
}

// normalised returns a copy with its defaults filled in, and its header names in lower case.
func (r Route) normalised() Route {
	r.Pattern = strings.TrimSpace(r.Pattern)
	r.Method = strings.ToUpper(r.Method)
	headers := map[string]string{}
	for name, value := range r.Headers {
		headers[strings.ToLower(name)] = strings.TrimSpace(value)
	}
	r.ContentType = cmp.Or(r.ContentType, headers["content-type"])
	delete(headers, "content-type")
	r.Headers = headers
	if !r.Abort {
		r.Status = cmp.Or(r.Status, 200)
	}
	return r
}

func (r Route) check() error {
	pattern := strings.ToLower(r.Pattern)
	isAddress := strings.HasPrefix(pattern, "http") && strings.Contains(pattern, "/")
	canMatch := isAddress || strings.HasPrefix(pattern, "*")
	switch {
	case len(r.Pattern) > maxPattern:
		return fault.Errorf(fault.Limit, "the pattern is over %d bytes. Shorten it with *", maxPattern)
	case !canMatch:
		return fault.Invalidf("a pattern must match a whole http or https address. Write it like */api/items*")
	case r.Abort && (r.Status != 0 || r.ContentType != "" || r.HasContent()):
		return fault.Invalidf("an aborted request gets no answer. Give either abort, or the answer")
	case !r.Abort && (r.Status < 200 || r.Status > 599):
		return fault.Invalidf("the status %d can't be an answer's. Give one from 200 to 599", r.Status)
	case len(r.Body) > maxBody:
		return fault.Errorf(fault.Limit, "the body is over %d bytes. Shorten it", maxBody)
	}
	if err := r.checkHeaders(); err != nil {
		return err
	}
	return r.checkCode()
}

func (r Route) checkHeaders() error {
	if r.ContentType != "" {
		_, _, err := mime.ParseMediaType(r.ContentType)
		if err != nil || !httpguts.ValidHeaderFieldValue(r.ContentType) {
			return fault.Invalidf("%.100q is no content type. Write it like application/json", r.ContentType)
		}
	}
	size := len(r.ContentType)
	for name, value := range r.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault.Invalidf("the header %.100q has a character that HTTP forbids. Remove that", name)
		}
		size += len(name) + len(value)
	}
	if size > maxHeaderBytes {
		return fault.Errorf(fault.Limit, "the headers are over %d bytes. Shorten them", maxHeaderBytes)
	}
	target, err := url.Parse(r.Headers["location"])
	if err != nil || !slices.Contains([]string{"", "http", "https"}, target.Scheme) {
		return fault.Invalidf("a route can only redirect to an http or https address. Change Location")
	}
	return nil
}

// powerfulHeaders do what otherwise takes a script: they write cookies, wipe storage, save a file or load code.
var powerfulHeaders = []string{"set-cookie", "clear-site-data", "content-disposition", "link"}

func (r Route) checkCode() error {
	if r.RunsCode {
		return nil
	}
	const advice = "The user can start the server with --allow-eval"
	kind := strings.ToLower(r.ContentType)
	if r.Body != "" && (strings.Contains(kind, "script") || strings.Contains(kind, "wasm")) {
		return fault.Errorf(fault.ToolDisabled, "a routed script would run code in the page. %s", advice)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		if slices.Contains(powerfulHeaders, name) {
			return fault.Errorf(fault.ToolDisabled, "a routed %s header does what a script would. %s", name, advice)
		}
	}
	return nil
}

// Origin returns the scheme and host that the pattern spells out, or "" if it leaves them open.
func (r Route) Origin() string {
	scheme, rest, found := strings.Cut(strings.TrimSpace(r.Pattern), "://")
	host, _, _ := strings.Cut(rest, "/")
	if !found || strings.ContainsAny(scheme+host, "*{") {
		return ""
	}
	return scheme + "://" + host + "/"
}
