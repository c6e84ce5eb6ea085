package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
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
	// navigations tells the frame's form submissions from its other navigations.
	navigations navigationLog
}

// addFrameLocked starts following a frame, which holds a blank document at first.
func (p *Page) addFrameLocked(cdpID string, parent *frame, session wire.Session) *frame {
	f := &frame{page: p, cdpID: cdpID, parent: parent, url: "about:blank"}
	f.doc = newDocument(f, session, "")
	f.doc.ready = true
	f.doc.loaded = true
	p.in.frames[cdpID] = f
	if parent != nil {
		parent.children = append(parent.children, f)
	}
	return f
}

// endNavigationLocked forgets any navigation that the frame has asked for or started.
func (f *frame) endNavigationLocked() {
	f.pending = ""
	f.requested = time.Time{}
}

// publicIDLocked numbers a frame when it is first shown to a caller.
func (f *frame) publicIDLocked() string {
	if f.id == "" {
		f.id = fmt.Sprint("frame-", f.page.b.config.Numbering.frames.Add(1))
	}
	return f.id
}

func (f *frame) subtreeLocked() []*frame {
	all := []*frame{f}
	for _, child := range f.children {
		all = append(all, child.subtreeLocked()...)
	}
	return all
}

// removeLocked stops following a frame and those inside it.
func (f *frame) removeLocked() {
	for _, removed := range f.subtreeLocked() {
		removed.doc.gone = true
		removed.endNavigationLocked()
		delete(f.page.in.frames, removed.cdpID)
	}
	if f.parent != nil {
		f.parent.children = slices.DeleteFunc(f.parent.children, func(child *frame) bool { return child == f })
	}
}

func (f *frame) isChallengeLocked() bool {
	test := f.page.in.config.IsChallengeFrame
	return f.parent != nil && test != nil && (test(f.url) || f.parent.isChallengeLocked())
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
			return nil, fault.Invalidf("%s: %w", fault.Argument("frameId"), err)
		}
		matches = func(f *frame) bool { return f != p.main && expression.MatchString(f.url) }
	}
	all := p.main.subtreeLocked()
	at := slices.IndexFunc(all, matches)
	switch {
	case at < 0:
		return nil, fault.Errorf(fault.NoSuchFrame,
			"this page has no frame %q. %s shows its frames", id, fault.Tool("list_frames"))
	case all[at].isChallengeLocked():
		return nil, fault.Errorf(fault.ChallengeFrame,
			"%s belongs to a challenge, which no tool reads or works. Use %s", id, fault.Tool("find_challenge"))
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
	all := p.main.subtreeLocked()
	for _, f := range all[:min(len(all), maxListedFrames)] {
		info := FrameInfo{FrameID: f.publicIDLocked(), URL: Clip(f.url, 1000), Name: f.name}
		if f.parent != nil {
			info.ParentFrameID = f.parent.publicIDLocked()
		}
		list = append(list, info)
	}
	return list
}

// ownerBox returns where a child frame's iframe element is in the viewport, or nil if it is hidden.
func (f *frame) ownerBox(ctx context.Context, reveal bool) (*Box, error) {
	owner, err := f.owner(ctx)
	if err != nil {
		return nil, err
	}
	if reveal {
		if err := owner.reveal(ctx); err != nil {
			return nil, err
		}
	}
	return owner.box(ctx)
}

// owner returns the iframe element of a child frame, also inside a closed shadow root.
func (f *frame) owner(ctx context.Context) (element, error) {
	b := f.page.b
	parent := f.parent.document()
	owner := element{doc: parent, node: locked(b, func() int { return parent.owners[f] })}
	if owner.node != 0 {
		return owner, nil
	}
	var found struct{ BackendNodeID int }
	err := parent.call(ctx, proto.DOMGetFrameOwner{FrameID: proto.PageFrameID(f.cdpID)}, &found)
	if _, refused := wire.Refusal(err); refused || errors.Is(err, errDocumentGone) {
		return owner, errStaleNode
	}
	if err != nil {
		return owner, err
	}
	if err := parent.adopt(ctx, &owner.node, "adoptFrame", []int{found.BackendNodeID}, f.cdpID); err != nil {
		return owner, err
	}
	b.update(func() {
		// The map is made anew so that it lets go of frames that were removed.
		kept := map[*frame]int{}
		for _, sibling := range f.parent.children {
			kept[sibling] = parent.owners[sibling]
		}
		kept[f] = owner.node
		parent.owners = kept
	})
	return owner, nil
}

// adoptFrames tells the page script which elements are frames.
func (d *document) adoptFrames(ctx context.Context) error {
	children := locked(d.page.b, func() []*frame { return slices.Clone(d.frame.children) })
	for _, child := range firstFew(children, maxListedFrames) {
		_, err := child.owner(ctx)
		if err != nil && !fault.HasCode(err, fault.StaleRef) {
			return err
		}
	}
	return nil
}
