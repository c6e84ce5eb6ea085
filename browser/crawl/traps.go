package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/lazy"
)

const (
	// A calendar gets a share of Options.TrapLimit, and the combinations of a page's filters a multiple of it.
	calendarShare       = 4
	combinationMultiple = 5

	maxSegments       = 25
	maxSegmentRepeats = 3
	// maxReportedTraps bounds a Report's list.
	maxReportedTraps = 100
)

var (
	// calendarAddress matches an address that ends in a date, has one in its query, or is a numbered calendar page.
	calendarAddress = lazy.Regexp(`(?i)[/=](19|2\d)\d\d[-/_.]w?\d\d?([-/_.]\d\d?)?/?(\.html?)?($|[?&])` +
		`|[?&](year|month|week|day|date)=-?\d|[ck]alend[^/]*[/?][^/]*\d`)
	numberedSegment = lazy.Regexp(`[^/]*\d[^/]*`)
)

// Trap is a kind of address that a site seems to make without end.
type Trap struct {
	Pattern string `json:"pattern"` // a glob
	Limit   string `json:"limit"`
	Links   int    `json:"links"` // how many were left out
}

// traps finds links that lead on for ever. It limits how far pages lead to more of their own kind, and never how many
// a list links to.
type traps struct {
	limit int
	// combinations counts, by pattern, the pages with several parameters that a page of that pattern led to.
	combinations map[string]int
	caught       map[string]Trap // by link
}

// addressPattern is a glob for the addresses that differ from this one only in their numbers or their query.
func addressPattern(j *job) string {
	path, _, hasQuery := strings.Cut(j.url[len(j.origin):], "?")
	pattern := j.origin + numberedSegment().ReplaceAllString(path, "*")
	if hasQuery {
		return pattern + "?*"
	}
	return pattern
}

// trace notes how a link continues the page that it is on.
func (t *traps) trace(from, link *job) {
	if t.limit == 0 {
		return
	}
	if addressPattern(from) == addressPattern(link) || (isCalendar(link) && isCalendar(from)) {
		link.streak = from.streak + 1
	}
}

func isCalendar(j *job) bool { return calendarAddress().MatchString(j.url[len(j.origin):]) }

func isCombination(j *job) bool { return j.streak > 0 && strings.Contains(j.url, "&") }

// catches says whether a link is past a limit, and notes it if so.
func (t *traps) catches(j *job) bool {
	if t.limit == 0 || j.depth == 0 {
		return false
	}
	limit := t.passedLimit(j)
	if limit != "" {
		t.caught[j.url] = Trap{Pattern: addressPattern(j), Limit: limit}
	}
	return limit != ""
}

func (t *traps) passedLimit(j *job) string {
	calendarLimit := max(t.limit/calendarShare, 1)
	switch {
	case j.streak > calendarLimit && isCalendar(j):
		return fmt.Sprintf("%d steps through a calendar", calendarLimit)
	case j.streak > t.limit:
		return fmt.Sprintf("%d steps through pages of one kind", t.limit)
	case isCombination(j) && t.combinations[addressPattern(j)]/combinationMultiple >= t.limit:
		return fmt.Sprintf("%d combinations of parameters", t.limit*combinationMultiple)
	}
	path, _, _ := strings.Cut(j.url[len(j.origin)+1:], "?")
	segments := strings.Split(path, "/")
	if len(segments) > maxSegments {
		return fmt.Sprintf("%d parts in a path", maxSegments)
	}
	repeats := map[string]int{}
	for _, segment := range segments {
		repeats[segment]++
		// A number repeats by chance, as in /1/1/1/1.
		if repeats[segment] > maxSegmentRepeats && strings.Trim(segment, "0123456789") != "" {
			return fmt.Sprintf("%d times one part in a path", maxSegmentRepeats)
		}
	}
	return ""
}

// admit counts a job that has joined the run, perhaps by another way than the one on which it was caught.
func (t *traps) admit(j *job) {
	delete(t.caught, j.url)
	if isCombination(j) {
		t.combinations[addressPattern(j)]++
	}
}

// list groups the links that were caught, the largest group first.
func (t *traps) list() []Trap {
	counts := map[Trap]int{}
	for trap := range maps.Values(t.caught) {
		counts[trap]++
	}
	list := []Trap{}
	for trap, links := range counts {
		trap.Links = links
		list = append(list, trap)
	}
	slices.SortFunc(list, func(a, b Trap) int { return cmp.Or(b.Links-a.Links, cmp.Compare(a.Pattern, b.Pattern)) })
	return list[:min(len(list), maxReportedTraps)]
}
