package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// frameTree is a frame with those inside it that its process shows.
type frameTree struct {
	Frame       struct{ ID, LoaderID, Name, URL, URLFragment, UnreachableURL string }
	ChildFrames []frameTree
}

// learnFramesLocked asks a target for the documents that it had before our session with it.
func (p *Page) learnFramesLocked(session wire.Session) {
	b := p.b
	p.learning++
	p.learningSince = time.Now()
	endLocked := func() { p.learning-- }
	learn := func() {
		// A dialog holds the answer back for as long as the user leaves it open.
		ctx, stop := b.until(b.life, p.endedLocked)
		defer stop()
		p.learnFrames(ctx, session)
		b.update(endLocked)
	}
	b.spawn(learn, endLocked)
}

func (p *Page) learnFrames(ctx context.Context, session wire.Session) {
	var reply struct{ FrameTree frameTree }
	if err := session.Call(ctx, wire.Command{Method: "Page.getFrameTree"}, &reply); err == nil {
		p.b.update(func() {
			if f := p.in.frames[reply.FrameTree.Frame.ID]; f != nil && f.page == p {
				f.learnLocked(session, reply.FrameTree)
				p.evictIfForbiddenLocked()
			}
		})
	}
	// Frames of other processes come last, when their parents are known. This fails only if the target is gone.
	_ = session.Call(ctx, autoAttachChildren(), nil)
}

// learnLocked fills in what no event has told of a frame and those inside it.
func (f *frame) learnLocked(session wire.Session, tree frameTree) {
	told := tree.Frame
	switch {
	case f.doc.loaderID == "" && told.URL != "":
		f.doc.loaderID = told.LoaderID
		f.doc.failed = told.UnreachableURL != ""
		f.name = Clip(told.Name, 200)
		f.url = keptURL(told.URL + told.URLFragment)
		if f.doc.failed {
			f.url = keptURL(told.UnreachableURL)
		}
		if f.parent == nil {
			f.page.noteOwnOriginLocked()
		}
	case f.doc.loaderID != told.LoaderID:
		// The frame has navigated since, and events tell of its new document.
		return
	}
	for _, subtree := range tree.ChildFrames {
		child := f.page.in.frames[subtree.Frame.ID]
		if child == nil {
			child = f.page.addFrameLocked(subtree.Frame.ID, f, session)
		}
		child.learnLocked(session, subtree)
	}
}

// restoreLocked takes up a document that has come back from the back/forward cache, with no events of a load.
func (f *frame) restoreLocked(session wire.Session) {
	f.doc.ready = true
	f.doc.loaded = true
	f.pending = ""
	// Its frames of other processes were announced too early to be placed. This has them announced again.
	session.Post(proto.TargetSetAutoAttach{Flatten: true})
	f.page.learnFramesLocked(session)
}
