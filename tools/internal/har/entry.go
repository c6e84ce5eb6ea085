package har

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// unknownSize is HAR's value for a size that was not measured.
const unknownSize = -1

// entry is one of log.entries. The fields that start with _ are additions, which the format allows.
type entry struct {
	StartedDateTime string          `json:"startedDateTime"`
	Time            float64         `json:"time"`
	Request         request         `json:"request"`
	Response        response        `json:"response"`
	Cache           struct{}        `json:"cache"`
	Timings         browser.Timings `json:"timings"`
	ServerIPAddress string          `json:"serverIPAddress,omitempty"`
	Comment         string          `json:"comment,omitempty"`
	PageID          string          `json:"_pageId,omitempty"`
	ResourceType    string          `json:"_resourceType,omitempty"`
	Cached          bool            `json:"_cached,omitempty"`
	Routed          bool            `json:"_routed,omitempty"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// message holds what a request and a response have in common.
type message struct {
	HTTPVersion string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	message
	QueryString []pair    `json:"queryString"`
	PostData    *postData `json:"postData,omitempty"`
}

type postData struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Comment  string `json:"comment,omitempty"`
}

type response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	message
	Content      content `json:"content"`
	RedirectURL  string  `json:"redirectURL"`
	TransferSize int     `json:"_transferSize"`
	Error        string  `json:"_error,omitempty"`
}

type content struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text,omitempty"`
	Comment  string `json:"comment,omitempty"`
}

func newEntry(e browser.Exchange, hide hider) entry {
	t := &e.Timings
	for _, phase := range []*float64{&t.Blocked, &t.DNS, &t.Connect, &t.SSL, &t.Send, &t.Wait, &t.Receive} {
		*phase = roundToMicroseconds(*phase)
	}
	return entry{
		StartedDateTime: e.Started.UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            roundToMicroseconds(t.Total()),
		Request:         newRequest(e, hide),
		Response:        newResponse(e, hide),
		Timings:         e.Timings,
		ServerIPAddress: strings.Trim(e.ServerAddress, "[]"),
		Comment:         commentOn(e),
		PageID:          e.PageID,
		ResourceType:    strings.ToLower(e.Kind),
		Cached:          e.Cached,
		Routed:          e.Routed,
	}
}

func roundToMicroseconds(milliseconds float64) float64 { return math.Round(milliseconds*1000) / 1000 }

func commentOn(e browser.Exchange) string {
	switch {
	case e.Routed:
		return "This request was routed, and never reached the site."
	case e.Blocked != "":
		return "This request was blocked by " + e.Blocked + "."
	case e.Unfinished:
		return "The browser reported no end to this request before its page or the run ended."
	}
	return ""
}

func newMessage(protocol string, headers map[string]string, hide hider) message {
	m := message{
		HTTPVersion: strings.ToUpper(cmp.Or(map[string]string{"h2": "HTTP/2", "h3": "HTTP/3"}[protocol], protocol)),
		Cookies:     []pair{}, Headers: []pair{}, HeadersSize: unknownSize, BodySize: unknownSize,
	}
	for _, header := range linesOf(headers) {
		m.Headers = append(m.Headers, pair{hide.secrets.Text(header.Name), hide.header(header)})
		for _, cookie := range cookiesIn(header) {
			m.Cookies = append(m.Cookies, pair{hide.text(cookie.Name), hidden})
		}
	}
	return m
}

// linesOf sorts headers by name, and gives each value of a repeated one its own pair.
func linesOf(headers map[string]string) (lines []pair) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") {
			lines = append(lines, pair{name, value})
		}
	}
	return lines
}

func valueOf(headers map[string]string, name string) string {
	for _, header := range linesOf(headers) {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// cookiesIn is lenient, as browsers are. net/http would refuse a whole header for one odd value.
func cookiesIn(header pair) (cookies []pair) {
	parts := strings.Split(header.Value, ";")
	switch strings.ToLower(header.Name) {
	case "cookie":
	case "set-cookie":
		parts = parts[:1]
	default:
		return nil
	}
	for _, part := range parts {
		name, value, hasName := strings.Cut(strings.TrimSpace(part), "=")
		if !hasName {
			name, value = "", name
		}
		cookies = append(cookies, pair{name, strings.Trim(value, `"`)})
	}
	return cookies
}

func newRequest(e browser.Exchange, hide hider) request {
	address := hide.address(e.URL)
	r := request{
		Method: e.Method, URL: asURI(address), QueryString: queryOf(address),
		message: newMessage(e.Protocol, e.SentHeaders, hide),
	}
	if !e.HasSentBody {
		r.BodySize = 0
		return r
	}
	r.PostData = &postData{MimeType: hide.secrets.Text(valueOf(e.SentHeaders, "Content-Type"))}
	if e.SentBody == "" || strings.ContainsAny(e.SentBody, "\x00\uFFFD") {
		r.PostData.Comment = "The body is left out, as it is too long, holds a file or is not text."
		return r
	}
	r.BodySize = len(e.SentBody)
	r.PostData.Text = hide.text(e.SentBody)
	return r
}

func queryOf(address string) []pair {
	pairs := []pair{}
	_, query, _ := strings.Cut(address, "?")
	for field := range strings.FieldsFuncSeq(query, func(char rune) bool { return char == '&' }) {
		name, value, _ := strings.Cut(field, "=")
		pairs = append(pairs, pair{unescaped(name), unescaped(value)})
	}
	return pairs
}

// unescaped leaves text as it is if its escapes are broken.
func unescaped(text string) string {
	plain, _ := url.QueryUnescape(text)
	return cmp.Or(plain, text)
}

// asURI escapes the characters of a mask's label, and those that a browser leaves in an address but a URI can't have.
func asURI(address string) string {
	origin, rest := splitOrigin(address)
	return origin + notInURI().ReplaceAllStringFunc(rest, func(match string) string {
		if len(match) == len("%00") && match[0] == '%' {
			return match
		}
		return url.PathEscape(match)
	})
}

func newResponse(e browser.Exchange, hide hider) response {
	r := response{
		Status: e.Status, StatusText: hide.text(e.StatusText), TransferSize: e.Transferred, Error: e.Failure,
		message: newMessage(e.Protocol, e.GotHeaders, hide),
		Content: content{Size: e.Size, MimeType: cmp.Or(e.MimeType, "x-unknown"), Text: hide.text(e.Body)},
	}
	r.RedirectURL = hide.address(valueOf(e.GotHeaders, "Location"))
	if e.LeftOut != "" {
		r.Content.Comment = "The body is left out, as " + e.LeftOut + "."
	}
	return r
}
