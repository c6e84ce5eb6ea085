// Package guard holds the policies that limit the browser: the hosts it may
// reach, the files it may upload and the places it may write. It knows no
// browser, and all its values are safe for concurrent use.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Hosts is a host allowlist. The zero value is empty and allows every host.
type Hosts struct {
	rules []rule
	exact bool
}

type rule struct {
	address        // port 0 stands for every port
	subdomainsOnly bool
}

// ParseHosts reads entries such as "example.com" (with its subdomains),
// "*.example.com" (subdomains only), "localhost:3000" (that port only) or an IP
// address. Letter case, a scheme and a trailing dot or slash make no difference.
func ParseHosts(entries []string) (Hosts, error) {
	var h Hosts
	for _, entry := range entries {
		r, err := parseRule(entry)
		if err != nil {
			return Hosts{}, fmt.Errorf("host entry%s is not valid: %w", quoteIfSafe(entry), err)
		}
		if !slices.Contains(h.rules, r) {
			h.rules = append(h.rules, r)
		}
	}
	return h, nil
}

func parseRule(entry string) (rule, error) {
	text := strings.TrimSpace(entry)
	scheme, rest, hasScheme := cutScheme(text)
	if hasScheme && strings.HasPrefix(rest, "//") && !strings.Contains(scheme, ".") {
		text = rest[len("//"):]
	}
	text = strings.TrimSuffix(text, "/")
	text, wildcard := strings.CutPrefix(text, "*.")
	switch {
	case text == "":
		return rule{}, errors.New("it is empty; give a host such as example.com")
	case strings.Contains(text, "@"):
		return rule{}, errors.New("it has a user or password; give the host alone")
	case strings.ContainsAny(text, ",; \t\n"):
		return rule{}, errors.New("it has a comma, semicolon or space; give each host as an entry of its own")
	case strings.ContainsAny(text, `/\?#`):
		return rule{}, errors.New("it has a path, query or address range; only whole hosts can be listed, " +
			"so give the host alone")
	case strings.Contains(text, "*"):
		return rule{}, errors.New("* works only at the start, as in *.example.com; to allow every host, list none")
	case strings.HasPrefix(text, "."):
		return rule{}, errors.New("it starts with a dot; write example.com, or *.example.com for its subdomains only")
	case strings.HasSuffix(text, ":") && !strings.HasSuffix(text, "::"):
		return rule{}, errors.New("it ends in a colon; add the port or remove the colon")
	}
	if strings.Count(text, ":") > 1 && !strings.HasPrefix(text, "[") {
		text = "[" + text + "]"
	}
	a, err := parseAddress(text)
	switch {
	case err != nil:
		return rule{}, err
	case a.shorthand:
		return rule{}, errors.New("it is not a full IPv4 address; write four decimal numbers, as in 192.168.0.1")
	case a.isIP && wildcard:
		return rule{}, errors.New("an IP address has no subdomains; remove the *")
	}
	a.trailingDot = false
	return rule{address: a, subdomainsOnly: wildcard}, nil
}

// Exact returns the same entries, but with a plain name no longer covering its subdomains.
func (h Hosts) Exact() Hosts {
	h.exact = true
	return h
}

// Empty reports whether there are no entries, so that every host is allowed.
func (h Hosts) Empty() bool { return len(h.rules) == 0 }

// Entries returns the entries in their normal form, which ParseHosts accepts.
func (h Hosts) Entries() []string {
	entries := make([]string, len(h.rules))
	for i, r := range h.rules {
		entries[i] = r.String()
		if r.subdomainsOnly {
			entries[i] = "*." + entries[i]
		}
	}
	return entries
}

// Allows reports whether u's host and port are allowed. A missing port is the
// default of http, https, ws or wss.
func (h Hosts) Allows(u *url.URL) bool {
	if h.Empty() {
		return true
	}
	if u == nil {
		return false
	}
	a, err := parseAddress(u.Host)
	return err == nil && h.matches(a, u.Scheme)
}

// AllowsAddress reports whether a connection to "host:port" is allowed.
func (h Hosts) AllowsAddress(hostPort string) bool {
	return h.Allows(&url.URL{Host: hostPort})
}

// AllowsRaw judges a URL as the browser reports it, by its scheme and authority
// alone. Even with no entries, it is false unless these can be read and the
// scheme is http or https.
func (h Hosts) AllowsRaw(rawURL string) bool {
	a, scheme, ok := webAddress(rawURL)
	return ok && (h.Empty() || h.matches(a, scheme))
}

// HostAndPort returns where an http or https URL leads. The host is in normal form, and IPv6 has no brackets.
func HostAndPort(rawURL string) (host string, port int, ok bool) {
	a, scheme, ok := webAddress(rawURL)
	return strings.Trim(a.host, "[]"), int(cmp.Or(a.port, defaultPort(scheme))), ok
}

func webAddress(rawURL string) (a address, scheme string, ok bool) {
	scheme, rest, _ := cutScheme(stripIgnored(rawURL))
	if !isWeb(scheme) {
		return address{}, "", false
	}
	authority, _ := cutAuthority(rest)
	a, err := parseAddress(authority[strings.LastIndex(authority, "@")+1:])
	return a, scheme, err == nil
}

func (h Hosts) matches(a address, scheme string) bool {
	if a.port == 0 {
		a.port = defaultPort(scheme)
	}
	return slices.ContainsFunc(h.rules, func(r rule) bool {
		if r.port != 0 && r.port != a.port {
			return false
		}
		if a.host == r.host {
			return !r.subdomainsOnly
		}
		coversSubdomains := !r.isIP && (!h.exact || r.subdomainsOnly)
		return coversSubdomains && !a.isIP && strings.HasSuffix(a.host, "."+r.host)
	})
}
