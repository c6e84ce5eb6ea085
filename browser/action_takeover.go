package browser

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// personInputWait is how long a busy page may hold up a person's next input. The input still arrives later.
	personInputWait = time.Second
	// handBackWait is how long a navigation that a person has begun gets to arrive before the agent hears of it.
	handBackWait = 2 * time.Second
	// maxHeldKeys bounds the keys that are remembered as down.
	maxHeldKeys = 32
)

// Control is a person's use of a browser. Their input takes no turn, so calls can still read the pages. Meanwhile
// no request or console line is logged, each dialog waits for an answer, and a popup becomes the current page.
// Mouse, Key, Insert, Paste and HandBack belong to one goroutine.
type Control struct {
	b *Browser
	// page is where the latest input went, and where button and keys are down.
	page    *Page
	pointer Point
	button  string
	keys    []KeyInput
	// handled is closed once the page has handled the latest confirmed event. The Browser's mu guards the field.
	handled chan struct{}
}

// TakeOver gives a person the page and the others of its browser, once the calls that have their turns are over. The
// caller keeps new actions away until it has called HandBack.
func (p *Page) TakeOver(ctx context.Context) (*Control, error) {
	for _, open := range p.b.OpenPages() {
		unlock, err := open.Lock(ctx)
		if err != nil {
			return nil, err
		}
		unlock()
	}
	p.b.update(func() {
		p.b.takenOver = true
		// A file chooser that is open from here on is one that the person has opened.
		for _, open := range p.b.listedLocked() {
			open.chooser = nil
		}
	})
	p.Select()
	return &Control{b: p.b, page: p}, nil
}

// Mouse sends an event of the mouse, and says whether it may have opened a Picker.
func (c *Control) Mouse(ctx context.Context, p *Page, m MouseInput) (mayPick bool) {
	c.turnTo(p)
	event := m.event(c.button)
	// A dialog takes no clicks, but the button that opened it must still come up.
	if event == nil || (m.Kind != "up" && locked(p.b, p.obstacleLocked) != nil) {
		return false
	}
	c.pointer = m.Point
	switch m.Kind {
	case "down":
		c.button = m.Button
	case "up":
		c.button = ""
	}
	return c.send(ctx, event, m.Kind == "up")
}

// Key sends an event of the keyboard, and says whether it may have opened a Picker.
func (c *Control) Key(ctx context.Context, p *Page, k KeyInput) (mayPick bool) {
	c.turnTo(p)
	c.keys = slices.DeleteFunc(c.keys, func(held KeyInput) bool { return held.Code == k.Code })
	if k.Down {
		c.keys = bounded(c.keys, maxHeldKeys, k)
	}
	return c.send(ctx, k.event(), k.opensPicker() || k.mayLeadToPaste()) && k.opensPicker()
}

// send posts an event. With confirm it gives the page a moment to handle that, and says whether the page could.
func (c *Control) send(ctx context.Context, event proto.Request, confirm bool) bool {
	p := c.page
	if !confirm || ctx.Err() != nil || locked(p.b, p.obstacleLocked) != nil {
		p.session.Post(event)
		return false
	}
	handled := make(chan struct{})
	p.b.update(func() { c.handled = handled })
	p.b.spawn(func() {
		defer close(handled)
		// A dialog or a navigation in place of a reply is the page's answer, which the person sees.
		_ = p.call(p.b.life, event, nil)
	}, nil)
	moment, cancel := context.WithTimeout(ctx, personInputWait)
	defer cancel()
	c.awaitInput(moment)
	return locked(p.b, p.obstacleLocked) == nil
}

// awaitInput waits until the page has handled the latest confirmed event, which a script call could overtake.
func (c *Control) awaitInput(ctx context.Context) {
	handled := locked(c.b, func() chan struct{} { return c.handled })
	if handled == nil {
		return
	}
	select {
	case <-handled:
	case <-ctx.Done():
	}
}

func (c *Control) turnTo(p *Page) {
	if p != c.page {
		c.LetGo()
		c.page = p
	}
}

// LetGo releases the button and the keys that are down, as when the person's connection is lost.
func (c *Control) LetGo() {
	if c.button != "" {
		c.page.session.Post(buttonPress{button: c.button}.up(c.pointer, 1))
	}
	for _, key := range slices.Backward(c.keys) {
		key.Down = false
		key.Modifiers = 0
		c.page.session.Post(key.event())
	}
	c.button = ""
	c.keys = nil
}

// Navigate loads an address under the host guard, and returns once the site has answered. Unlike Page.Navigate, it
// keeps no note of a refused host, since the person has typed that.
func (c *Control) Navigate(ctx context.Context, p *Page, raw string) error {
	address, _, err := c.b.config.judgeURL(raw)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loadTimeout, errNoAnswer)
	defer cancel()
	var reply struct {
		ErrorText  string
		IsDownload bool
	}
	if err := p.session.Call(ctx, proto.PageNavigate{URL: address}, &reply); err != nil {
		return err
	}
	if reply.ErrorText != "" && !reply.IsDownload {
		return fault.Errorf(fault.NavigationFailed,
			"the page did not load (%s). It may lead to a blocked host; check the address", reply.ErrorText)
	}
	return nil
}

// Traverse begins to go back (-1) or forward (1) in the history, or to reload (0).
func (c *Control) Traverse(ctx context.Context, p *Page, step int) error {
	if step == 0 {
		p.session.Post(proto.PageReload{})
		return nil
	}
	h, err := p.history(ctx)
	if at := h.CurrentIndex + step; err == nil && at >= 0 && at < len(h.Entries) {
		p.session.Post(proto.PageNavigateToHistoryEntry{EntryID: h.Entries[at].ID})
	}
	return err
}

// AnswerDialog answers the page's dialog, if one is open.
func (c *Control) AnswerDialog(ctx context.Context, p *Page, accept bool, text string) error {
	dialog := locked(p.b, func() *Dialog { return p.dialog })
	if dialog == nil {
		return nil
	}
	return p.answerDialog(ctx, dialog, accept, text)
}

// OpenDialog returns the page's open dialog, or nil.
func (p *Page) OpenDialog() *Dialog {
	return locked(p.b, func() *Dialog {
		if p.dialog == nil {
			return nil
		}
		return new(*p.dialog)
	})
}

// HandBack ends the person's use of the browser, and retires the refs of all its pages.
func (c *Control) HandBack() {
	b, p := c.b, c.page
	c.LetGo()
	// A round trip lets the page announce what the last input has begun. A page that can't answer has begun nothing.
	ctx, cancel := context.WithTimeout(b.life, handBackWait)
	defer cancel()
	_ = p.call(ctx, proto.PageGetLayoutMetrics{}, nil)
	_, _ = b.await(ctx, handBackWait, func() bool {
		return p.obstacleLocked() != nil || (p.main.pending == "" && p.main.requested.IsZero())
	})
	b.update(func() {
		b.takenOver = false
		for _, open := range b.listedLocked() {
			open.refs.retire()
			open.refs.retiredBy = "a person's use of the browser"
			open.chooser = nil
			open.suspended = nil
		}
	})
}
