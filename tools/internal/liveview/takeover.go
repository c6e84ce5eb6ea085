package liveview

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

const (
	// absenceLimit is how long a take-over outlasts its person's connection, so that they can come back to it.
	absenceLimit = 15 * time.Second
	// staleInput is the longest wait for the agent's action after which the input given meanwhile is still sent.
	staleInput      = 2 * time.Second
	maxQueuedInput  = 256
	maxSlowCommands = 8
)

// takeOver is a person's control of one session. One goroutine runs it from beginning to end.
type takeOver struct {
	view    *View
	session *session.Session
	input   chan command
	// wanted ends when the person hands back, and done is closed once that has been carried out.
	wanted context.Context
	end    context.CancelFunc
	done   chan struct{}

	// The View's mu guards these.
	person  string
	isReady bool

	// The take-over's goroutine owns these.
	control *session.TakeOver
	ending  session.Ending
	// slow holds the commands that wait for a site or a page, and so run beside the input.
	slow      sync.WaitGroup
	slowCount atomic.Int32
	// picker is the select whose options the person has been offered.
	picker atomic.Pointer[browser.Picker]
}

// takeOver gives a session to a viewer's person, also if somebody else has it.
func (v *View) takeOver(w *viewer, s *session.Session, pageID string) {
	v.update(func() {
		if t := v.takeOvers[s]; t != nil {
			t.person = w.person
			return
		}
		t := &takeOver{
			view:    v,
			session: s,
			person:  w.person,
			input:   make(chan command, maxQueuedInput),
			done:    make(chan struct{}),
		}
		t.wanted, t.end = context.WithCancel(v.life)
		v.takeOvers[s] = t
		v.spawn(func() { t.run(w, pageID) })
	})
}

// handBack ends a session's take-over, whoever has it, and returns once the agent can go on.
func (v *View) handBack(s *session.Session) {
	v.mu.Lock()
	t := v.takeOvers[s]
	v.mu.Unlock()
	if t != nil {
		t.end()
		<-t.done
	}
}

// controlOf returns the take-over that a viewer's person has of a session, or nil.
func (v *View) controlOf(w *viewer, s *session.Session) *takeOver {
	v.mu.Lock()
	defer v.mu.Unlock()
	if t := v.takeOvers[s]; t != nil && t.person == w.person {
		return t
	}
	return nil
}

func (v *View) controlInWords(w *viewer, s *session.Session) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch t := v.takeOvers[s]; {
	case t == nil:
		return "agent"
	case t.person != w.person:
		return "other"
	case !t.isReady:
		return "waiting"
	}
	return "you"
}

// enqueue drops input that piles up while the agent's action is still running, so that Hand back is always read.
func (t *takeOver) enqueue(ctx context.Context, c command) {
	t.view.mu.Lock()
	isReady := t.isReady
	t.view.mu.Unlock()
	if !isReady && len(t.input) >= maxQueuedInput/2 {
		return
	}
	select {
	case t.input <- c:
	case <-t.done:
	case <-ctx.Done():
	}
}

func (t *takeOver) run(asker *viewer, pageID string) {
	v := t.view
	defer close(t.done)
	defer v.update(func() { delete(v.takeOvers, t.session) })
	defer t.end()
	asked := time.Now()
	var err error
	t.control, err = t.session.TakeOver(t.wanted, pageID)
	if err != nil {
		t.complain(t.wanted, asker, err)
		return
	}
	defer func() { t.control.HandBack(t.ending) }()
	// That input was meant for a page which the agent's action has changed since.
	for time.Since(asked) > staleInput && len(t.input) > 0 {
		<-t.input
	}
	v.update(func() { t.isReady = true })

	ctx, cancel := context.WithCancel(v.life)
	defer cancel()
	t.serve(ctx)
	// A choice or an address that came just before the hand-back gets a moment to take effect.
	defer time.AfterFunc(staleInput, cancel).Stop()
	for len(t.input) > 0 {
		t.apply(ctx, <-t.input)
	}
	t.slow.Wait()
}

// serve applies the person's input until they hand back, or have been gone for too long.
func (t *takeOver) serve(ctx context.Context) {
	ticker := time.NewTicker(refreshInterval)
	defer ticker.Stop()
	lastSeen := time.Now()
	for {
		select {
		case c := <-t.input:
			t.apply(ctx, c)
		case <-t.wanted.Done():
			return
		case <-ticker.C:
			if len(t.viewers()) > 0 {
				lastSeen = time.Now()
				t.tellOfChooser()
				continue
			}
			t.control.LetGo()
			if time.Since(lastSeen) > t.view.absenceLimit {
				t.ending.Lost = true
				return
			}
		}
	}
}

// viewers returns the connections of the person who has taken over.
func (t *takeOver) viewers() (own []*viewer) {
	t.view.mu.Lock()
	defer t.view.mu.Unlock()
	for w := range t.view.viewers {
		if w.person == t.person {
			own = append(own, w)
		}
	}
	return own
}

// inBackground runs a command that may take long, and tells the person if it fails.
func (t *takeOver) inBackground(ctx context.Context, from *viewer, work func() error) {
	if t.slowCount.Load() >= maxSlowCommands {
		t.complain(ctx, from, browser.Errorf(browser.CodeBusy, "the page is still busy. Try again in a moment"))
		return
	}
	t.slowCount.Add(1)
	t.slow.Go(func() {
		defer t.slowCount.Add(-1)
		t.complain(ctx, from, browser.Catch(work))
	})
}

// complain shows the person an error, if there is one and the work was still wanted.
func (t *takeOver) complain(ctx context.Context, to *viewer, err error) {
	if err != nil && ctx.Err() == nil {
		to.tell(jsontext.Object{"type": "error", "message": shown(t.session, err.Error())})
	}
}
