// Package gate holds what a listening port needs before its own work: checks of Host, Origin and bearer tokens, and an
// HTTP server with bounds. It knows nothing of MCP.
package gate

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Hosts says by which names a server may be reached. A page can point a name of its own at our address (DNS
// rebinding), so no other name is answered. The zero value allows localhost and the loopback addresses.
type Hosts struct {
	// Names are further host names or addresses, without a port. "*.example.com" stands for one more label.
	Names []string
	// AnyAddress allows every IP address, for a server that listens beyond loopback.
	AnyAddress bool
}

// Allows judges a request's Host header. Its port does not count, since tunnels and containers change that.
func (h Hosts) Allows(r *http.Request) bool {
	host := hostname(r.Host)
	_, err := netip.ParseAddr(host)
	if isLoopback(host) || (h.AnyAddress && err == nil) {
		return true
	}
	_, parent, _ := strings.Cut(host, ".")
	return slices.ContainsFunc(h.Names, func(name string) bool {
		return hostname(name) == host || strings.EqualFold(name, "*."+parent)
	})
}

func hostname(hostPort string) string {
	if address, err := netip.ParseAddr(hostPort); err == nil {
		return address.String()
	}
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// SameOrigin reports whether a request has no Origin header, or that of the server that it is sent to.
func SameOrigin(r *http.Request) bool {
	own := url.URL{Host: r.Host}
	for _, text := range r.Header.Values("Origin") {
		origin, err := url.Parse(text)
		if err != nil || (origin.Scheme != "http" && origin.Scheme != "https") || origin.Port() != own.Port() {
			return false
		}
		from, to := hostname(origin.Host), hostname(own.Host)
		if from != to && (!isLoopback(from) || !isLoopback(to)) {
			return false
		}
	}
	return true
}

// FromPage reports whether a browser has sent the request to load a page, or on a page's behalf. Scripts can neither
// set nor remove the headers that tell.
func FromPage(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	// A program built on Electron sends these two values from its own code.
	isProgram := site == "none" && r.Header.Get("Sec-Fetch-Dest") == "empty"
	return site != "" && !isProgram
}

// Bearer returns the token of a request's Authorization header, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// SameToken compares in a time that tells nothing of the wanted token. An empty token matches none.
func SameToken(given, wanted string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(wanted))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && given != ""
}
