package watch

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// maxQuote bounds each piece of a page's text in an event.
const maxQuote = 300

// view is the part of an observation that a watch compares.
type view struct {
	// present says that the watched text is there or, without one, that the selector matches.
	present bool
	// text is empty where only presence counts.
	text         string
	unreadFrames int
}

func (v view) differsFrom(other view) bool { return v.present != other.present || v.text != other.text }

func (w *watch) viewOf(seen browser.Observation) view {
	v := view{present: seen.Found, unreadFrames: seen.UnreadFrames}
	if w.spec.Text != "" {
		v.present = strings.Contains(strings.ToLower(squeeze(seen.Text)), strings.ToLower(squeeze(w.spec.Text)))
		return v
	}
	var lines []string
	for line := range strings.Lines(seen.Text) {
		if squeezed := squeeze(line); squeezed != "" {
			lines = append(lines, squeezed)
		}
	}
	v.text = strings.Join(lines, "\n")
	return v
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// describe puts the difference between two views in words.
func (w *watch) describe(before, now view) string {
	subject := "the page"
	if w.spec.Selector != "" {
		subject = w.quote(w.spec.Selector)
	}
	switch {
	case w.spec.Text != "" && now.present:
		return fmt.Sprintf("the text %s has appeared in %s", w.quote(w.spec.Text), subject)
	case w.spec.Text != "":
		return fmt.Sprintf("the text %s is gone from %s", w.quote(w.spec.Text), subject)
	case !now.present:
		return subject + " is gone"
	case !before.present:
		return fmt.Sprintf("%s has appeared, and shows %s", subject, w.quote(now.text))
	}
	// Masking comes first, since a secret may span lines.
	was, is := w.set.Host.Mask(before.text), w.set.Host.Mask(now.text)
	added, removed := linesOnlyIn(is, was), linesOnlyIn(was, is)
	switch {
	case added == "" && removed == "":
		return fmt.Sprintf("%s shows %s", subject, w.quote(is))
	case removed == "":
		return fmt.Sprintf("%s also shows %s", subject, w.quote(added))
	case added == "":
		return fmt.Sprintf("%s no longer shows %s", subject, w.quote(removed))
	}
	added, removed = fromFirstDifference(added, removed)
	return fmt.Sprintf("%s shows %s in place of %s", subject, w.quote(added), w.quote(removed))
}

// linesOnlyIn returns the lines that text has more often than other.
func linesOnlyIn(text, other string) string {
	counts := map[string]int{}
	for line := range strings.SplitSeq(other, "\n") {
		counts[line]++
	}
	var only []string
	for line := range strings.SplitSeq(text, "\n") {
		counts[line]--
		if counts[line] < 0 {
			only = append(only, line)
		}
	}
	return strings.Join(only, "\n")
}

// fromFirstDifference drops a long start that both texts share, or their quotes would read the same.
func fromFirstDifference(one, other string) (string, string) {
	const leadIn = maxQuote / 3
	a, b := []rune(one), []rune(other)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared <= leadIn {
		return one, other
	}
	return "…" + string(a[shared-leadIn:]), "…" + string(b[shared-leadIn:])
}

// quote masks before it cuts and escapes, which could each split a secret.
func (w *watch) quote(text string) string {
	text = w.set.Host.Mask(text)
	if clipped := browser.Clip(text, maxQuote); clipped != text {
		text = clipped + "…"
	}
	return strconv.Quote(text)
}

// isSamePlace says whether two addresses show the same thing. A fragment counts only if it is a route. A page that
// rewrites its own query without loading has not gone anywhere.
func isSamePlace(one, other string, isSameDocument bool) bool {
	place := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return address
		}
		if !strings.HasPrefix(parsed.Fragment, "/") && !strings.HasPrefix(parsed.Fragment, "!") {
			parsed.Fragment = ""
		}
		if isSameDocument {
			parsed.RawQuery = ""
		}
		return parsed.String()
	}
	return place(one) == place(other)
}
