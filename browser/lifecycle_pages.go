package browser

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// Page is Find, except that it starts the browser and opens a page when there is no current one. Unless the
// caller is about to load something, it first fails once if the pages it expects went with a crash.
func (b *Browser) Page(ctx context.Context, id string, willLoad bool) (*Page, error) {
	p, err := b.Find(id)
	switch {
	case err == nil && p.in.isAttached():
		err = p.awaitFrames(ctx)
		return p, err
	case err == nil:
		return p, nil
	case fault.HasCode(err, fault.BrowserCrashed) && !willLoad:
		return nil, err
	case b.config.Attach != nil:
		return b.findShared(ctx, id, willLoad)
	case id != "":
		return nil, err
	}
	in, err := b.instance(ctx)
	if err != nil {
		return nil, err
	}
	return in.open(ctx, firstPage)
}

// Open makes a new blank page current.
func (b *Browser) Open(ctx context.Context) (*Page, error) {
	in, err := b.instance(ctx)
	if err != nil {
		return nil, err
	}
	return in.open(ctx, listedPage)
}

// OpenBackground opens a page that is not listed and never current. The caller closes it.
func (b *Browser) OpenBackground(ctx context.Context) (*Page, error) {
	in, err := b.instance(ctx)
	if err != nil {
		return nil, err
	}
	p, err := in.openBackground(ctx)
	if err != nil || b.config.Persona.Headed {
		return p, err
	}
	// That saves drawing the window's own tabs and bars. The page stays visible.
	if err := p.setWindow(ctx, wire.Params{"windowState": "minimized"}); err != nil {
		_ = p.Close(ctx)
		return nil, err
	}
	return p, nil
}
