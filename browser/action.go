package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// maxWatchedFrames bounds the frames whose changes one action reports.
const maxWatchedFrames = 6

// Result says where an action left the page and what it caused.
type Result struct {
	OK                bool     `json:"ok"`
	Outcome           Outcome  `json:"outcome"`
	URL               string   `json:"url"`
	Title             string   `json:"title"`
	Navigated         bool     `json:"navigated"`
	NavigationPending bool     `json:"navigationPending,omitempty"`
	Status            int      `json:"status,omitempty"`
	NewPages          []string `json:"newPages,omitempty"`
	PageClosed        bool     `json:"pageClosed,omitempty"`
	// Unverified says that the input was sent, but the field left the page or a dialog opened before it was read back.
	Unverified bool     `json:"unverified,omitempty"`
	Dialog     *Dialog  `json:"dialog,omitempty"`
	Changes    *Changes `json:"changes,omitempty"`
	Note       string   `json:"note,omitempty"`
	// Survey is of the page that a navigation led to, if that could be read.
	Survey *Survey `json:"-"`
}

// action is one call's work on a page, with everything that the browser reports while it runs.
type action struct {
	page       *Page
	startURL   string
	startDoc   *document
	startMoves int
	// outcome is how far the input has got. It turns Completed just before the last of it is sent.
	outcome Outcome
	// watched holds the documents whose changes are reported, with the hashes of their text beforehand.
	watched []watchedDocument
	// touched holds the refs that were acted on.
	touched []element
	// verify checks the effect once the page has settled.
	verify     func(context.Context) error
	unverified bool
	// loads marks an action whose whole point is a navigation; patient, one that waits for a new page's timers too.
	loads, patient bool
	// highlighted and choosing are what end must switch off.
	highlighted, choosing []*document
	note                  string
	// titled says that the page itself has told its title.
	titled bool

	// The Browser's mu guards these.
	frames    []*frame
	inFlight  []*request
	requests  []*request
	settling  bool
	popups    []*Page
	popupsDue int
	// popupURL says that the popup was opened with an address, and is not meant to stay blank.
	popupURL          bool
	downloads         []*Download
	downloadDue       bool
	blocked           []string
	stoppedSubmission bool
	answered          *Dialog
	chooserOpened     bool
}

type watchedDocument struct {
	doc    *document
	hashes []int32
}

func (p *Page) newAction() *action {
	return locked(p.b, func() *action {
		p.action = &action{
			page: p, startURL: p.main.url, startDoc: p.main.doc, startMoves: p.main.doc.moves, outcome: NotStarted,
			frames:   []*frame{p.main},
			inFlight: slices.DeleteFunc(slices.Collect(maps.Values(p.requests)), func(r *request) bool { return r.ended || r.status != 0 }),
		}
		return p.action
	})
}

func (a *action) end() {
	for _, d := range a.highlighted {
		d.session.Post(proto.OverlayHideHighlight{}, proto.OverlayDisable{}, proto.DOMDisable{})
	}
	for _, d := range a.choosing {
		d.session.Post(proto.PageSetInterceptFileChooserDialog{})
	}
	a.page.b.update(func() { a.page.action = nil })
}

// act runs do, lets the page settle, and reports.
func (p *Page) act(ctx context.Context, do func(*action) error) (Result, error) {
	if err := cmp.Or(pause(ctx, p.in.config.SlowMo), locked(p.b, p.obstacle)); err != nil {
		return Result{}, err
	}
	a := p.newAction()
	defer a.end()
	return a.finish(ctx, do(a))
}

// follow makes the action wait for a frame's navigation. The caller holds mu.
func (a *action) follow(f *frame) {
	if !slices.Contains(a.frames, f) && len(a.frames) < maxWatchedFrames {
		a.frames = append(a.frames, f)
	}
}

func (a *action) noteRequest(r *request) {
	if slices.Contains([]string{"XHR", "Fetch", "Script", "Document"}, r.kind) && len(a.requests) < maxKeptRequests && !a.isPoll(r) {
		a.requests = append(a.requests, r)
	}
}

// watch notes what d, the main frame and the frames that have been read look like before the input.
func (a *action) watch(ctx context.Context, d *document) error { return a.engage(ctx, element{doc: d}) }

// engage confirms e, starts watching its frame and makes calls there, in one round trip.
func (a *action) engage(ctx context.Context, e element, calls ...scriptCall) error {
	own := watchedDocument{doc: e.doc}
	watching := slices.ContainsFunc(a.watched, func(w watchedDocument) bool { return w.doc == e.doc })
	if !watching {
		calls = append([]scriptCall{own.begin()}, calls...)
	}
	if err := e.confirm(ctx, calls...); err != nil {
		return err
	}
	if e.ref != nil {
		a.touched = append(a.touched, e)
	}
	if watching {
		return nil
	}
	p := a.page
	p.b.update(func() { a.follow(e.doc.frame) })
	if p.in.config.Persona.Headed {
		// A person keeps the native dialog between actions.
		e.doc.session.Post(interceptChoosers)
		a.choosing = append(a.choosing, e.doc)
	}
	if a.watched = append(a.watched, own); len(a.watched) > 1 {
		return nil
	}
	return a.watchOthers(ctx, e.doc)
}

