package browser

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/net/http/httpguts"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// Header is added to the requests for one host.
type Header struct {
	host guard.Hosts
	// secureOnly says that the host was written with https://.
	secureOnly  bool
	name, Value string
}

// connectionHeaders are those that the browser lets nobody set. A request with one would stay paused.
var connectionHeaders = []string{
	"available-dictionary", "connection", "content-length", "cookie2", "host", "keep-alive", "set-cookie", "te",
	"trailer", "transfer-encoding", "upgrade",
}

// ParseHeader reads HOST=Name:Value. Its errors never repeat the value.
func ParseHeader(text string) (Header, error) {
	host, field, hasHost := strings.Cut(text, "=")
	name, value, hasValue := strings.Cut(field, ":")
	hosts, err := guard.ParseHosts([]string{host})
	// Where the host was forgotten, what stands before an = is part of the value, so err is not shown.
	if !hasHost || !hasValue || err != nil || strings.Contains(host, "*") {
		return Header{}, errors.New("write it as HOST=Name:Value, with one exact host such as example.com")
	}
	h := Header{
		host:       hosts.Exact(),
		secureOnly: strings.HasPrefix(strings.ToLower(strings.TrimSpace(host)), "https://"),
		name:       strings.TrimSpace(name),
		Value:      strings.TrimSpace(value),
	}
	if err := h.check(); err != nil {
		return Header{}, err
	}
	return h, nil
}

func (h Header) check() error {
	name := strings.ToLower(h.name)
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return errors.New("the name between = and : is empty, or has a space or another character that HTTP forbids")
	case slices.Contains(connectionHeaders, name), strings.HasPrefix(name, "proxy-"):
		return fmt.Errorf("%s belongs to the connection, and only the browser can set it. Remove it", h.name)
	case h.Value == "":
		return fmt.Errorf("%s has no value. Write one after the colon", h.name)
	case !httpguts.ValidHeaderFieldValue(h.Value):
		return fmt.Errorf("the value of %s has a line break or a control character. Remove that", h.name)
	}
	return nil
}

// Name returns the header's name.
func (h Header) Name() string { return h.name }

func (h Header) isFor(address string) bool {
	return h.host.AllowsRaw(address) && (!h.secureOnly || strings.HasPrefix(address, "https:"))
}

// entry returns the header for a request that has those of its own. A Cookie takes the place of the browser's
// cookies, so it repeats them.
func (h Header) entry(own map[string]string) *proto.FetchHeaderEntry {
	entry := &proto.FetchHeaderEntry{Name: h.name, Value: h.Value}
	if cookies := header(own, "Cookie"); strings.EqualFold(h.name, "Cookie") && cookies != "" {
		entry.Value += "; " + cookies
	}
	return entry
}

func (c *Config) hasHeadersFor(address string) bool { return c.headersFor(address, nil) != nil }

// headerPatterns pause the requests that may be for a header's host. They match a few more, so isFor decides.
func (c *Config) headerPatterns() (patterns []wire.Params) {
	for _, h := range c.Headers {
		// The browser leaves a default port out of an address.
		host := strings.TrimSuffix(strings.TrimSuffix(h.host.Entries()[0], ":443"), ":80")
		for _, start := range []string{"http://", "https://", "http*://*@"} {
			patterns = append(patterns, wire.Params{"urlPattern": start + host + "*"})
		}
	}
	return patterns
}

// headersFor returns all the headers of a request that gets some of the user's, and nil for any other. The browser
// keeps them for this one hop, and pauses a redirect's next one anew.
func (c *Config) headersFor(address string, own map[string]string) (headers []*proto.FetchHeaderEntry) {
	for _, h := range c.Headers {
		if h.isFor(address) {
			headers = append(headers, h.entry(own))
		}
	}
	if headers == nil {
		return nil
	}
	var kept []*proto.FetchHeaderEntry
	for _, name := range slices.Sorted(maps.Keys(own)) {
		replaces := func(entry *proto.FetchHeaderEntry) bool { return strings.EqualFold(entry.Name, name) }
		// The browser adds its cookies afterwards, if there is no Cookie.
		if !slices.ContainsFunc(headers, replaces) && !strings.EqualFold(name, "Cookie") {
			kept = append(kept, &proto.FetchHeaderEntry{Name: name, Value: own[name]})
		}
	}
	return append(kept, headers...)
}
