package browser

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/glob"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// causeWait is how long after a page's request, or a person's click, a navigation is taken for its result.
const causeWait = 500 * time.Millisecond

// worldScript runs a script in an isolated world of each of a target's documents, present and to come.
func worldScript(world, source string) proto.Request {
	return wire.Command{
		Method: "Page.addScriptToEvaluateOnNewDocument",
		Params: wire.Params{"source": source, "worldName": world, "runImmediately": true},
	}
}

// listenToPersonLocked sets a target up to report a person's input, if that is wanted.
func (p *Page) listenToPersonLocked(session wire.Session) {
	if p.in.mayHavePerson() {
		session.Post(worldScript(presenceWorld, js.Presence))
	}
	if p.b.demonstration != nil {
		p.startRecorderLocked(session)
	}
	p.bindLocked(session)
}

func (p *Page) startRecorderLocked(session wire.Session) {
	if !slices.Contains(p.recorderSessions, session.ID) {
		isGone := func(id string) bool { return p.in.sessions[id] != p }
		p.recorderSessions = slices.DeleteFunc(p.recorderSessions, isGone)
		p.recorderSessions = append(p.recorderSessions, session.ID)
		session.Post(worldScript(recorderWorld, js.Recorder()))
		session.Post(wire.Command{Method: "Page.enable", Params: wire.Params{"enableFileChooserOpenedEvent": true}})
	}
	session.Post(worldScript(recorderWorld, "isRecording = true"))
}

// bindLocked gives our own worlds, and no other, a function that reaches us. Without Runtime.enable a binding gets
// only to the documents that exist, so this is repeated for each new one.
func (p *Page) bindLocked(session wire.Session) {
	if p.in.mayHavePerson() {
		session.Post(proto.RuntimeAddBinding{Name: inputBinding, ExecutionContextName: presenceWorld})
	}
	if p.b.demonstration != nil {
		session.Post(proto.RuntimeAddBinding{Name: stepBinding, ExecutionContextName: recorderWorld})
	}
}

type bindingEvent struct {
	Name, Payload      string
	ExecutionContextID proto.RuntimeExecutionContextID
}

func (p *Page) onBindingCalled(session wire.Session, e bindingEvent) {
	d := p.demonstrationLocked()
	switch {
	case e.Name == inputBinding:
		p.onInputReported(inputKind(e.Payload))
	case e.Name == stepBinding && d != nil:
		d.onStepReported(p, session, e)
	}
}

func (d *Demonstration) onStepReported(p *Page, session wire.Session, e bindingEvent) {
	var report struct {
		PersonStep
		Frame, Traversal string
		Sight            *Sight
	}
	if err := json.Unmarshal([]byte(e.Payload), &report); err != nil {
		d.addLocked(PersonStep{Gap: "input whose report could not be read"})
		return
	}
	if report.Traversal != "" {
		d.pageLocked(p).traversedBy = report.Traversal
		return
	}
	step := report.PersonStep
	frameID, gap := p.durableFrameLocked(report.Frame)
	if gap != "" {
		d.addLocked(PersonStep{Gap: gap})
		return
	}
	step.Page = p
	step.Before = d.momentLocked(p)
	step.Before.Sight = report.Sight
	step.Before.FrameID = frameID
	if frameID != "" && step.Arguments["target"] != nil {
		step.Arguments["frameId"] = frameID
	}
	if step.Tool == "click" || step.Arguments["key"] == "Enter" {
		d.pageLocked(p).clicked = time.Now()
	}
	if step.Tool == "upload_file" {
		step.complete = func(s *PersonStep) { d.findPaths(s, session, e.ExecutionContextID) }
	}
	d.addLocked(step)
}

// durableFrameLocked returns the frameId of the child frame that has an address, or else why there is none.
func (p *Page) durableFrameLocked(address string) (frameID, gap string) {
	if address == "" {
		return "", ""
	}
	address = keptURL(address)
	children := p.main.subtreeLocked()[1:]
	if !slices.ContainsFunc(children, func(f *frame) bool { return f.url == address }) {
		// A document that its parent has written goes by the parent's address.
		address = "about:blank"
	}
	for _, start := range []string{withoutQuery(address), address} {
		differs := func(f *frame) bool { return !strings.HasPrefix(f.url, start) }
		alike := slices.DeleteFunc(slices.Clone(children), differs)
		switch {
		case slices.ContainsFunc(alike, (*frame).isChallengeLocked):
			return "", "input to a challenge, which a replay has to pass anew"
		case len(alike) == 1:
			return "url=" + glob.Quote(start) + "**", ""
		}
	}
	isSame := func(f *frame) bool { return f.url == address }
	if len(slices.DeleteFunc(children, func(f *frame) bool { return !isSame(f) })) == 1 {
		return "url=" + glob.Quote(address), ""
	}
	return "", "input to a frame that its address does not tell from the others"
}

