package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// Cookies returns all cookies, or in an attached browser those of the sites that its pages have shown.
func (b *Browser) Cookies(ctx context.Context) ([]Cookie, error) {
	in, err := b.refreshedInstance(ctx)
	if err != nil {
		return nil, err
	}
	return in.cookies(ctx)
}

// ClearCookies deletes the cookies that match, and returns how many.
func (b *Browser) ClearCookies(ctx context.Context, matches func(Cookie) bool) (int, error) {
	cookies, err := b.Cookies(ctx)
	if err != nil {
		return 0, err
	}
	cookies = slices.DeleteFunc(cookies, func(c Cookie) bool { return !matches(c) })
	for i := range cookies {
		cookies[i].Expires = 1
	}
	return len(cookies), b.LoadState(ctx, &StorageState{Cookies: cookies})
}

// LoadState adds cookies and storage entries to those that the browser has. It replaces a database of the same name.
func (b *Browser) LoadState(ctx context.Context, state *StorageState) error {
	in, err := b.refreshedInstance(ctx)
	if err != nil {
		return err
	}
	if err := in.checkReach(state); err != nil {
		return err
	}
	defer in.saveSessionCookies(context.WithoutCancel(ctx))
	err = in.loadState(ctx, state)
	if err != nil && ctx.Err() != nil {
		// The browser carries out a command that nobody waits for any longer.
		return fault.From(err, Unknown)
	}
	return err
}

func (in *instance) loadState(ctx context.Context, state *StorageState) error {
	if err := in.setCookies(ctx, state.Cookies); err != nil {
		return err
	}
	return in.inOrigins(ctx, state.Origins, func(d *document, origin *originState) error {
		if err := d.run(ctx, nil, "writeStorage", origin.LocalStorage); err != nil {
			return err
		}
		if err := d.writeDatabases(ctx, origin.IndexedDB); err != nil || len(origin.SessionStorage) == 0 {
			return err
		}
		// A trial in this tab finds items that are over the quota, which a seed could not report.
		if err := d.runStorage(ctx, nil, "writeSession", origin.SessionStorage); err != nil {
			return err
		}
		return in.loadSessionStorage(ctx, webOrigin(d.page.URL()), origin.SessionStorage)
	})
}

// StateOptions leave parts out of a state.
type StateOptions struct {
	NoIndexedDB, NoSessionStorage bool
}

// State returns the cookies, and the storage of the origins that were visited or loaded in this run.
func (b *Browser) State(ctx context.Context) (StorageState, error) {
	return b.StateWith(ctx, StateOptions{})
}

// StateWith is State with options.
func (b *Browser) StateWith(ctx context.Context, o StateOptions) (state StorageState, err error) {
	in, err := b.refreshedInstance(ctx)
	if err != nil {
		return state, err
	}
	state = locked(b, in.emptyStateLocked)
	state.Cookies, err = in.cookies(ctx)
	if err != nil {
		return state, err
	}
	for i := range state.Cookies {
		// Playwright requires the field, and this is how Chromium treats a cookie without it.
		state.Cookies[i].SameSite = cmp.Or(state.Cookies[i].SameSite, "Lax")
	}
	databases := databaseReader{state: &state}
	err = in.inOrigins(ctx, state.Origins, func(d *document, origin *originState) error {
		if err := d.run(ctx, &origin.LocalStorage, "readStorage"); err != nil {
			return err
		}
		var hasFiles bool
		if err := d.runStorage(ctx, &hasFiles, "hasPrivateFiles", nil); err == nil && hasFiles {
			state.noteNotCarried(origin.Origin, privateFiles)
		}
		if o.NoIndexedDB {
			return nil
		}
		return databases.readAll(ctx, d, origin)
	})
	if err != nil {
		return state, err
	}
	if !o.NoSessionStorage {
		in.saveSessionStorage(ctx, &state)
	}
	state.Origins = slices.DeleteFunc(state.Origins, func(origin originState) bool {
		return len(origin.LocalStorage)+len(origin.IndexedDB)+len(origin.SessionStorage) == 0
	})
	return state, context.Cause(ctx)
}

// inOrigins runs f in an empty document of each origin. No request leaves the browser for that.
func (in *instance) inOrigins(ctx context.Context, origins []originState, f func(*document, *originState) error) error {
	if len(origins) == 0 {
		return nil
	}
	if err := in.interceptAllDocuments(ctx); err != nil {
		return err
	}
	p, err := in.openBackground(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = p.Close(ctx) }()
	in.b.update(func() { p.servesBlank = true })
	p.session.Post(proto.NetworkSetBypassServiceWorker{Bypass: true})
	for i := range origins {
		if _, err = p.load(ctx, proto.PageNavigate{URL: origins[i].Origin}); err == nil {
			err = f(p.mainDocument(), &origins[i])
		}
		if err != nil {
			return fault.From(fmt.Errorf("the storage of %s: %w", origins[i].Origin, err), Partial)
		}
	}
	return nil
}
