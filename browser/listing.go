package browser

// listing is a snapshot in progress. A cursor goes on with it, and the next diff compares the page with it.
type listing struct {
	id, generation int
	request        listingRequest
	root           *document
	// page reads everything in reading order. front reads what is on top or in the viewport, for a cut snapshot.
	page, front reading
	// opened holds what the page script said of each document when the listing reached it.
	opened map[*document]openedDocument
	silent []string
	// virtualLists has a note for each virtual list that the readings have passed.
	virtualLists []string

	// queue holds the entries in the order in which they are shown, and queued holds their keys.
	queue  []entry
	queued map[entryKey]bool
	// sources are the readings that the queue has yet to take in, in order.
	sources []*reading
	// reordered says that the queue is not in reading order, so that its parts need titles.
	reordered bool
	// notes stand above the first part.
	notes []string
	// mask hides secrets in a passage before it is split into lines of at most lineLength.
	mask       func(string) string
	lineLength int
	keepsRefs  bool
	compact    bool
}

// modal is the kind of modal that is open in the root document, or "".
func (l *listing) modal() string { return l.opened[l.root].Modal }

// listingRequest is what two snapshots must share to be compared.
type listingRequest struct {
	scope    string
	withText bool
}

type openedDocument struct {
	Modal string
	// Small says that the document is quick to read whole.
	Small bool
	// Huge says that it has many thousands of elements.
	Huge bool
	// LeadsWithFront says that it is likely to be cut, so that what is in front had better be read first.
	LeadsWithFront bool
}

// reading is one pass over a page and its frames: the entries found so far, and the frames still being walked.
type reading struct {
	// name is the page script's name for the pass.
	name    string
	entries []entry
	walks   []*walk
	// taken counts the entries that the queue has taken in.
	taken int
}

// entry is a control or, in a snapshot, a passage of text.
type entry struct {
	doc     *document
	control control
	detail
	// piece counts the lines that a long passage has had before this one.
	piece int
	// doubled marks a passage that the control beside it repeats.
	doubled bool
	// title heads the entry's part of a diff, and goneRef is the ref that a control had before it went.
	title   string
	goneRef int
}

// detail is what a snapshot knows of an entry, besides what any list of controls does.
type detail struct {
	IsText bool
	Text   string
	// Level is that of a heading.
	Level int
	// Place is one of the place constants, or empty.
	Place string
	// Digest changes with a field's whole value.
	Digest int
}

// The places that the page script tells apart.
const (
	placeTop    = "top"
	placeView   = "view"
	placeBehind = "behind"
)

// entryKey identifies an entry across readings.
type entryKey struct {
	doc         *document
	node, piece int
	isText      bool
	text        string
}

func (e entry) key() entryKey {
	return entryKey{doc: e.doc, node: e.control.Node, piece: e.piece, isText: e.IsText, text: e.Text}
}

type walk struct {
	doc *document
	// place is that of the document's frame, which its items take on.
	place string
	Items []item
	More  bool
	// Partial holds the virtual lists that the latest items have passed.
	Partial []partialView
}

// partialView is a list, an editor or a terminal that keeps only the rows near its viewport in the page.
type partialView struct {
	Kind, Name string
	// Total is an estimate.
	Shown, Total int
	// Rows is a selector for a list's rows.
	Rows string
}

// item is a line as the page script gives it.
type item struct {
	control
	detail
}
