package crawl

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/temoto/robotstxt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

const (
	// robotsAgent is the name by which a robots.txt can address this program.
	robotsAgent    = "chromiumfish-mcp"
	maxRobotsBytes = 512 << 10
	robotsLifetime = 24 * time.Hour
	// anchor starts every pattern and path, and can occur nowhere else in them.
	anchor = "/^"
)

var (
	directive    = lazy.Regexp(`(?im)^[ \t\x{FEFF}]*(user-agent|allow|disallow|crawl-delay)[ \t]*:([^#\n]*)`)
	productToken = lazy.Regexp(`^(\*|[a-z_-]*)`)
	escaped      = lazy.Regexp(`%[0-9a-fA-F]{2}`)
)

// robots is what one origin's robots.txt says to us.
//
// The library predates RFC 9309: it drops a whole file over one bad line, lets a
// wildcard pattern match in mid-path, and ranks rules by their order and the length
// of their regexps. So it gets one anchored rule at a time, and the ranking is here.
type robots struct {
	rules []robotsRule // the one that wins comes first
	delay time.Duration

	expires    time.Time // zero while attempts remain
	unreadable string    // why, if it is
	attempts   int
}

type robotsRule struct {
	allow   bool
	rank    int
	pattern *robotstxt.Group // disallows the paths that the rule matches
}

func (r *robots) fresh() bool { return r != nil && time.Now().Before(r.expires) }

// parseRobots reads an answer that was no server error. Anything but a success
// means that there is no file, and so no rule.
func parseRobots(status int, body []byte) *robots {
	r := &robots{expires: time.Now().Add(robotsLifetime)}
	if status/100 != 2 {
		return r
	}
	text := strings.ReplaceAll(string(body[:min(len(body), maxRobotsBytes)]), "\r", "\n")
	if len(body) > maxRobotsBytes {
		text = text[:strings.LastIndex(text, "\n")+1]
	}
	for _, d := range ourDirectives(text) {
		if d.name != "crawl-delay" {
			r.addRule(d.name == "allow", d.value)
		} else if delay, err := time.ParseDuration(d.value + "s"); err == nil {
			r.delay = max(r.delay, delay)
		}
	}
	slices.SortStableFunc(r.rules, func(a, b robotsRule) int { return cmp.Compare(b.rank, a.rank) })
	return r
}

type robotsDirective struct{ name, value string }

// ourDirectives merges the groups that name us or, failing that, those for "*".
func ourDirectives(text string) []robotsDirective {
	groups := map[string][]robotsDirective{}
	agents, inRules := map[string]bool{}, false
	for _, match := range directive().FindAllStringSubmatch(text, -1) {
		d := robotsDirective{strings.ToLower(match[1]), strings.TrimSpace(match[2])}
		if d.name != "user-agent" {
			inRules = true
			for agent := range agents {
				groups[agent] = append(groups[agent], d)
			}
			continue
		}
		if inRules {
			clear(agents)
			inRules = false
		}
		if agent := productToken().FindString(strings.ToLower(d.value)); agent == robotsAgent || agent == "*" {
			agents[agent] = true
		}
	}
	if ours, ok := groups[robotsAgent]; ok {
		return ours
	}
	return groups["*"]
}

func (r *robots) addRule(allow bool, pattern string) {
	if pattern == "" {
		return
	}
	pattern, exact := strings.CutSuffix(pattern, "$")
	pattern = normalizeEscapes(pattern)
	if exact {
		pattern += "$"
	}
	parsed, err := robotstxt.FromString("User-agent: *\nDisallow: " + anchor + pattern + "\n")
	if err != nil {
		return
	}
	// The longest pattern wins, and Allow wins a tie.
	rule := robotsRule{allow: allow, rank: 2 * len(pattern), pattern: parsed.FindGroup("*")}
	if allow {
		rule.rank++
	}
	r.rules = append(r.rules, rule)
}

// allows judges the part of a URL that follows its host.
func (r *robots) allows(target string) bool {
	target, _, _ = strings.Cut(target, "#")
	target = strings.ReplaceAll(normalizeEscapes(target), "*", "%2A")
	path, _, _ := strings.Cut(target, "?")
	// The browser resolves "." and ".." before it asks.
	target = new(url.URL).ResolveReference(&url.URL{Path: path}).Path + target[len(path):]
	for _, rule := range r.rules {
		if !rule.pattern.Test(anchor + target) {
			return rule.allow || target == "/robots.txt"
		}
	}
	return true
}

// normalizeEscapes gives the spellings of one path the same bytes.
func normalizeEscapes(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>^`{|}$", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return escaped().ReplaceAllStringFunc(out.String(), func(escape string) string {
		c, _ := strconv.ParseUint(escape[1:], 16, 8)
		if plain := string(rune(c)); url.QueryEscape(plain) == plain {
			return plain
		}
		return strings.ToUpper(escape)
	})
}
