package browser

import (
	"slices"
)

// activity is what the browser reports while one action runs. Event handlers fill it in, and the action reads it
// to settle and to write its result.
type activity struct {
	page *Page
	// startDoc is the main frame's document when the action began.
	startDoc *document

	// The Browser's mu guards the rest.

	// loads marks an action whose whole point is a navigation.
	loads bool
	// documents counts those that the main frame has got.
	documents int
	// frames are the frames whose navigations the action waits for.
	frames []*frame
	// inFlight are the requests that had no answer yet when the action began.
	inFlight []*request
	// requests are the requests that the action waits for.
	requests []*request
	// input is the kind of input that was sent last, if any.
	input inputKind
	// external is the address for another program that the page tried to open.
	external string
	// sent says that the page has sent or stored something: a request that is no poll, a message on a socket, or a
	// write to a database.
	sent bool
	// inputBegun is set just before the first input is sent.
	inputBegun bool
	// ambiguous holds the selectors that had several matches.
	ambiguous []ambiguity
	// settling is set once the page has had its first chance to react to the input.
	settling bool
	popups   []*Page
	// expectedPopups counts the popups that the page has asked for and that have not opened yet.
	expectedPopups int
	// popupURL says that the popup was opened with an address, and is not meant to stay blank.
	popupURL  bool
	downloads []*Download
	// expectsDownload says that a download is expected to begin.
	expectsDownload bool
	// blocked are the hosts that the allowlist kept the page from.
	blocked           []string
	stoppedSubmission bool
	// answered is the dialog that was answered during the action.
	answered      *Dialog
	chooserOpened bool
	// hurried says that some input was too long for the natural pace.
	hurried bool
}

// inputKind is a kind of input, as js/standalone/early.js names it.
type inputKind string

const (
	moveInput  inputKind = "move"
	pressInput inputKind = "press"
	keyInput   inputKind = "key"
	wheelInput inputKind = "wheel"
)

// expectInput has the running action, if there is one, confirm that input of that kind reaches the page.
func (p *Page) expectInput(kind inputKind) {
	p.b.update(func() {
		p.presence.noteSent(kind)
		if p.action != nil {
			p.action.input = kind
		}
	})
}

// ambiguity is a selector with several matches, of which the first was taken.
type ambiguity struct {
	selector string
	matches  int
	// taken names the first match.
	taken string
}

// maxWatchedFrames bounds the frames whose changes one action reports.
const maxWatchedFrames = 6

// watchedDocument is a document whose changes an action reports, with the hashes of its text beforehand.
type watchedDocument struct {
	doc    *document
	hashes []int32
}

// followLocked makes the action wait for a frame's navigation.
func (a *activity) followLocked(f *frame) {
	if !slices.Contains(a.frames, f) && len(a.frames) < maxWatchedFrames {
		a.frames = append(a.frames, f)
	}
}

// awaitedKinds are the kinds of request whose answer may change the page.
var awaitedKinds = []string{"XHR", "Fetch", "Script", "Document"}

// noteRequestLocked has the action wait for a request, unless the page would have made it anyway.
func (a *activity) noteRequestLocked(r *request) {
	r.AfterInput = !a.loads && a.page.main.doc == a.startDoc
	if !slices.Contains(awaitedKinds, r.Kind) || len(a.requests) >= maxKeptRequests {
		return
	}
	if at := slices.IndexFunc(a.inFlight, r.Renews); at >= 0 {
		// This is the next round of a long poll.
		a.inFlight[at] = r
		return
	}
	if !a.isPollLocked(r) {
		a.requests = append(a.requests, r)
	}
}

// isPollLocked says whether a request repeats what the page was doing by itself.
func (a *activity) isPollLocked(r *request) bool {
	if !a.settling {
		return false
	}
	return a.page.requests.UnpromptedRepeats(r) >= 2 || r.Repeats(a.requests) >= 5
}

// isBackgroundLocked says whether a request is a round of a poll, made while the page was not handling the input.
func (a *activity) isBackgroundLocked(r *request) bool {
	return (a.settling || !a.inputBegun) && a.page.requests.UnpromptedRepeats(r) >= 2
}

// openerActionLocked returns the activity of the action that is running on the page's opener, or nil.
func (p *Page) openerActionLocked() *activity {
	if p.opener == nil {
		return nil
	}
	return p.opener.action
}
