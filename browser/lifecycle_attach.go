package browser

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// learningWait is how long calls wait for a newly shared tab to say what it shows.
	learningWait = 5 * time.Second
	// leavingWait is how long our tabs get to close before the connection ends.
	leavingWait = 3 * time.Second
)

// Refresh connects to a browser that is attached to, and returns once its shared tabs are listed. It does nothing to a
// browser of our own.
func (b *Browser) Refresh(ctx context.Context) error {
	if b.config.Attach == nil {
		return nil
	}
	_, err := b.refreshedInstance(ctx)
	return err
}

// refreshedInstance is instance for a call that has to know which tabs are shared.
func (b *Browser) refreshedInstance(ctx context.Context) (*instance, error) {
	in, err := b.instance(ctx)
	if err != nil || !in.isAttached() {
		return in, err
	}
	// The first answer comes after all news of tabs so far, and the second after the sessions that the news led to.
	for range 2 {
		if err := in.call(ctx, proto.BrowserGetVersion{}, nil); err != nil {
			return nil, fault.From(err, NotStarted)
		}
	}
	for _, p := range locked(b, func() []*Page { return slices.Clone(in.pages) }) {
		if err := p.awaitFrames(ctx); err != nil {
			return nil, err
		}
	}
	return in, nil
}

// awaitFrames waits until the frames that the page had before our session with it are known.
func (p *Page) awaitFrames(ctx context.Context) error {
	left := locked(p.b, func() time.Duration { return learningWait - time.Since(p.learningSince) })
	if left <= 0 {
		return nil
	}
	_, err := p.b.await(ctx, left, func() bool { return p.learning == 0 })
	return err
}

// findShared is Find for an attached browser, once Find has failed. With no current page, a call that reads or acts
// gets the only shared tab, but one that loads an address never takes the user's page away unasked.
func (b *Browser) findShared(ctx context.Context, id string, willLoad bool) (*Page, error) {
	if err := b.Refresh(ctx); err != nil {
		return nil, err
	}
	if id != "" {
		return b.Find(id)
	}
	switch listed := b.OpenPages(); {
	case willLoad:
	case len(listed) == 1:
		listed[0].Select()
		return listed[0], nil
	case len(listed) > 1:
		return b.Find("")
	}
	in, err := b.instance(ctx)
	if err != nil {
		return nil, err
	}
	return in.open(ctx, firstPage)
}

// closeOwnTabs closes what we opened in an attached browser. If that is all it has, a blank tab keeps it running.
func (in *instance) closeOwnTabs() {
	if !in.isAttached() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), leavingWait)
	defer cancel()
	own := locked(in.b, func() []*Page {
		return slices.DeleteFunc(slices.Clone(in.pages), func(p *Page) bool { return p.shared })
	})
	if len(own) > 0 && !locked(in.b, in.hasUsersTabLocked) {
		if err := in.root.Call(ctx, proto.TargetCreateTarget{URL: "about:blank", Background: true}, nil); err != nil {
			return
		}
	}
	var group errgroup.Group
	for _, p := range own {
		group.Go(func() error { return fault.Catch(func() error { return p.closeTab(ctx) }) })
	}
	// A tab that has not closed by now is left to the user.
	_ = group.Wait()
}
