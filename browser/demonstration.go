package browser

import "time"

const (
	// recorderWorld is the isolated world of the script that follows a person, and stepBinding its way to us.
	recorderWorld = "recorder"
	stepBinding   = "reportStep"

	// newPageWait is how long after a page has asked for a popup a new page may be that one.
	newPageWait = 3 * time.Second

	maxQueuedSteps           = 10_000
	maxDemonstrationRequests = 2000
)

// Demonstration follows what a person does in a browser's pages, and tells it as steps. The Browser's mu guards its
// fields.
type Demonstration struct {
	b     *Browser
	queue []PersonStep
	// requests holds the latest requests of documents and scripts, and requestCount counts them all.
	requests     []pageRequest
	requestCount int
	pages        map[*Page]*demonstratedPage
	// popups holds the pages that other pages have opened, and popupAsked is when one last asked to.
	popups     []*Page
	popupAsked time.Time
}

type pageRequest struct {
	page   *Page
	number int
	*request
}

// demonstratedPage is what it takes to tell a person's navigations from the page's own.
type demonstratedPage struct {
	// isPopup says that another page has opened it, and isUsed that it has begun to load something.
	isPopup, isUsed bool
	// asked is the address that the page last asked for, at askedAt.
	asked   string
	askedAt time.Time
	// loaderID is that of the latest navigation.
	loaderID string
	// clicked is when the person last clicked or pressed Enter.
	clicked time.Time
	// traversal is a move through the history that has yet to arrive, and traversedBy is person or page, if known.
	traversal   *PersonStep
	traversedBy string
}

// PersonStep is a call that would do what a person has done, or word of something that none would.
type PersonStep struct {
	// ID names the step. A later PersonStep with the same ID replaces it, or with no Tool withdraws it.
	ID        string
	Tool      string
	Arguments map[string]any
	// Amends says that it means nothing unless the latest step has the same ID.
	Amends bool
	// Tentative says that it counts only if it has an effect.
	Tentative bool
	// Secret is a name for the typed text, such as PASSWORD, if that must not be kept.
	Secret string
	// Field names the field of a secret. Unlike its target, that stays the same when the text is put on show.
	Field string
	// Gap describes what can't be recorded. The other fields are then unused.
	Gap string
	// OpensChooser says only that the latest step has opened a file chooser.
	OpensChooser bool `json:"-"`
	// CancelsChooser says only that the person has closed that with no file.
	CancelsChooser bool

	Page *Page `json:"-"`
	// Before is the page as the step began.
	Before Moment `json:"-"`

	// complete, if set, fills in what the browser has to be asked for.
	complete func(*PersonStep)
}

// Sight is what a document shows.
type Sight struct {
	// Fields is as in FilledFields.
	Fields map[string]bool
	Texts  []string
	// Errors holds the messages that are marked up as such.
	Errors []string
}

// Moment is a page's state at one time.
type Moment struct {
	URL string
	At  time.Time
	// Sight is of the frame FrameID, and may be nil.
	Sight   *Sight
	FrameID string
	Closed  bool

	doc              *document
	isLoading        bool
	dialog           *Dialog
	requests, popups int
	download         *Download
}

// Now returns a page's present state, without a Sight.
func (d *Demonstration) Now(p *Page) Moment {
	return locked(d.b, func() Moment { return d.momentLocked(p) })
}

func (d *Demonstration) momentLocked(p *Page) Moment {
	m := Moment{
		URL:       p.main.url,
		At:        time.Now(),
		Closed:    p.endedLocked() != nil,
		doc:       p.main.doc,
		isLoading: p.main.pending != "" && p.dialog == nil,
		dialog:    p.dialog,
		requests:  d.requestCount,
		popups:    len(d.popups),
	}
	if downloads := d.b.downloads; len(downloads) > 0 {
		m.download = downloads[len(downloads)-1]
	}
	return m
}

func (d *Demonstration) pageLocked(p *Page) *demonstratedPage {
	if d.pages[p] == nil {
		d.pages[p] = &demonstratedPage{}
	}
	return d.pages[p]
}

func (d *Demonstration) addLocked(step PersonStep) {
	if len(d.queue) == maxQueuedSteps {
		step = PersonStep{Gap: "input that came faster than it could be written"}
	}
	if len(d.queue) <= maxQueuedSteps {
		d.queue = append(d.queue, step)
	}
}

// isErrorPageLocked says that no server has answered for the document. Such a visit is no step, so a reload of it or
// a move back from it has to name its address.
func (d *document) isErrorPageLocked() bool {
	return d.failed && (d.request == nil || d.request.Status == 0)
}

// demonstrationLocked returns the demonstration that follows the page, or nil.
func (p *Page) demonstrationLocked() *Demonstration {
	if p.background || p.discarded {
		return nil
	}
	return p.b.demonstration
}

// notePopupLocked tells a page that another has opened from a tab that the person has.
func (d *Demonstration) notePopupLocked(p *Page) {
	if d == nil {
		return
	}
	if time.Since(d.popupAsked) < newPageWait {
		d.pageLocked(p).isPopup = true
		d.popups = append(d.popups, p)
	}
	if p.opener == nil {
		d.popupAsked = time.Time{}
	}
}
