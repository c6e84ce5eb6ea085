package effect

import (
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// OfPerson returns what has come of a person's step, which the page did in an interval between two moments.
func OfPerson(step Step, from, to browser.Moment, interval browser.Interval) Seen {
	result := interval.Result
	seen := Seen{
		Step: step, Result: &result, From: from.URL, URL: to.URL,
		Navigated: result.Navigated, Status: result.Status, Requests: interval.Requests,
	}
	if from.Sight == nil || to.Sight == nil {
		return seen
	}
	result.Changes.Validation = lacking(to.Sight.Errors, from.Sight.Errors)
	result.Changes.Text = lacking(to.Sight.Texts, slices.Concat(from.Sight.Texts, to.Sight.Errors))
	result.Changes.Removed = lacking(from.Sight.Texts, to.Sight.Texts)
	hasStayed := !seen.leftPage() && !slices.ContainsFunc(seen.Requests, isLoading)
	if step.Submits && len(from.Sight.Fields) > 0 && hasStayed {
		seen.Fields = fieldsState(from.Sight.Fields, to.Sight.Fields)
	}
	return seen
}

// DidAnything reports whether the page has shown any answer to a person's step.
func (s Seen) DidAnything() bool {
	r := s.Result
	changes := len(r.Changes.Text) + len(r.Changes.Removed) + len(r.Changes.Validation) + len(r.Changes.Downloads)
	return s.Navigated || r.NavigationPending || r.Dialog != nil || changes+len(r.NewPages)+len(s.Requests) > 0
}

// lacking returns the texts that others does not have.
func lacking(texts, others []string) []string {
	known := map[string]bool{}
	for _, text := range others {
		known[text] = true
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return known[text] })
}
