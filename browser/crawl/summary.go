package crawl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Summary counts a run's distinct URLs, including those that earlier runs on the
// same output recorded. All went well if Succeeded equals Total.
type Summary struct {
	Total      int // grows as links are found
	Done       int // with a record: Succeeded + Failed
	Succeeded  int
	Failed     int // with an error record
	Refused    int // of Failed: by robots.txt or the host allowlist
	Challenged int // of Failed: challenge pages
	Incomplete int // of Failed: loaded, but without all of their data
	Resumed    int // of Done: recorded by an earlier run
	OverLimit  int // not in Total: left out by MaxDepth or MaxPages

	Doubtful     int // of Succeeded: cut short by a limit, or with a selector that matched nothing there
	Skipped      int // of Succeeded: links that led to no page, such as an archive
	SkippedLinks int // not in Total: links that would sign out or destroy something
	// Unmatched names the recipe's selectors that matched on no page of a finished run.
	Unmatched string
}

func (s *Summary) count(o outcome) {
	s.Done++
	s.SkippedLinks += len(o.skippedLinks)
	if o.code == "" {
		s.countSuccess(o)
		return
	}
	s.Failed++
	switch o.code {
	case codeRobots, codeHost:
		s.Refused++
	case codeChallenge:
		s.Challenged++
	case codeIncomplete:
		s.Incomplete++
	}
}

func (s *Summary) countSuccess(o outcome) {
	s.Succeeded++
	if o.skipped && !o.linksOnly {
		s.Skipped++
	}
	if o.isDoubtful() {
		s.Doubtful++
	}
}

// matchTally finds the selectors that match on no page. One page may rightly lack a field or a next link, and with
// Follow a list, but a selector that all of them lack is wrong.
type matchTally struct {
	// lists counts the pages with rows, and misses those among them that each selector did not match. Only whether the
	// two are equal matters, so a page may be noted twice.
	lists      int
	misses     map[string]int
	anyRowless bool
}

func (t *matchTally) note(o outcome) {
	switch {
	case o.rowless:
		t.anyRowless = true
	case o.hasRows:
		t.lists++
		for _, selector := range o.unmatched {
			t.misses[selector]++
		}
	}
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
	return o.code == "" && (o.hasRows || (t.lists == 0 && o.rowless))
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

// spoil counts a success as incomplete instead.
func (s *Summary) spoil(o outcome) {
	s.Succeeded--
	s.Failed++
	s.Incomplete++
	if o.isDoubtful() {
		s.Doubtful--
	}
}

func (o outcome) isDoubtful() bool { return o.stopped || len(o.unmatched) > 0 }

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
