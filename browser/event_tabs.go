package browser

import (
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// This file decides which tabs of an attached browser we have a session with. All that we set up in such a browser
// is set on those sessions, so the other tabs never notice, and the browser undoes it when the connection ends.

// attachedCommands returns the first commands for an attached browser.
func (in *instance) attachedCommands() []proto.Request {
	return []proto.Request{wire.Command{
		Method: "Target.setDiscoverTargets",
		Params: wire.Params{"discover": true, "filter": []wire.Params{{"type": "page"}}},
	}}
}

// autoAttachTo holds new targets of some types before their first script.
func autoAttachTo(types ...string) proto.Request {
	var filter []wire.Params
	for _, each := range types {
		filter = append(filter, wire.Params{"type": each})
	}
	return wire.Command{Method: "Target.setAutoAttach", Params: wire.Params{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter,
	}}
}

// autoAttachChildren leaves out service workers and shared workers, which also serve the user's tabs.
func autoAttachChildren() proto.Request { return autoAttachTo("iframe", "worker") }

// holdNewTabsLocked has the browser hold each new tab until we have seen whose it is, for as long as we have a page
// to guard. The browser has no narrower way to stop a popup's first request.
func (in *instance) holdNewTabsLocked() {
	wanted := in.isAttached() && in.config.guardsRequests() && len(in.pages) > 0
	if wanted == in.holdsNewTabs {
		return
	}
	in.holdsNewTabs = wanted
	if wanted {
		in.root.Post(autoAttachTo("page"))
	} else {
		in.root.Post(proto.TargetSetAutoAttach{Flatten: true})
	}
}

type targetInfo struct{ TargetID, Type, Subtype, URL, OpenerID, ParentFrameID string }

// onTabSeen follows a tab that has appeared or changed, and asks for a session with it if it is one for the agent.
func (in *instance) onTabSeen(e struct{ TargetInfo targetInfo }) {
	info := e.TargetInfo
	if info.Type != "page" || info.Subtype != "" {
		return
	}
	isNew := in.tabs[info.TargetID] == nil
	t := in.noteTabLocked(info)
	main := in.frames[info.TargetID]
	switch {
	case main != nil:
		main.page.reviewSharingLocked()
	case isNew && t.claim != nil:
		// A popup that the browser holds comes with a session.
		if !in.holdsNewTabs {
			in.requestSession(info.TargetID)
		}
	case t.claim == nil && !t.closing && in.config.shares(t.url) && in.hasRoomToShareLocked():
		t.claim = &claim{shared: true}
		in.requestSession(info.TargetID)
	}
}

// noteTabLocked keeps a tab's address, and claims a new tab that one of our pages has opened.
func (in *instance) noteTabLocked(info targetInfo) *tab {
	t := in.tabs[info.TargetID]
	if t == nil {
		t = &tab{}
		in.tabs[info.TargetID] = t
		if opener := in.openerLocked(info); opener != nil {
			t.claim = &claim{opener: opener, shared: opener.isUsersTurnLocked()}
		}
	}
	t.url = info.URL
	return t
}

// openerLocked returns the page of ours that has opened a new tab, or nil.
func (in *instance) openerLocked(info targetInfo) *Page {
	if info.OpenerID != "" {
		opener := in.frames[info.OpenerID]
		// What the user opens from a shared tab concerns us only if its first request has to be guarded.
		if opener == nil || (opener.page.isUsersTurnLocked() && !in.holdsNewTabs) {
			return nil
		}
		return opener.page
	}
	clicker := in.clickerLocked(info.URL)
	if clicker != nil && clicker.isUsersTurnLocked() {
		return nil
	}
	return clicker
}

func (in *instance) hasRoomToShareLocked() bool {
	count := 0
	for id, t := range in.tabs {
		if main := in.frames[id]; (t.claim != nil && t.claim.shared) || (main != nil && main.page.shared) {
			count++
		}
	}
	if count >= maxPages && !in.toldOfSharingLimit {
		in.toldOfSharingLimit = true
		in.b.notifyLocked(fmt.Sprintf(
			"More than %d tabs match --share-tab, and the rest are not listed. A narrower pattern helps.", maxPages))
	}
	return count < maxPages
}

func (in *instance) onTabClosed(e struct{ TargetID string }) { delete(in.tabs, e.TargetID) }

// onTabAttached sets up a tab that we have claimed, and lets go of any other.
func (in *instance) onTabAttached(e attachedEvent) {
	session := in.conn.Session(e.SessionID)
	info := e.TargetInfo
	var claimed *claim
	if info.Type == "page" && info.Subtype == "" {
		t := in.noteTabLocked(info)
		claimed = t.claim
		t.claim = nil
	}
	if claimed == nil {
		if e.WaitingForDebugger {
			session.Post(proto.RuntimeRunIfWaitingForDebugger{})
		}
		in.root.Post(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(e.SessionID)})
		return
	}
	p := in.newPageLocked(session, info.TargetID)
	p.shared = claimed.shared
	p.opener = claimed.opener
	in.holdNewTabsLocked()
	session.Post(p.attachedSetupLocked()...)
	session.Post(
		proto.PageAddScriptToEvaluateOnNewDocument{
			Source: p.scriptMarkLocked() + js.Preload(), WorldName: worldName + info.TargetID,
		},
		proto.EmulationSetFocusEmulationEnabled{Enabled: true},
		// A prerendered page would arrive with no request to check.
		wire.Command{Method: "Page.setPrerenderingAllowed", Params: wire.Params{"isAllowed": false}},
	)
	isAskedFor := !claimed.shared && claimed.opener == nil
	p.takeUpLocked(session, e.WaitingForDebugger || isAskedFor)
	p.startedEarly = claimed.opener != nil && info.OpenerID == ""
	if p.startedEarly && e.WaitingForDebugger {
		p.learnFramesLocked(session)
	}
	if !claimed.shared && !isAskedFor {
		in.listPopupLocked(p)
	}
}

