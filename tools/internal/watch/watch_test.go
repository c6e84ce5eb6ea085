package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// stage is a page, a session and a client in one. The test changes it only through set.
type stage struct {
	Set
	t *testing.T

	lock               sync.Mutex
	seen               browser.Observation
	failure, reloadErr error
	isHeld             bool
	reloads            int
	events             []Event
}

func (s *stage) ID() string { return "page-1" }

func (s *stage) Observe(context.Context, string) (browser.Observation, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.seen, s.failure
}

func (s *stage) ReloadUnattended(context.Context, string) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.reloadErr == nil {
		s.reloads++
		s.seen.Document = fmt.Sprint(s.reloads)
	}
	return s.reloadErr
}

func (s *stage) set(change func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	change()
}

// after makes a change, lets time pass, and expects events whose messages hold these parts.
func (s *stage) after(change func(), wait time.Duration, parts ...string) {
	s.t.Helper()
	s.set(change)
	time.Sleep(wait)
	s.lock.Lock()
	defer s.lock.Unlock()
	mentions := func(e Event, part string) bool { return strings.Contains(e.Message, part) }
	if !slices.EqualFunc(s.events, parts, mentions) {
		s.t.Errorf("got %v, want %q", s.events, parts)
	}
	s.events = nil
}

func onStage(t *testing.T, spec Spec, play func(*stage)) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{t: t}
		s.seen = browser.Observation{URL: "http://shop.test/a", Status: 200, Quiet: true, Found: true, Text: "Sold out"}
		s.Host = Host{
			Mask: strings.NewReplacer("hunter2", "[secret]").Replace,
			IsHeld: func() (isHeld bool) {
				s.set(func() { isHeld = s.isHeld })
				return isHeld
			},
			Notify: func(...string) {},
		}
		defer s.Close()
		_, err := s.Start(t.Context(), s, spec, func(e Event) { s.set(func() { s.events = append(s.events, e) }) })
		expect.NoError(t, err)
		play(s)
	})
}

const long = time.Minute

func TestTroubleIsToldAndIsNoChange(t *testing.T) {
	onStage(t, Spec{Selector: "#stock"}, func(s *stage) {
		usual := s.seen
		for reason, trouble := range map[string]func(){
			"gone to":        func() { s.seen = browser.Observation{URL: "http://shop.test/login", Document: "b"} },
			"status 503":     func() { s.seen = browser.Observation{URL: usual.URL, Status: 503} },
			"failed to load": func() { s.seen = browser.Observation{URL: usual.URL, Failed: true} },
			"a frame":        func() { s.seen = browser.Observation{URL: usual.URL, UnreadFrames: 1} },
			"dialog":         func() { s.failure = browser.Errorf(browser.CodeDialogOpen, "") },
			"crashed":        func() { s.failure = browser.Errorf(browser.CodePageCrashed, "") },
			"still loading":  func() { s.failure = browser.Errorf(browser.CodeNavigationPending, "") },
		} {
			s.after(trouble, long, reason)
			s.after(func() { s.seen, s.failure = usual, nil }, long, "nothing has changed")
		}
		s.after(func() { s.seen = browser.Observation{URL: usual.URL, Document: "undrawn", Quiet: true} }, time.Second)
		s.after(func() { s.seen.Found, s.seen.Text = true, usual.Text }, long)
		s.after(func() { s.seen.Found = false }, long, `"#stock" is gone`)
		// The tab leaves while the rate allows no event.
		s.after(func() { s.seen.Found = true }, time.Second, "has appeared")
		s.after(func() { s.seen = browser.Observation{URL: usual.URL + "?page=2", Document: "c"} }, long, "gone to")
		s.after(func() { s.failure = browser.Errorf(browser.CodeBrowserCrashed, "") }, long, "has ended")
	})
}

func TestChangesAreMaskedMergedAndBounded(t *testing.T) {
	onStage(t, Spec{}, func(s *stage) {
		s.after(func() { s.seen.Text = "Sold out\n\"hunter2\"" }, long, `also shows "\"[secret]\""`)
		for i := range 200 {
			s.set(func() { s.seen.Text = strings.Repeat("long ", 1000) + fmt.Sprint(i) })
			time.Sleep(100 * time.Millisecond)
		}
		time.Sleep(long)
		notice := strings.Join(s.TakeNotices(), " ")
		if !strings.Contains(notice, `long 199"`) || len(notice) > 1000 || s.List()[0].Changes > 13 {
			t.Errorf("after %d changes the notice is %s", s.List()[0].Changes, notice)
		}
		for range MaxWatches - 1 {
			_, err := s.Start(t.Context(), s, Spec{}, func(Event) {})
			expect.NoError(t, err)
		}
		_, err := s.Start(t.Context(), s, Spec{}, func(Event) {})
		expect.Error(t, err, "the limit")
	})
}

func TestWatchesWaitForPeopleAndCalls(t *testing.T) {
	onStage(t, Spec{Text: "in  STOCK", ReloadEveryMs: 5000}, func(s *stage) {
		s.after(func() { s.isHeld, s.seen.Text = true, "In stock" }, long)
		done := s.HoldReloads()
		s.after(func() { s.isHeld = false }, long, "has appeared")
		s.after(func() { s.reloadErr = errors.New("a field holds input") }, long)
		if s.reloads != 0 {
			t.Errorf("%d reloads were not held back", s.reloads)
		}
		done()
		s.after(func() {}, long, "a field holds input")
		s.after(func() { s.reloadErr, s.seen.Text = nil, "Sold out" }, long, "is gone")
		s.Stop("watch-1")
		if s.reloads < 8 || s.reloads > 12 {
			t.Errorf("%d reloads in a minute", s.reloads)
		}
	})
}
