package session

import (
	"slices"
	"sync"
)

const (
	maxNotices = 20
	leftOut    = "There were more notices than fit here."
)

// noticeQueue holds the notices that cancelled calls have left for the next result.
type noticeQueue struct {
	mu      sync.Mutex
	pending []string
}

// Notify has the next result carry these notices. Past a limit it keeps the oldest, and says that there were more.
func (s *Session) Notify(notices ...string) {
	q := &s.notices
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending = append(q.pending, notices...)
	if len(q.pending) > maxNotices {
		q.pending = append(q.pending[:maxNotices], leftOut)
	}
}

// TakeNotices returns what the next result has to say, once. The browser's own notice comes first.
func (s *Session) TakeNotices() []string {
	ofWatches := s.Watches.TakeNotices()
	q := &s.notices
	q.mu.Lock()
	defer q.mu.Unlock()
	notices := slices.Concat(q.pending, ofWatches)
	q.pending = nil
	if notice := s.Browser.TakeNotice(); notice != "" {
		return slices.Insert(notices, 0, notice)
	}
	return notices
}