// onChildAttached sets up a frame or worker in a page of an attached browser.
func (p *Page) onChildAttached(e attachedEvent) {
	session := p.in.conn.Session(e.SessionID)
	info := e.TargetInfo
	p.in.sessions[e.SessionID] = p
	if info.Type == "iframe" {
		known, parent := p.in.frames[info.TargetID], p.in.frames[info.ParentFrameID]
		if known != nil && parent != nil && known.parent != parent {
			// It was first announced while its parent was not known.
			known.removeLocked()
		}
		p.onFrameAttached(session, frameEvent{FrameID: info.TargetID, ParentFrameID: info.ParentFrameID})
		session.Post(p.attachedSetupLocked()...)
		p.takeUpLocked(session, e.WaitingForDebugger)
		return
	}
	p.in.followWorker(session, info.Type, false)
	if p.in.config.Debug {
		session.Post(proto.ConsoleEnable{})
	}
	session.Post(autoAttachChildren(), proto.RuntimeRunIfWaitingForDebugger{})
}

// attachedSetupLocked returns the commands for each target of the page that shows documents.
func (p *Page) attachedSetupLocked() []proto.Request {
	commands := append([]proto.Request{p.in.interception(true)}, p.in.documentSetup()...)
	if !p.shared {
		return commands
	}
	// The listeners of these scripts would stay when we are gone. Each action brings its own; see leaseGuard.
	return slices.DeleteFunc(commands, func(command proto.Request) bool {
		_, isScript := command.(proto.PageAddScriptToEvaluateOnNewDocument)
		return isScript
	})
}

// takeUpLocked starts to follow a target. One that is not blank has frames of which no event will tell.
func (p *Page) takeUpLocked(session wire.Session, isBlank bool) {
	p.listenToPersonLocked(session)
	if isBlank {
		session.Post(autoAttachChildren(), proto.RuntimeRunIfWaitingForDebugger{})
		return
	}
	session.Post(proto.RuntimeRunIfWaitingForDebugger{})
	p.learnFramesLocked(session)
}

// reviewSharingLocked lists a tab of the user's that shows a shared address, and lets go of one that has left those.
// A running action is left to report first.
func (p *Page) reviewSharingLocked() {
	if !p.isUsersTurnLocked() || p.closed {
		return
	}
	in := p.in
	t := in.tabs[p.main.cdpID]
	isNewPopup := p.opener != nil && p.main.url == "about:blank"
	isOnItsWay := isNewPopup || (t != nil && in.config.shares(t.url))
	switch {
	case in.config.shares(p.main.url):
		if p.id == "" {
			p.listLocked()
		}
	case p.id != "":
		in.b.notifyLocked(fmt.Sprintf("%s is the user's tab and has left the addresses that --share-tab shares. "+
			"It is still open, but is not listed, and its refs are gone.", p.id))
		p.releaseLocked()
	case !isOnItsWay:
		p.releaseLocked()
	}
}

// releaseLocked ends our session with a tab of the user's, and with it all that we have set there.
func (p *Page) releaseLocked() {
	p.released = true
	p.in.root.Post(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(p.session.ID)})
	p.in.removePageLocked(p)
}
