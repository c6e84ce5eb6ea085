// Package watch keeps an eye on tabs between calls, and tells of what changes in them.
//
// Each watch has one goroutine, which the session's Set owns. It looks at its page twice a second, and takes the
// page's turn only to reload it.
package watch

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// MaxWatches is how many watches a session may have.
const MaxWatches = 10

// Page is the part of browser.Page that a watch uses.
type Page interface {
	ID() string
	Observe(ctx context.Context, selector string) (browser.Observation, error)
	ReloadUnattended(ctx context.Context, document string) error
}

// Spec says what to watch.
type Spec struct {
	Selector string `json:"selector,omitempty"`
	// Text, if set, is watched for appearing and going, and other changes are ignored.
	Text          string `json:"text,omitempty"`
	ReloadEveryMs int    `json:"reloadEveryMs,omitempty"`
}

// Info describes a watch.
type Info struct {
	WatchID string `json:"watchId"`
	PageID  string `json:"pageId"`
	Spec
	// State is watching, paused or blind. Reason says why it is blind.
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
	// NotReloading says why reloads are held back.
	NotReloading string `json:"notReloading,omitempty"`
	// Present says whether the text, or else the selector's match, was there when last seen.
	Present bool `json:"present"`
	Changes int  `json:"changes"`
}

// Event is what a watch has to tell.
type Event struct {
	WatchID string `json:"watchId"`
	PageID  string `json:"pageId"`
	// Kind is changed, blind, resumed, not_reloading or ended.
	Kind    string `json:"event"`
	Message string `json:"message"`
}

// Host is what watches need of their session.
type Host struct {
	// Mask hides secrets and what a person has typed.
	Mask func(string) string
	// IsHeld says whether a person has paused the session or is using its browser.
	IsHeld func() bool
	// Notify has the next result carry a notice.
	Notify func(...string)
}

// Set holds a session's watches. It is safe for concurrent use once Host is set.
type Set struct {
	Host Host

	acting  atomic.Int32
	running sync.WaitGroup

	mu      sync.Mutex
	watches []*watch
	lastID  int
	closed  bool
}

// Start takes a first look at the page, and watches it from then on. send gets each event and must not block.
func (s *Set) Start(ctx context.Context, page Page, spec Spec, send func(Event)) (Info, error) {
	w := &watch{set: s, page: page, spec: spec, send: send, done: make(chan struct{})}
	if err := w.takeBaseline(ctx); err != nil {
		return Info{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return Info{}, browser.Errorf(browser.CodeShuttingDown, "the session is closing")
	}
	if len(s.watches) >= MaxWatches {
		return Info{}, browser.Errorf(browser.CodeLimit,
			"%d watches are running, which is the limit. End one with %s", MaxWatches, browser.ToolName("unwatch"))
	}
	s.lastID++
	w.id = fmt.Sprint("watch-", s.lastID)
	life, stop := context.WithCancel(context.Background())
	w.stop = stop
	s.watches = append(s.watches, w)
	s.running.Go(func() { w.run(life) })
	return w.infoLocked(), nil
}

// List describes the watches that are running.
func (s *Set) List() []Info {
	isHeld := s.Host.IsHeld()
	s.mu.Lock()
	defer s.mu.Unlock()
	list := []Info{}
	for _, w := range s.watches {
		info := w.infoLocked()
		if isHeld {
			info.State = "paused"
		}
		list = append(list, info)
	}
	return list
}

// Stop ends a watch, and says whether there was one with that id. Nothing comes of it afterwards.
func (s *Set) Stop(id string) bool {
	s.mu.Lock()
	var found *watch
	if at := slices.IndexFunc(s.watches, func(w *watch) bool { return w.id == id }); at >= 0 {
		found = s.watches[at]
	}
	s.mu.Unlock()
	if found == nil {
		return false
	}
	found.stop()
	<-found.done
	return true
}

// Close ends all watches, tells their clients so, and waits for them.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	for _, w := range s.watches {
		w.stop()
	}
	s.mu.Unlock()
	s.running.Wait()
}

// HoldReloads keeps reloads from starting until done is called, so that none falls between the steps of a call.
func (s *Set) HoldReloads() (done func()) {
	s.acting.Add(1)
	return func() { s.acting.Add(-1) }
}

// TakeNotices returns, once, each watch's latest change and the latest word on its state.
func (s *Set) TakeNotices() (notices []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watches {
		notices = append(notices, w.takeNoticesLocked()...)
	}
	return notices
}

// remove takes a watch off the list, and leaves what it had yet to tell to the next result.
func (s *Set) remove(w *watch) (isClosing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watches = slices.DeleteFunc(s.watches, func(other *watch) bool { return other == w })
	s.Host.Notify(w.takeNoticesLocked()...)
	return s.closed
}

// watch is one watch.
type watch struct {
	set        *Set
	id, pageID string
	page       Page
	spec       Spec
	send       func(Event)
	stop       context.CancelFunc
	done       chan struct{}

	// The watch's goroutine owns these.

	// known is the state that the client knows of, and status the HTTP status that it came with.
	known  view
	status int
	// address is the place that is watched, as addressDocument last had it.
	address, addressDocument string
	// document is the latest load that was seen, first at loaded. steadyDocument is the latest that showed known.
	document, steadyDocument string
	loaded                   time.Time
	// differsSince and failsSince are zero unless the latest look differed from known, or failed.
	differsSince, failsSince time.Time
	lastTold                 time.Time

	// The Set's mu guards these. Only the watch's goroutine writes the first four, so it reads them freely.

	blindness, reloadObstacle string
	present                   bool
	changes                   int
	// untold holds the events that no result has carried, and untoldChanges counts the changes merged in it.
	untold        []Event
	untoldChanges int
}

func (w *watch) infoLocked() Info {
	info := Info{
		WatchID: w.id, PageID: w.pageID, Spec: w.spec, State: "watching", Reason: w.blindness,
		NotReloading: w.reloadObstacle, Present: w.present, Changes: w.changes,
	}
	if w.blindness != "" {
		info.State = "blind"
	}
	return info
}

func (w *watch) takeNoticesLocked() (notices []string) {
	for _, event := range w.untold {
		notices = append(notices, event.Message)
		if event.Kind == changed && w.untoldChanges > 1 {
			notices = append(notices, fmt.Sprintf("That is the latest of %d changes.", w.untoldChanges))
		}
	}
	w.untold = nil
	w.untoldChanges = 0
	return notices
}