func (w *watchedDocument) begin() scriptCall { return scriptCall{out: &w.hashes, name: "beginWatch"} }

func (a *action) watchOthers(ctx context.Context, own *document) error {
	p := a.page
	others := locked(p.b, func() (docs []*document) {
		for _, f := range p.main.subtree() {
			if f.doc != own && len(docs) < maxWatchedFrames-1 && (f == p.main || (f.doc.installed && !f.doc.gone)) {
				docs = append(docs, f.doc)
			}
		}
		return docs
	})
	for _, d := range others {
		w := watchedDocument{doc: d}
		switch err := d.runInTime(ctx, w.begin()); {
		case err == nil:
			a.watched = append(a.watched, w)
		case d.frame == p.main:
			return err
		}
	}
	return nil
}

// resumeWatch takes over the watch of the action that a dialog cut short.
func (a *action) resumeWatch() {
	a.watched = locked(a.page.b, func() []watchedDocument { return a.page.suspended })
}

// target finds the element to act on and starts watching its frame.
func (a *action) target(ctx context.Context, t Target) (element, error) {
	e, err := a.page.find(ctx, t, findTimeout)
	if err != nil {
		return e, err
	}
	return e, a.engage(ctx, e)
}

// sending records that input is about to reach the page, and whether more is to follow.
func (a *action) sending(last bool) {
	if a.outcome = Partial; last {
		a.outcome = Completed
	}
}

// finish turns what became of the input into a result or an error.
func (a *action) finish(ctx context.Context, err error) (Result, error) {
	interrupted := func(err error) bool { return hasCode(err, "dialog_open", errPageClosed.Code, errDocumentGone.Code) }
	if err != nil && a.outcome == NotStarted {
		return Result{}, AsError(err, NotStarted)
	}
	if a.outcome == Completed && interrupted(err) {
		err = nil
	}
	lost := func(err error) bool {
		return err != nil && (ctx.Err() != nil || hasCode(AsError(err, ""), errBrowserGone.Code, errPageCrashed.Code, errUnresponsive.Code))
	}
	if !lost(err) {
		settleErr := a.settle(ctx)
		if err == nil && settleErr == nil && a.verify != nil {
			settleErr = a.whileStaying(ctx, a.verify)
		}
		a.unverified = a.verify != nil && settleErr != nil
		if !interrupted(settleErr) && !hasCode(settleErr, "stale_ref") {
			err = cmp.Or(err, settleErr)
		}
	}
	if lost(err) {
		return Result{}, AsError(err, Unknown)
	}
	result := a.report(ctx)
	if err == nil {
		return result, nil
	}
	failure := AsError(err, Partial)
	failure.Details = []any{failure.Details, struct {
		URL       string   `json:"url"`
		Navigated bool     `json:"navigated,omitempty"`
		Changes   *Changes `json:"changes,omitempty"`
	}{result.URL, result.Navigated, result.Changes}}
	return Result{}, failure
}

// whileStaying runs f unless the page starts to leave, since the browser then holds commands back.
func (a *action) whileStaying(ctx context.Context, f func(context.Context) error) error {
	ctx, stop := a.page.b.until(ctx, func() error {
		if a.page.main.pending != "" {
			return errDocumentGone
		}
		return nil
	})
	defer stop()
	return f(ctx)
}

func (a *action) report(ctx context.Context) Result {
	p := a.page
	result := locked(p.b, func() Result {
		main := p.main
		result := Result{
			OK: true, Outcome: Completed, URL: main.url, Note: a.note, PageClosed: p.closed, Unverified: a.unverified,
			Navigated: main.url != a.startURL || (main.doc != a.startDoc), NavigationPending: main.pending != "" && p.dialog == nil,
			Dialog: cmp.Or(p.blockingDialog(), a.answered),
		}
		if r := main.doc.request; r != nil && (main.doc != a.startDoc || a.loads) {
			result.Status = r.status
		}
		if result.Navigated {
			p.refs.retire()
		}
		for _, popup := range a.popups {
			if !popup.closed && !popup.discarded {
				result.NewPages = append(result.NewPages, popup.id)
			}
		}
		switch {
		case p.blockingDialog() != nil:
			p.suspended, result.Note = a.watched, "A dialog is open. Answer it with handle_dialog."
		case p.closed && p.in.current != nil:
			result.Note = "The page closed itself. The current page is " + p.in.current.id + "."
		case result.NavigationPending:
			result.Note = "The action happened, and the navigation that it began has no answer yet. Do not repeat it; use wait_for."
		case result.Status == 401:
			result.Note = p.in.config.loginAdvice(main.url)
		case a.chooserOpened:
			result.Note = "This opened a file chooser. To attach files, call upload_file with the same target."
		case main.doc != a.startDoc && main.doc.failed && result.Status == 0:
			result.Note = "The page that this led to could not be loaded. Try reload or navigate_back."
		}
		return result
	})
	result.Changes = a.changes(ctx, &result)
	if result.Title == "" && !result.PageClosed && !a.titled {
		result.Title = p.Info(ctx).Title
	}
	if p.in.config.ProfileDir != "" && !p.background {
		p.in.saveSessionCookies(ctx)
	}
	return result
}
