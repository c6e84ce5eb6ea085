package crawl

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
