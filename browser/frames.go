package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/glob"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const maxListedFrames = 200

// frame follows one frame through its documents. The Browser's mu guards its fields.
type frame struct {
	page     *Page
	cdpID    string
	parent   *frame
	id       string
	children []*frame
	url      string
	name     string
	doc      *document
	// requested is when the page asked for a navigation that has not started yet.
	requested time.Time
	// pending is the loader of a navigation that has started and not ended.
	pending string
	// submittedTo is where the frame's latest form submission goes.
	submittedTo string
}

type frameEvent struct {
	FrameID, ParentFrameID, LoaderID, URL, Name, Reason, Disposition, NavigationType string
}

func (p *Page) addFrame(cdpID string, parent *frame, session wire.Session) *frame {
	f := &frame{page: p, cdpID: cdpID, parent: parent, url: "about:blank"}
	f.doc = newDocument(f, session, "")
	f.doc.ready, f.doc.loaded = true, true
	p.in.frames[cdpID] = f
	if parent != nil {
		parent.children = append(parent.children, f)
	}
	return f
}

// publicID numbers a frame when it is first shown to a caller. The caller holds mu.
func (f *frame) publicID() string {
	if f.id == "" {
		f.page.b.lastFrame++
		f.id = fmt.Sprint("frame-", f.page.b.lastFrame)
	}
	return f.id
}

func (f *frame) subtree() []*frame {
	all := []*frame{f}
	for _, child := range f.children {
		all = append(all, child.subtree()...)
	}
	return all
}

func (f *frame) remove() {
	for _, gone := range f.subtree() {
		gone.doc.gone, gone.pending, gone.requested = true, "", time.Time{}
		delete(f.page.in.frames, gone.cdpID)
	}
	if f.parent != nil {
		f.parent.children = slices.DeleteFunc(f.parent.children, func(child *frame) bool { return child == f })
	}
}

func (f *frame) isChallenge() bool {
	test := f.page.in.config.IsChallengeFrame
	return f.parent != nil && test != nil && (test(f.url) || f.parent.isChallenge())
}

func (p *Page) onFrameAttached(session wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	switch {
	case f == nil:
		p.addFrame(e.FrameID, cmp.Or(p.in.frames[e.ParentFrameID], p.main), session)
	case f.doc.session.ID != session.ID:
		// The frame has moved to another process.
		f.doc.gone = true
		f.doc = newDocument(f, session, "")
	}
}

func (p *Page) onFrameDetached(_ wire.Session, e frameEvent) {
	if f := p.in.frames[e.FrameID]; f != nil && e.Reason != "swap" {
		f.remove()
	}
}

func (p *Page) onNavigationRequested(_ wire.Session, e frameEvent) {
	f := p.in.frames[e.FrameID]
	if f == nil {
		return
	}
	byForm := strings.HasPrefix(e.Reason, "formSubmission")
	if f.submittedTo = ""; byForm {
		f.submittedTo, _, _ = strings.Cut(e.URL, "#")
	}
	a := p.action
	switch {
	case !strings.HasPrefix(e.URL, "http"):
	case e.Disposition == "currentTab":
		f.requested = time.Now()
		if a != nil && (byForm || e.Reason == "anchorClick") {
			a.follow(f)
		}
	case a != nil && e.Disposition == "download":
		a.downloadDue = true
	case a != nil:
		a.popupsDue, a.popupURL = 1, true
	}
}

func (p *Page) onNavigationStarted(_ wire.Session, e frameEvent) {
	if f := p.in.frames[e.FrameID]; f != nil {
		f.requested = time.Time{}
		if !strings.Contains(strings.ToLower(e.NavigationType), "samedocument") {
			f.pending = e.LoaderID
		}
	}
}

func (p *Page) onNavigated(session wire.Session, e struct {
	Frame struct{ ID, ParentID, LoaderID, Name, URL, URLFragment, UnreachableURL string }
},
) {
	f := p.in.frames[e.Frame.ID]
	if f == nil {
		f = p.addFrame(e.Frame.ID, cmp.Or(p.in.frames[e.Frame.ParentID], p.main), session)
	}
	for _, child := range slices.Clone(f.children) {
		child.remove()
	}
	f.doc.gone = true
	f.doc = newDocument(f, session, e.Frame.LoaderID)
	f.doc.request, f.doc.failed = p.requests[e.Frame.LoaderID], e.Frame.UnreachableURL != ""
	f.url, f.name = keptURL(cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment)), Clip(e.Frame.Name, 200)
	if f.pending == e.Frame.LoaderID {
		f.pending = ""
	}
	f.requested = time.Time{}
	p.dropRequestsOf(f)
	if f == p.main {
		p.crashed, p.leaving, p.forced, p.chooser = false, false, false, nil
		p.refs.retire()
		p.in.noteOrigin(f.url)
		p.in.renewOverrides()
		p.evictIfForbidden()
	}
}

