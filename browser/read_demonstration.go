package browser

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// Demonstrate begins to follow a person, and returns once the open pages report their input. The caller keeps actions
// away until it has called End, since their input would be taken for the person's.
func (b *Browser) Demonstrate(ctx context.Context) *Demonstration {
	d := &Demonstration{b: b, pages: map[*Page]*demonstratedPage{}}
	b.update(func() {
		b.demonstration = d
		if b.running == nil {
			return
		}
		for id, p := range b.running.sessions {
			d.pageLocked(p).isUsed = p.main.url != "about:blank"
			p.startRecorderLocked(b.running.conn.Session(id))
			p.bindLocked(b.running.conn.Session(id))
		}
	})
	d.CatchUp(ctx)
	return d
}

// CatchUp returns once the pages have dealt with what was sent to them, and so have reported the input until now.
func (d *Demonstration) CatchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, detailWait)
	defer cancel()
	for _, p := range d.b.OpenPages() {
		// A page that can't answer takes no input either.
		_ = p.call(ctx, proto.PageGetLayoutMetrics{}, nil)
	}
}

// Load goes to an address as the person would in the address bar, and returns once the site has answered.
func (d *Demonstration) Load(ctx context.Context, p *Page, address string) error {
	return (&Control{b: d.b}).Navigate(ctx, p, address)
}

// Await waits up to limit for a step, and says whether there is one to Take.
func (d *Demonstration) Await(ctx context.Context, limit time.Duration) bool {
	found, _ := d.b.await(ctx, limit, func() bool { return len(d.queue) > 0 })
	return found
}

// Take returns the steps that have come since the last call.
func (d *Demonstration) Take() []PersonStep {
	var steps []PersonStep
	d.b.update(func() {
		steps = d.queue
		d.queue = nil
	})
	for i, step := range steps {
		if step.complete != nil {
			step.complete(&steps[i])
		}
	}
	return steps
}

// Interval is what a page has done between two moments.
type Interval struct {
	Result   Result
	Requests []RequestInfo
	// LoadFailed says that it has ended on the browser's error page.
	LoadFailed bool
	// LastActivity is when its latest request began or was answered, or else when it began.
	LastActivity time.Time
}

// Between reports on a page as an action that lasted from one moment to another would.
func (d *Demonstration) Between(p *Page, from, to Moment) Interval {
	d.b.mu.Lock()
	defer d.b.mu.Unlock()
	interval := Interval{LastActivity: from.At, Result: Result{
		OK:                true,
		Outcome:           Completed,
		URL:               to.URL,
		Navigated:         to.doc != from.doc || to.URL != from.URL,
		NavigationPending: to.isLoading,
		PageClosed:        to.Closed,
		Dialog:            to.dialog,
		Changes:           &Changes{},
	}}
	result := &interval.Result
	if to.doc != from.doc && to.doc.request != nil {
		result.Status = to.doc.request.Status
	}
	interval.LoadFailed = to.doc != from.doc && to.doc.isErrorPageLocked()
	for _, popup := range d.popups[from.popups:max(from.popups, to.popups)] {
		result.NewPages = append(result.NewPages, popup.id)
	}
	if to.download != from.download {
		result.Changes.Downloads = []Download{*to.download}
	}
	for _, r := range d.requests {
		if r.page == p && r.number > from.requests && r.number <= to.requests {
			interval.Requests = append(interval.Requests, r.Info())
			times := []time.Time{interval.LastActivity, r.Started, r.Answered}
			interval.LastActivity = slices.MaxFunc(times, time.Time.Compare)
		}
	}
	return interval
}

// IsPopup says whether another page has opened p, as opposed to the person.
func (d *Demonstration) IsPopup(p *Page) bool {
	return locked(d.b, func() bool { return d.pageLocked(p).isPopup })
}

// Look returns what a frame shows, or nil if it can't tell, as when a dialog is open.
func (d *Demonstration) Look(ctx context.Context, p *Page, frameID string) *Sight {
	ctx, cancel := context.WithTimeout(ctx, detailWait)
	defer cancel()
	var sight *Sight
	_ = p.read(ctx, frameID, func(doc *document) error { return doc.run(ctx, &sight, "sight") })
	return sight
}

// End stops following the person. The steps that have come can still be taken.
func (d *Demonstration) End() {
	b := d.b
	b.update(func() {
		b.demonstration = nil
		if b.running == nil {
			return
		}
		for id := range b.running.sessions {
			b.running.conn.Session(id).Post(worldScript(recorderWorld, "isRecording = false"))
		}
	})
}

// AwaitLastPage returns once the browser has no page left, or ctx has ended.
func (b *Browser) AwaitLastPage(ctx context.Context) {
	ctx, stop := b.until(ctx, func() error {
		if len(b.listedLocked()) == 0 {
			return errPageClosed
		}
		return nil
	})
	defer stop()
	<-ctx.Done()
}