func (d *Demonstration) onRequest(p *Page, r *request) {
	if d == nil || !slices.Contains([]string{"Document", "XHR", "Fetch"}, r.Kind) {
		return
	}
	d.requestCount++
	d.requests = bounded(d.requests, maxDemonstrationRequests, pageRequest{page: p, number: d.requestCount, request: r})
}

func (d *Demonstration) onPopupAsked() {
	if d != nil {
		d.popupAsked = time.Now()
	}
}

// onNavigationRequested notes a navigation that a page has asked for. Those of the address bar come unasked.
func (d *Demonstration) onNavigationRequested(f *frame, e frameEvent) {
	switch {
	case d == nil:
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
		d.onPopupAsked()
	case f.parent == nil && e.Disposition == "currentTab":
		page := d.pageLocked(f.page)
		page.asked = e.URL
		page.askedAt = time.Now()
	}
}

func (d *Demonstration) onNavigationStarted(f *frame, e frameEvent) {
	if d == nil {
		return
	}
	p := f.page
	page := d.pageLocked(p)
	if f.parent != nil || (e.LoaderID == page.loaderID && !strings.HasSuffix(e.NavigationType, "ameDocument")) {
		return
	}
	wasAsked := page.asked == e.URL || time.Since(page.askedAt) < causeWait || (page.isPopup && !page.isUsed)
	page.loaderID = e.LoaderID
	page.asked = ""
	page.askedAt = time.Time{}
	page.traversal = nil
	step := PersonStep{Page: p, Before: d.momentLocked(p)}
	if !page.isUsed {
		step.complete = d.dropNewTabPage
	}
	page.isUsed = page.isUsed || e.URL != "about:blank"
	switch {
	case wasAsked:
	case strings.HasPrefix(e.NavigationType, "history"), strings.HasPrefix(e.NavigationType, "restore"):
		page.traversal = &step
	case strings.HasPrefix(e.NavigationType, "reload") && !f.doc.isErrorPageLocked():
		step.Tool = "reload"
		d.addLocked(step)
	default:
		d.addAddressLocked(step, e.URL)
	}
}

// addAddressLocked adds the step for an address that the person has asked for.
func (d *Demonstration) addAddressLocked(step PersonStep, address string) {
	isEmptyTab := address == "about:blank" || isNewTabPage(address)
	switch {
	case strings.HasPrefix(address, "http"):
		step.Tool = "navigate"
		step.Arguments = map[string]any{"url": address}
		d.addLocked(step)
	case !isEmptyTab:
		d.addLocked(PersonStep{Gap: "a visit to " + Clip(withoutQuery(address), 100) + ", which is no http address"})
	}
}

// onArrived follows a frame that has got to a new address. Only now is it known who has moved through the history.
func (d *Demonstration) onArrived(f *frame) {
	if d == nil || f.parent != nil {
		return
	}
	p := f.page
	page := d.pageLocked(p)
	step, by := page.traversal, page.traversedBy
	page.traversal = nil
	page.traversedBy = ""
	if !page.isUsed && f.url != "about:blank" {
		// A new tab's first navigation may begin before we can hear of it.
		page.isUsed = true
		if !page.isPopup {
			before := d.momentLocked(p)
			before.doc = nil
			d.addAddressLocked(PersonStep{Page: p, Before: before, complete: d.dropNewTabPage}, f.url)
		}
	}
	// A page is not asked about a move to another origin.
	if step == nil || by == "page" || (by == "" && step.Before.At.Sub(page.clicked) < causeWait) {
		return
	}
	step.Tool = "navigate"
	step.Arguments = map[string]any{"url": f.url}
	if !step.Before.doc.isErrorPageLocked() {
		step.complete = d.findDirection
	}
	d.addLocked(*step)
}

type dialogClosedEvent struct {
	Result    bool
	UserInput string
}

func (d *Demonstration) onDialogClosed(p *Page, e dialogClosedEvent) {
	if d == nil || p.dialog == nil {
		return
	}
	step := PersonStep{Tool: "handle_dialog", Page: p, Before: d.momentLocked(p)}
	step.Arguments = map[string]any{"accept": e.Result}
	if p.dialog.Type == "prompt" && e.Result {
		step.Arguments["promptText"] = e.UserInput
		asksForSecret := func(word string) bool { return strings.Contains(strings.ToLower(p.dialog.Message), word) }
		if slices.ContainsFunc([]string{"password", "passphrase", "passcode", "one-time"}, asksForSecret) {
			step.Secret = "PASSWORD"
		}
	}
	d.addLocked(step)
}

func (d *Demonstration) onFileChooser() {
	if d != nil {
		d.addLocked(PersonStep{OpensChooser: true})
	}
}
