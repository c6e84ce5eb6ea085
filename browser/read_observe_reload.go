package browser

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// reloadGrace is how long a call waits for a background reload before that is given up.
	reloadGrace = time.Second
	// turnHandover is ample time for a call to take a turn that is free.
	turnHandover = 50 * time.Millisecond
)

var errGaveWay = errors.New("a call needed the tab before the site had answered, so the load is put off")

// CheckReload says why the page must not be reloaded behind the caller's back, or returns nil.
func (p *Page) CheckReload() error {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	request := p.main.doc.request
	switch {
	case p.shared:
		return errors.New("it is the user's own tab")
	case request != nil && request.Method != "GET":
		return fmt.Errorf("it is the answer to a %s, which would be sent again", request.Method)
	case p.chooser != nil:
		return errors.New("a file chooser is open")
	}
	return nil
}

// ReloadUnattended reloads the page if it still shows the observed document and nothing would be lost or sent again.
// It takes the page's turn only if that is free, and soon gives way to a call that wants it. A load that fails is no
// error here, since Observe shows that.
func (p *Page) ReloadUnattended(ctx context.Context, observed string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	unlock, isFree := p.lockUntilWanted(reloadGrace, func() { cancel(errGaveWay) })
	if !isFree {
		return ErrInUse
	}
	defer unlock()
	d := p.mainDocument()
	if d.loaderID != observed || locked(p.b, d.unobservableLocked) != nil {
		return ErrInUse
	}
	if err := p.CheckReload(); err != nil {
		return err
	}
	if err := p.refuseIfFilled(ctx); err != nil {
		return err
	}
	hadRefs := locked(p.b, func() bool { return len(p.refs.byNumber) > 0 })
	p.b.update(func() { p.patient = true })
	defer p.b.update(func() { p.endUnattendedLocked(d, hadRefs) })
	_, err := p.Reload(ctx)
	if dialog := locked(p.b, func() *Dialog { return p.dialog }); dialog != nil && dialog.Type == "beforeunload" {
		_ = p.answerDialog(context.WithoutCancel(ctx), dialog, false, "")
		return errors.New("it asks before it is left, so it may hold unsaved work")
	}
	switch {
	case p.mainDocument() != d:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return err
	}
	return errors.New("the site sent no new page")
}

func (p *Page) endUnattendedLocked(before *document, hadRefs bool) {
	p.patient = false
	if p.main.doc == before {
		return
	}
	p.refs.retiredBy = "a watch that reloaded the page"
	if hadRefs {
		p.b.notifyLocked(fmt.Sprintf("A watch reloaded %s, so the refs from before that are stale.", p.id))
	}
}

// refuseIfFilled fails if a field in any frame holds input. A frame that can't say so counts only if we have used it.
func (p *Page) refuseIfFilled(ctx context.Context) error {
	for _, f := range locked(p.b, p.main.subtreeLocked) {
		d := f.document()
		if locked(p.b, func() bool { return d.failed || !d.ready || f.isChallengeLocked() }) {
			continue
		}
		var filled bool
		err := d.runInTime(ctx, scriptCall{out: &filled, name: "holdsInput"})
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && locked(p.b, func() bool { return d.installed && !d.gone }):
			return err
		case filled:
			return errors.New("a field holds input that would be lost")
		}
	}
	return nil
}

// lockUntilWanted takes the page's turn if that is free. giveWay runs once a call has waited for it that long.
func (p *Page) lockUntilWanted(grace time.Duration, giveWay func()) (unlock func(), isFree bool) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	// A call that has only just asked may be about to take it.
	if time.Since(p.lastWanted) < turnHandover {
		return nil, false
	}
	select {
	case p.turn <- struct{}{}:
	default:
		return nil, false
	}
	var timer *time.Timer
	p.onWanted = func() {
		if timer == nil {
			timer = time.AfterFunc(grace, giveWay)
		}
	}
	return func() {
		p.b.mu.Lock()
		defer p.b.mu.Unlock()
		if timer != nil {
			timer.Stop()
		}
		p.onWanted = nil
		<-p.turn
	}, true
}
