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
	robotsPath     = "/robots.txt"
	maxRobotsBytes = 512 << 10
	robotsLifetime = 24 * time.Hour
	// anchor starts every pattern and path, and can occur nowhere else in them.
	anchor = "/^"
)

var (
	directive    = lazy.Regexp(`(?im)^[ \t\x{FEFF}]*(user-agent|allow|disallow|crawl-delay)[ \t]*:([^#\n]*)`)
	sitemapLine  = lazy.Regexp(`(?im)^[ \t\x{FEFF}]*sitemap[ \t]*:[ \t]*([^#\s]+)`)
	productToken = lazy.Regexp(`^[*a-z_-]*`)
	queryEscapes = strings.NewReplacer("%3A", ":", "%2F", "/", "%3F", "?", "%40", "@")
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
	// sitemaps are as the file spells them.
	sitemaps []string

	expires    time.Time // zero while attempts remain
	unreadable error     // why the file could not be fetched, or nil
	attempts   int
}

type robotsRule struct {
	allow bool
	rank  int
	// Each of these disallows the paths that the rule matches. The second has its query decoded, and is nil
	// for a rule with no query.
	pattern, decoded *robotstxt.Group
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
	for _, match := range sitemapLine().FindAllStringSubmatch(text, -1) {
		r.sitemaps = append(r.sitemaps, strings.Clone(match[1]))
	}
	ours := ourGroup(text)
	r.delay = ours.delay
	for _, d := range ours.rules {
		r.addRule(d.name == "allow", d.value)
	}
	slices.SortStableFunc(r.rules, func(a, b robotsRule) int { return cmp.Compare(b.rank, a.rank) })
	return r
}

type robotsDirective struct{ name, value string }

// robotsGroup is all that a file says to one user agent.
type robotsGroup struct {
	rules []robotsDirective
	delay time.Duration
}

// ourGroup merges the groups that name us or, if there is none, those for "*".
//
// Crawl-delay is not part of RFC 9309, by which only a rule ends a list of user agents. It therefore has a list of its
// own, which holds the agents that are named directly above it.
func ourGroup(text string) robotsGroup {
	groups := map[string]*robotsGroup{}
	takesRules := map[*robotsGroup]bool{}
	takesDelay := map[*robotsGroup]bool{}
	var afterRule, afterAgent bool
	for _, match := range directive().FindAllStringSubmatch(text, -1) {
		d := robotsDirective{strings.ToLower(match[1]), strings.TrimSpace(match[2])}
		switch d.name {
		case "user-agent":
			if afterRule {
				clear(takesRules)
			}
			if !afterAgent {
				clear(takesDelay)
			}
			afterRule = false
			agent := productToken().FindString(strings.ToLower(d.value))
			if agent != robotsAgent && agent != "*" {
				break
			}
			if groups[agent] == nil {
				groups[agent] = &robotsGroup{}
			}
			takesRules[groups[agent]] = true
			takesDelay[groups[agent]] = true
		case "crawl-delay":
			delay := parseDelay(d.value)
			for group := range takesDelay {
				group.delay = max(group.delay, delay)
			}
		default:
			afterRule = true
			for group := range takesRules {
				group.rules = append(group.rules, d)
			}
		}
		afterAgent = d.name == "user-agent"
	}
	return *cmp.Or(groups[robotsAgent], groups["*"], &robotsGroup{})
}

// parseDelay reads a Crawl-delay in seconds. A value that is no number gives none.
func parseDelay(value string) time.Duration {
	// This is some thirty years, and keeps the result within a time.Duration.
	const mostSeconds = 1e9
	if seconds, _ := strconv.ParseFloat(value, 64); seconds > 0 {
		return time.Duration(min(seconds, mostSeconds) * float64(time.Second))
	}
	return 0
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
	compiled, err := compilePattern(pattern)
	if err != nil {
		return
	}
	// The longest pattern wins, and Allow wins a tie.
	rule := robotsRule{allow: allow, rank: 2 * len(pattern), pattern: compiled}
	if strings.Contains(pattern, "?") {
		rule.decoded, err = compilePattern(decodeQuery(pattern))
		if err != nil {
			return
		}
	}
	if allow {
		rule.rank++
	}
	r.rules = append(r.rules, rule)
}

func compilePattern(pattern string) (*robotstxt.Group, error) {
	parsed, err := robotstxt.FromString("User-agent: *\nDisallow: " + anchor + pattern + "\n")
	if err != nil {
		return nil, err
	}
	return parsed.FindGroup("*"), nil
}

// decodeQuery unescapes the delimiters that mean nothing inside a query, so that ?u=https://x and ?u=https%3A%2F%2Fx
// compare as equal, as RFC 9309 has it.
func decodeQuery(target string) string {
	path, query, found := strings.Cut(target, "?")
	if !found {
		return target
	}
	return path + "?" + queryEscapes.Replace(query)
}

// allows judges the part of a URL that follows its host.
func (r *robots) allows(target string) bool {
	target, _, _ = strings.Cut(target, "#")
	target = strings.ReplaceAll(normalizeEscapes(target), "*", "%2A")
	path, _, _ := strings.Cut(target, "?")
	// The browser resolves "." and ".." before it asks.
	target = new(url.URL).ResolveReference(&url.URL{Path: path}).Path + target[len(path):]
	if target == robotsPath {
		return true
	}
	plain := anchor + target
	decoded := decodeQuery(plain)
	for _, rule := range r.rules {
		if !rule.pattern.Test(plain) || (rule.decoded != nil && !rule.decoded.Test(decoded)) {
			return rule.allow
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
