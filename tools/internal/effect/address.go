package effect

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

// What stands in the shape of an address for a part that changes from run to run.
const (
	anyNumber = ":number"
	anyID     = ":id"
	anything  = "*"
)

var (
	number = regexp.MustCompile(`^\d+$`)
	// idLike is a part with a digit, or one that reads like a random token.
	idLike = regexp.MustCompile(`\d|^[a-f]{7,}$|^\w{20,}$|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|([a-z][A-Z].*){2}`)
	// pageWord is a part that names a page, which is no id whatever stood there in the recording.
	pageWord = regexp.MustCompile(
		`(?i)^(new|add|create|edit|(log|sign)[-_]?(in|on|out|up)|errors?|fail\w*|denied|invalid|rejected|retry)$`)
	// stateWord is a value in a query that says what a page shows, as opposed to a token or a typed text.
	stateWord  = regexp.MustCompile(`^[a-z_]{2,12}$`)
	troubleKey = regexp.MustCompile(`(?i)^(err|errors?|error_\w+|fail\w*|denied|invalid)$`)
)

// address is a URL in the parts that are compared.
type address struct {
	// host is empty for the host that the step began on.
	host string
	// parts holds the segments of the path, and then those of a route in the fragment.
	parts []string
	query url.Values
}

// parseAddress reads a URL or a shape. It can't use url.Parse, which refuses some of what browsers load.
func parseAddress(text, baseHost string) address {
	var a address
	text, fragment, _ := strings.Cut(text, "#")
	text, query, _ := strings.Cut(text, "?")
	if _, rest, isAbsolute := strings.Cut(text, "//"); isAbsolute && !strings.HasPrefix(text, "/") {
		a.host, text, _ = strings.Cut(rest, "/")
	} else if rest, hasHost := strings.CutPrefix(text, "//"); hasHost {
		a.host, text, _ = strings.Cut(rest, "/")
	}
	a.host = a.host[strings.LastIndexByte(a.host, '@')+1:]
	if a.host == baseHost {
		a.host = ""
	}
	if route, isRoute := strings.CutPrefix(strings.TrimPrefix(fragment, "!"), "/"); isRoute && route != "" {
		route, _, _ = strings.Cut(route, "?")
		text += "/#/" + route
	}
	a.parts = strings.FieldsFunc(text, func(r rune) bool { return r == '/' })
	// A malformed pair is left out.
	a.query, _ = url.ParseQuery(query)
	return a
}

func hostOf(rawURL string) string { return parseAddress(rawURL, "").host }

// samePage reports whether two URLs differ in their queries at most.
func samePage(one, other string) bool {
	a, b := parseAddress(one, ""), parseAddress(other, "")
	return a.host == b.host && slices.Equal(a.parts, b.parts)
}

func siteOf(rawURL string) string {
	name := (&url.URL{Host: hostOf(rawURL)}).Hostname()
	site, err := publicsuffix.EffectiveTLDPlusOne(name)
	if err != nil {
		return name
	}
	return site
}

// pathShape writes the address without its ids and its query.
func (a address) pathShape() string {
	parts := slices.Clone(a.parts)
	for i, part := range parts {
		switch {
		case number.MatchString(part):
			parts[i] = anyNumber
		case idLike.MatchString(unescaped(part)):
			parts[i] = anyID
		}
	}
	path := "/" + strings.Join(parts, "/")
	if a.host == "" {
		return path
	}
	return "//" + a.host + path
}

// shape adds the parts of the query that say what the page shows.
func (a address) shape() string {
	kept := url.Values{}
	for key, values := range a.query {
		if troubleKey.MatchString(key) {
			kept.Set(key, "")
		} else if stateWord.MatchString(values[0]) {
			kept.Set(key, values[0])
		}
	}
	if len(kept) == 0 {
		return a.pathShape()
	}
	path, route, hasRoute := strings.Cut(a.pathShape(), "#")
	if hasRoute {
		route = "#" + route
	}
	return path + "?" + kept.Encode() + route
}

// fits reports whether the address has a shape. A part that comes from the value of a variable fits anything.
func (a address) fits(shape address, values []string) bool {
	if !a.fitsPath(shape, values) {
		return false
	}
	for key := range shape.query {
		wanted := shape.query.Get(key)
		if wanted != "" && !partFits(a.query.Get(key), wanted, values) {
			return false
		}
	}
	for key := range a.query {
		if troubleKey.MatchString(key) && !shape.query.Has(key) {
			return false
		}
	}
	return true
}

func (a address) fitsPath(shape address, values []string) bool {
	fits := func(part, wanted string) bool { return partFits(unescaped(part), unescaped(wanted), values) }
	return fits(a.host, shape.host) && slices.EqualFunc(a.parts, shape.parts, fits)
}

func partFits(part, wanted string, values []string) bool {
	switch {
	case part == wanted, wanted == anything, strings.Contains(wanted, "{{secret:"),
		strings.Contains(wanted, "{{totp:"):
		return true
	case wanted == anyNumber && idLike.MatchString(part), wanted == anyID && !pageWord.MatchString(part):
		return true
	}
	slug := slugOf(part)
	return slices.ContainsFunc(values, func(value string) bool {
		given := slugOf(value)
		return given != "" && (slug == given || (len(given) > 3 && strings.Contains(slug, given)))
	})
}

// slugOf keeps what a site keeps of a text when it makes an address of it.
func slugOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func unescaped(part string) string {
	text, err := url.PathUnescape(part)
	if err != nil {
		return part
	}
	return text
}
