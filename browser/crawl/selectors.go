package crawl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// matchTally finds the selectors that match on no page. One page may rightly lack a field or a next link, and with
// Follow a list, but a selector that all of them lack is wrong.
type matchTally struct {
	// keepsContent says that the recipe has no rows, so that its only selector is capture.
	keepsContent bool
	// lists counts the pages that the selectors were tried on, and misses those among them that each did not match.
	// Only whether the two are equal matters, so a page may be noted twice.
	lists      int
	misses     map[string]int
	anyRowless bool
}

func (t *matchTally) note(o outcome) {
	switch {
	case o.rowless:
		t.anyRowless = true
	case t.wasTriedOn(o):
		t.lists++
		for _, selector := range o.unmatched {
			t.misses[selector]++
		}
	}
}

func (t *matchTally) wasTriedOn(o outcome) bool {
	return o.hasRows || (t.keepsContent && o.hasCaptured)
}

// wrongSelectors names the selectors that have matched on no page, or is empty.
func (t *matchTally) wrongSelectors() string {
	if t.lists == 0 && t.anyRowless {
		return "rows"
	}
	var wrong []string
	for _, selector := range slices.Sorted(maps.Keys(t.misses)) {
		if t.misses[selector] == t.lists {
			wrong = append(wrong, selector)
		}
	}
	return strings.Join(wrong, ", ")
}

// spoils says whether a record is a success that the wrong selectors, of which there must be one, were used on.
func (t *matchTally) spoils(o outcome) bool {
	return o.code == "" && (t.wasTriedOn(o) || (t.lists == 0 && o.rowless))
}

// failSpoiled turns the successes that a wrong selector has spoiled into failures, in the output and in the summary.
func (f *frontier) failSpoiled(out *outputFile) error {
	s := &f.summary
	s.Unmatched = f.matches.wrongSelectors()
	if s.Unmatched == "" || s.Succeeded == 0 {
		return nil
	}
	var spoiled []span
	_, err := out.format.scan(out.from(0), func(rec record, place span) error {
		j, err := newJob(rec.URL)
		if err != nil {
			return err
		}
		id := f.options.pageID(j.url)
		if o := rec.outcome(id); f.states[id] == done && f.matches.spoils(o) {
			spoiled = append(spoiled, place)
			s.spoil(o)
			f.tally(id, o, -1)
			f.tally(id, outcome{code: codeIncomplete}, 1)
		}
		return nil
	})
	if err != nil || len(spoiled) == 0 {
		return out.failed(err)
	}
	reason := "these selectors of the recipe matched nothing on any page: " + s.Unmatched
	return out.failed(out.rewrite(spoiled, func(encoded []byte) ([]byte, error) {
		return out.format.withFailure(encoded, codeIncomplete, reason)
	}))
}

// unmatchedSelectors names a record's selectors that found nothing, as a message would.
func (r record) unmatchedSelectors() []string {
	var names []string
	for _, field := range r.UnmatchedFields {
		names = append(names, fmt.Sprintf("the field %q", field))
	}
	if r.NextUnmatched {
		names = append(names, "next")
	}
	if r.CaptureUnmatched {
		names = append(names, "capture")
	}
	return names
}
