package browser

import (
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/stealth"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// autoAttach holds each new target before its first script, so that none escapes the persona or the guard.
var autoAttach = proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}

type attachedEvent struct {
	SessionID          string
	TargetInfo         targetInfo
	WaitingForDebugger bool
}

// onAttached sets up a new target, which is paused, and then lets it run.
func (in *instance) onAttached(parent *Page, event wire.Event) {
	e, ok := decodeEvent[attachedEvent](event)
	switch {
	case !ok:
	case !in.isAttached():
		in.onOwnTargetAttached(parent, event, e)
	case event.SessionID == "":
		in.onTabAttached(e)
	case parent != nil:
		parent.onChildAttached(e)
	}
}

// onOwnTargetAttached sets up a target of a browser that we have started.
func (in *instance) onOwnTargetAttached(parent *Page, event wire.Event, e attachedEvent) {
	session := in.conn.Session(e.SessionID)
	info := e.TargetInfo
	for _, override := range in.identity.Overrides(info.Type, in.zone) {
		session.Post(wire.Command{Method: override.Method, Params: override.Params})
	}
	in.noteExtensionWorkerLocked(e)
	in.followWorker(session, info.Type, event.SessionID == "")
	switch {
	case info.Type == "page" && info.Subtype == "" && event.SessionID == "":
		in.addPageLocked(session, info.TargetID, info.OpenerID)
		in.sessions[e.SessionID].hideIfExtensionLocked(info.URL)
		session.Post(in.documentSetup()...)
		in.sessions[e.SessionID].listenToPersonLocked(session)
		session.Post(proto.PageAddScriptToEvaluateOnNewDocument{
			Source: js.Preload(), WorldName: worldName + info.TargetID,
		})
		// Pages behind others keep their focus and their animation frames.
		session.Post(proto.EmulationSetFocusEmulationEnabled{Enabled: true})
		if in.isPhone() {
			session.Post(in.ownViewportLocked())
		}
	case info.Type == "iframe" && parent != nil:
		in.sessions[e.SessionID] = parent
		parent.onFrameAttached(session, frameEvent{FrameID: info.TargetID, ParentFrameID: info.ParentFrameID})
		session.Post(in.documentSetup()...)
		parent.listenToPersonLocked(session)
	case info.Type == "worker" && parent != nil && in.config.Debug:
		in.sessions[e.SessionID] = parent
		session.Post(proto.ConsoleEnable{})
	}
	session.Post(autoAttach, proto.RuntimeRunIfWaitingForDebugger{})
}

// renewOverridesLocked sends the persona's overrides again. A target that leaves a renderer process may take with it
// the overrides of the others there.
func (in *instance) renewOverridesLocked() {
	for _, override := range in.identity.Renewals(in.zone) {
		for id := range in.sessions {
			in.conn.Session(id).Post(wire.Command{Method: override.Method, Params: override.Params})
		}
	}
}

func enableNetwork() proto.Request {
	return wire.Command{Method: "Network.enable", Params: wire.Params{
		"maxTotalBufferSize": 16 << 20, "maxResourceBufferSize": 4 << 20, "maxPostDataSize": maxKeptBody,
	}}
}

// documentSetup returns the commands for each target that shows documents.
func (in *instance) documentSetup() []proto.Request {
	c := in.config
	commands := []proto.Request{
		proto.PageEnable{}, proto.PageSetLifecycleEventsEnabled{Enabled: true},
		enableNetwork(),
	}
	if c.guardsNavigations() {
		// A navigation that a service worker answers is never shown to the guard.
		commands = append(commands, proto.NetworkSetBypassServiceWorker{Bypass: true})
	}
	if len(in.b.Routes()) > 0 {
		commands = append(commands, in.routeSetup(true)...)
	}
	if !c.Persona.Headed {
		commands = append(commands, interceptChoosers)
	}
	if c.NoSubmit {
		commands = append(commands,
			proto.PageAddScriptToEvaluateOnNewDocument{Source: js.NoSubmit, WorldName: worldName})
	}
	if c.StealthJS {
		commands = append(commands, proto.PageAddScriptToEvaluateOnNewDocument{Source: stealth.JS})
	}
	if c.Debug {
		commands = append(commands, proto.ConsoleEnable{}, proto.LogEnable{})
	}
	return commands
}

func (in *instance) newPageLocked(session wire.Session, targetID string) *Page {
	p := &Page{b: in.b, in: in, session: session, turn: make(chan struct{}, 1)}
	p.main = p.addFrameLocked(targetID, nil, session)
	in.sessions[session.ID] = p
	in.pages = append(in.pages, p)
	return p
}

func (in *instance) addPageLocked(session wire.Session, targetID, openerID string) {
	p := in.newPageLocked(session, targetID)
	if opener := in.frames[openerID]; opener != nil {
		p.opener = opener.page
	} else if len(in.opening) > 0 {
		// open lists the page that it asked for. Any other that arrives meanwhile is listed by endOpeningLocked.
		return
	}
	in.listPopupLocked(p)
}

func (in *instance) onDetached(e struct{ SessionID string }) {
	p := in.sessions[e.SessionID]
	delete(in.sessions, e.SessionID)
	switch {
	case p == nil:
	case p.session.ID == e.SessionID:
		in.removePageLocked(p)
	default:
		p.loseDocumentsLocked(e.SessionID)
	}
	in.renewOverridesLocked()
}

// removePageLocked forgets a page that has closed.
func (in *instance) removePageLocked(p *Page) {
	p.closed = true
	p.dialog = nil
	p.loseDownloadsLocked()
	p.main.removeLocked()
	maps.DeleteFunc(in.sessions, func(_ string, owner *Page) bool { return owner == p })
	in.pages = slices.DeleteFunc(in.pages, func(other *Page) bool { return other == p })
	if in.current == p {
		in.current = in.successorLocked(p)
	}
	for _, other := range in.pages {
		if other.opener == p {
			other.opener = p.opener
		}
	}
	in.holdNewTabsLocked()
}

// successorLocked picks the next current page: the opener of a popup that closed itself, or else the newest page
// that is not the user's.
func (in *instance) successorLocked(closed *Page) *Page {
	if !closed.discarded && slices.Contains(in.listedLocked(), closed.opener) {
		return closed.opener
	}
	return in.newestOwnLocked()
}

func (p *Page) onCrashed(session wire.Session, _ struct{}) {
	p.loseDocumentsLocked(session.ID)
	if session.ID == p.session.ID {
		p.crashed = true
		p.dialog = nil
	}
}

// loseDocumentsLocked ends the calls into a session whose renderer is gone.
func (p *Page) loseDocumentsLocked(sessionID string) {
	for _, f := range p.main.subtreeLocked() {
		if f.doc.session.ID == sessionID {
			f.doc.gone = true
		}
	}
}

// interceptChoosers keeps a native file dialog from blocking the page where no tool can reach it.
var interceptChoosers = proto.PageSetInterceptFileChooserDialog{Enabled: true}