func (p *Page) onNavigatedWithin(_ wire.Session, e frameEvent) {
	if f := p.in.frames[e.FrameID]; f != nil {
		f.url, f.requested = keptURL(e.URL), time.Time{}
		f.doc.moves++
	}
}

func (p *Page) onStoppedLoading(_ wire.Session, e frameEvent) {
	// This can also be late news of the document that is being left.
	if f := p.in.frames[e.FrameID]; f != nil && (f.pending == "" || p.requests[f.pending] == nil) {
		f.doc.ready, f.doc.loaded, f.pending = true, true, ""
	}
}

func (p *Page) onLifecycle(_ wire.Session, e frameEvent) {
	if f := p.in.frames[e.FrameID]; f != nil && f.doc.loaderID == e.LoaderID {
		f.doc.ready = f.doc.ready || e.Name == "DOMContentLoaded" || e.Name == "load"
		f.doc.loaded = f.doc.loaded || e.Name == "load"
	}
}

func (p *Page) onWindowOpen(_ wire.Session, e struct {
	URL         string
	UserGesture bool
},
) {
	// Without a gesture the popup blocker stops it.
	if p.action != nil && e.UserGesture {
		p.action.popupsDue, p.action.popupURL = 1, strings.HasPrefix(e.URL, "http")
	}
}

// frame resolves a frameId: "" for the main frame, an id, or url=GLOB, which outlasts a run.
func (p *Page) frame(id string) (*frame, error) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	if id == "" {
		return p.main, nil
	}
	matches := func(f *frame) bool { return f.id == id }
	if pattern, ok := strings.CutPrefix(id, "url="); ok {
		expression, err := glob.Compile(pattern)
		if err != nil {
			return nil, invalid("frameId: %v", err)
		}
		matches = func(f *frame) bool { return f != p.main && expression.MatchString(f.url) }
	}
	all := p.main.subtree()
	at := slices.IndexFunc(all, matches)
	switch {
	case at < 0:
		return nil, Errorf("no_such_frame", "this page has no frame %q. list_frames shows its frames", id)
	case all[at].isChallenge():
		return nil, Errorf("challenge_frame", "%s belongs to a challenge, which no tool reads or works. Use find_challenge", id)
	}
	return all[at], nil
}

// FrameInfo describes a frame.
type FrameInfo struct {
	FrameID       string `json:"frameId"`
	ParentFrameID string `json:"parentFrameId,omitempty"`
	URL           string `json:"url"`
	Name          string `json:"name"`
	Box           *Box   `json:"box,omitempty"`
}

// Frames lists the page's frames, the main one first.
func (p *Page) Frames() (list []FrameInfo) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	all := p.main.subtree()
	for _, f := range all[:min(len(all), maxListedFrames)] {
		info := FrameInfo{FrameID: f.publicID(), URL: Clip(f.url, 1000), Name: f.name}
		if f.parent != nil {
			info.ParentFrameID = f.parent.publicID()
		}
		list = append(list, info)
	}
	return list
}

// FrameBox returns where a frame is in the viewport, or nil if it is hidden. It runs no script inside the frame,
// so it serves for challenge frames too. With reveal it first scrolls the frame into view.
func (p *Page) FrameBox(ctx context.Context, id string, reveal bool) (*Box, error) {
	f := locked(p.b, func() *frame {
		for _, f := range p.main.subtree() {
			if f.id == id {
				return f
			}
		}
		return nil
	})
	if f == nil {
		return nil, nil
	}
	if f == p.main {
		view, err := p.viewport(ctx)
		return &Box{Width: view.Width, Height: view.Height}, err
	}
	owner, err := f.owner(ctx)
	if err == nil && reveal {
		err = owner.reveal(ctx)
	}
	var box *Box
	if err == nil {
		box, err = owner.box(ctx)
	}
	if hasCode(err, "stale_ref", errDocumentGone.Code) {
		return nil, nil
	}
	return box, err
}
