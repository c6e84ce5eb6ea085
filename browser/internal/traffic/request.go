// Package traffic keeps the logs of one page: its requests and its console.
//
// Nothing here locks. Whoever owns a log guards it, and the requests in it.
package traffic

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// Aborted is the failure of a request that the page or the browser gave up on purpose.
const Aborted = "net::ERR_ABORTED"

// maxSmallBody is the longest body that is taken to have arrived along with its headers.
const maxSmallBody = 16 << 10

// Request follows one request through its redirects.
type Request struct {
	ID, LoaderID, FrameID string
	// Index counts up through the page's life, from 1.
	Index int
	// Session is the one that last reported on the request, and so the one to ask for its body.
	Session wire.Session
	// Kind is the browser's resource type, such as Document or XHR.
	Kind        string
	Method, URL string
	// FirstMethod is Method as it was before any redirect.
	FirstMethod       string
	Started, Answered time.Time
	Ended             bool
	Status            int
	MimeType          string
	// Failure is the browser's network error, if there was one.
	Failure    string
	RetryAfter string
	// Canonical is the address that a document's Link header names as its own. It may be relative.
	Canonical string
	// Small says that the whole body is known to be short, so it came with the headers.
	Small bool
	// AfterInput says that it began amid an action on its document, not with that document's load.
	AfterInput bool
	// Private says that it began while a person used the page, so that the log does not list it.
	Private bool
	// Routed says that a route has answered, redirected or aborted it.
	Routed bool
	// PDFPath is the saved copy of a PDF that was navigated to.
	PDFPath string

	// These are kept only for debugging.
	SentHeaders, GotHeaders map[string]string
	SentBody                string
}

// Response is the head of an answer, as the browser reports it.
type Response struct {
	Status   int
	MimeType string
	Headers  map[string]string
}

// Answer records the head of the request's answer.
func (r *Request) Answer(response Response) {
	r.Answered = time.Now()
	r.Status = response.Status
	r.MimeType = response.MimeType
	r.RetryAfter = clip.Text(Header(response.Headers, "Retry-After"), 100)
	if link := Header(response.Headers, "Link"); link != "" && r.Kind == "Document" {
		r.Canonical = canonicalIn(link)
	}
	length, err := strconv.Atoi(Header(response.Headers, "Content-Length"))
	r.Small = (err == nil && length <= maxSmallBody) || r.Status == 204
}

var canonicalLink = lazy.Regexp(`(?i)<([^<>]*)>[^<]*;\s*rel\s*=\s*("[^"]*\s|")?canonical(["\s;,]|$)`)

func canonicalIn(linkHeader string) string {
	if match := canonicalLink().FindStringSubmatch(linkHeader); match != nil {
		return strings.Clone(match[1])
	}
	return ""
}

// pollKey is what the requests of one poll have in common.
func (r *Request) pollKey() string { return r.Method + " " + clip.Query(r.URL) }

// Header returns a header's value, whatever the case of its name.
func Header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// RequestInfo summarises a request.
type RequestInfo struct {
	Index   int    `json:"index"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Type    string `json:"type"`
	Status  int    `json:"status,omitempty"`
	Error   string `json:"error,omitempty"`
	Pending bool   `json:"pending,omitempty"`
	Routed  bool   `json:"routed,omitempty"`
	// FirstMethod differs from Method for a form that was answered with a redirect.
	FirstMethod string `json:"-"`
}

// Failed says whether the request got an error status or no answer.
func (r RequestInfo) Failed() bool { return r.Status >= 400 || (r.Error != "" && r.Error != Aborted) }

// Info summarises the request.
func (r *Request) Info() RequestInfo {
	return RequestInfo{
		Index:   r.Index,
		Method:  r.Method,
		URL:     clip.Text(r.URL, 500),
		Type:    strings.ToLower(r.Kind),
		Status:  r.Status,
		Error:   r.Failure,
		Pending: !r.Ended && r.Status == 0,
		Routed:  r.Routed,

		FirstMethod: r.FirstMethod,
	}
}

// RequestDetail is a request in full, less its credentials.
type RequestDetail struct {
	RequestInfo
	RequestHeaders  map[string]string `json:"requestHeaders"`
	RequestBody     string            `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string `json:"responseHeaders"`
	ResponseBody    string            `json:"responseBody,omitempty"`
	Note            string            `json:"note,omitempty"`
}

// Detail returns the request in full, with at most limit characters of each body.
func (r *Request) Detail(responseBody string, limit int) RequestDetail {
	detail := RequestDetail{
		RequestInfo:     r.Info(),
		RequestHeaders:  withoutCredentials(r.SentHeaders),
		RequestBody:     clip.Text(r.SentBody, limit),
		ResponseHeaders: withoutCredentials(r.GotHeaders),
		ResponseBody:    clip.Text(responseBody, limit),
	}
	if detail.ResponseBody != responseBody || detail.RequestBody != r.SentBody {
		detail.Note = fmt.Sprintf("Bodies are truncated to %d characters; the response has %d.",
			limit, clip.Length(responseBody))
	}
	return detail
}

var credentialHeader = regexp.MustCompile(`(?i)cookie|authorization|api-?key|token|secret`)

func withoutCredentials(headers map[string]string) map[string]string {
	shown := map[string]string{}
	for name, value := range headers {
		if credentialHeader.MatchString(name) {
			value = "<hidden>"
		}
		shown[name] = clip.Text(value, 500)
	}
	return shown
}
