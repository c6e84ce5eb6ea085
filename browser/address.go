package browser

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
)

var userInfo = regexp.MustCompile(`^(\w+://)[^/?#]*@`)

// keptURL bounds a URL. Credentials go first, or a cut inside them would change what looks like the host.
func keptURL(address string) string { return Clip(userInfo.ReplaceAllString(address, "$1"), maxURL) }

func withoutQuery(address string) string { return clip.Query(address) }

func withoutFragment(address string) string {
	before, _, _ := strings.Cut(address, "#")
	return before
}

// hostOf returns the host and any port of a URL as the browser writes it.
func hostOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(withoutQuery(rest), "/")
	if parsed, err := url.Parse(scheme + "://" + authority); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return scheme + ":"
}

// hostName returns an address's host without the port.
func hostName(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

// hostPort returns a URL's host with its port, written out.
func hostPort(address string) string {
	host := hostOf(address)
	switch {
	case strings.LastIndexByte(host, ':') > strings.LastIndexByte(host, ']'):
		return host
	case strings.HasPrefix(address, "https:"):
		return host + ":443"
	}
	return host + ":80"
}
