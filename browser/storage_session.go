package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// sessionStorage belongs to a tab. What is loaded for an origin that no tab shows is a seed: it waits in a script in
// each tab, until the first listed one goes there. A background tab gets it too, but does not use it up.

// loadSessionStorage writes to the tabs that show the origin, or else leaves a seed.
func (in *instance) loadSessionStorage(ctx context.Context, origin string, items []storageItem) error {
	in.b.update(func() { in.dropSeedLocked(origin) })
	showing := locked(in.b, func() []*document { return in.shownOriginsLocked()[origin] })
	for _, d := range showing {
		if err := d.runStorage(ctx, nil, "writeSession", items); err != nil {
			return err
		}
	}
	if len(showing) > 0 {
		return nil
	}
	in.b.update(func() { in.seeds[origin] = items })
	for _, p := range locked(in.b, in.listedLocked) {
		if err := p.plantSeed(ctx, origin, items); err != nil {
			return err
		}
	}
	return nil
}

// shownOriginsLocked returns the main documents of the listed pages by origin, with the current page's first.
func (in *instance) shownOriginsLocked() map[string][]*document {
	shown := map[string][]*document{}
	for _, p := range in.listedLocked() {
		origin := webOrigin(p.main.url)
		switch {
		case origin == "" || p.main.doc.failed:
		case p == in.current:
			shown[origin] = slices.Insert(shown[origin], 0, p.main.doc)
		default:
			shown[origin] = append(shown[origin], p.main.doc)
		}
	}
	return shown
}

// plantSeeds gives a new page the seeds that it lacks.
func (p *Page) plantSeeds(ctx context.Context) error {
	seeds := locked(p.b, func() map[string][]storageItem { return maps.Clone(p.in.seeds) })
	for origin, items := range seeds {
		if err := p.plantSeed(ctx, origin, items); err != nil {
			return err
		}
	}
	return nil
}

func (p *Page) plantSeed(ctx context.Context, origin string, items []storageItem) error {
	if locked(p.b, func() bool { return p.seedScripts[origin] != "" }) {
		return nil
	}
	arguments, err := json.Marshal([]any{origin, items})
	if err != nil {
		return err
	}
	command := proto.PageAddScriptToEvaluateOnNewDocument{Source: js.Seed(arguments), WorldName: worldName}
	var added proto.PageAddScriptToEvaluateOnNewDocumentResult
	if err := p.call(ctx, command, &added); err != nil {
		return err
	}
	p.b.update(func() {
		if p.seedScripts == nil {
			p.seedScripts = map[string]proto.PageScriptIdentifier{}
		}
		p.seedScripts[origin] = added.Identifier
		if in := p.in; in.seeds[origin] == nil {
			// Another tab has used the seed up meanwhile.
			p.removeSeedLocked(origin)
		}
	})
	return nil
}

// useSeedLocked removes the seed that a page's new main document has just been given.
func (p *Page) useSeedLocked() {
	origin := webOrigin(p.main.url)
	if _, planted := p.seedScripts[origin]; !planted || p.main.doc.failed {
		return
	}
	if p.background {
		p.removeSeedLocked(origin)
		return
	}
	p.in.dropSeedLocked(origin)
}

func (in *instance) dropSeedLocked(origin string) {
	delete(in.seeds, origin)
	for _, p := range in.pages {
		p.removeSeedLocked(origin)
	}
}

func (p *Page) removeSeedLocked(origin string) {
	if id, planted := p.seedScripts[origin]; planted {
		p.session.Post(proto.PageRemoveScriptToEvaluateOnNewDocument{Identifier: id})
		delete(p.seedScripts, origin)
	}
}

// saveSessionStorage adds the seeds, and the sessionStorage of the sites that tabs show. The format has room for
// one tab of each origin.
func (in *instance) saveSessionStorage(ctx context.Context, state *StorageState) {
	seeds := locked(in.b, func() map[string][]storageItem { return maps.Clone(in.seeds) })
	for _, origin := range slices.Sorted(maps.Keys(seeds)) {
		state.origin(origin).SessionStorage = seeds[origin]
	}
	shown := locked(in.b, in.shownOriginsLocked)
	for _, origin := range slices.Sorted(maps.Keys(shown)) {
		for _, d := range shown[origin] {
			var items []storageItem
			err := d.runStorage(ctx, &items, "readSession", nil)
			subject := "the sessionStorage of " + d.page.ID()
			saved := state.origin(origin)
			isUnsaved := func(item storageItem) bool { return !slices.Contains(saved.SessionStorage, item) }
			switch {
			case err != nil:
				state.noteNotCarried(origin, fmt.Sprintf("%s, as %v", subject, err))
			case len(saved.SessionStorage) == 0:
				saved.SessionStorage = items
			case slices.ContainsFunc(items, isUnsaved):
				state.noteNotCarried(origin, subject+", which differs from that of the tab that was saved")
			}
		}
	}
}
