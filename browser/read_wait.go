package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/glob"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
)

const (
	// networkQuiet is how long a page must have had no traffic to count as idle.
	networkQuiet = 500 * time.Millisecond
	// eventWait is how long one test waits for an event that makes its condition true.
	eventWait = 50 * time.Millisecond
)

// Condition is what WaitFor waits for. Kind is element, text, url, load or time.
type Condition struct {
	Kind, State string
	Target      Target
	Text, URL   string
	Time        time.Duration
}

// conditionTest is a Condition that is ready to be tested.
type conditionTest struct {
	holds func(context.Context) (bool, error)
	// what is the condition in words.
	what string
	// remark, if set, tells what the latest test could not see or did not count, or returns "".
	remark func() string
}

// WaitFor returns once the condition holds. It needs no Lock, so another call may bring the condition about.
func (p *Page) WaitFor(ctx context.Context, c Condition, timeout time.Duration) (Result, error) {
	before := p.URL()
	ctx, stop := p.b.until(ctx, p.obstacleLocked)
	defer stop()
	var note string
	var err error
	if c.Kind == "time" {
		err = pause(ctx, c.Time)
	} else {
		note, err = p.awaitCondition(ctx, c, timeout)
	}
	if err != nil {
		return Result{}, err
	}
	info := p.Info(ctx)
	navigated := info.URL != before
	return Result{OK: true, Outcome: Completed, URL: info.URL, Title: info.Title, Navigated: navigated, Note: note}, nil
}

// awaitCondition returns the test's remark, if it has one.
func (p *Page) awaitCondition(ctx context.Context, c Condition, timeout time.Duration) (string, error) {
	test, err := p.newConditionTest(c)
	if err != nil {
		return "", err
	}
	expired := fault.Errorf(fault.Timeout,
		"%s did not come about within %v. Take a snapshot to see the page, which was at %.300s",
		test.what, timeout, p.URL())
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, expired)
	defer cancel()
	// The context ends the wait, even in the middle of a test, so poll's own limit is set beyond it.
	err = poll(ctx, 2*timeout, func() (bool, error) {
		met, err := test.holds(ctx)
		if fault.HasCode(err, fault.NavigationPending, fault.PageChanged) {
			return false, nil
		}
		return met, err
	})
	var remark string
	if test.remark != nil {
		remark = test.remark()
	}
	if fault.HasCode(err, fault.Timeout) && remark != "" {
		return "", fault.Errorf(fault.Timeout, "%w (%s)", err, remark)
	}
	return remark, err
}

func (p *Page) newConditionTest(c Condition) (conditionTest, error) {
	switch c.Kind {
	case "element":
		return p.elementTest(c.Target, cmp.Or(c.State, "visible"))
	case "text":
		return p.textTest(c.Target.FrameID, c.Text, cmp.Or(c.State, "visible"))
	case "url":
		return p.urlTest(c.URL)
	case "load":
		return p.loadTest(c.State)
	}
	return conditionTest{}, fault.Invalidf("kind must be element, text, url, load or time")
}

func (p *Page) elementTest(t Target, state string) (conditionTest, error) {
	if t.Selector == "" || !slices.Contains([]string{"visible", "hidden", "attached", "detached"}, state) {
		return conditionTest{}, fault.Invalidf(
			"kind element needs target, and a state of visible, hidden, attached or detached")
	}
	var latest elementState
	holds := func(ctx context.Context) (bool, error) {
		found, err := p.stateOf(ctx, t)
		if err != nil {
			return false, err
		}
		latest = found
		return found.is(state), nil
	}
	remark := func() string {
		if latest.Shown <= 0 || state == "attached" || state == "detached" {
			return ""
		}
		return fmt.Sprintf("Only the first match counts, and it is hidden. A later one is visible: `>> nth=%d` "+
			"picks that.", latest.Shown)
	}
	return conditionTest{holds: holds, what: t.Selector + " being " + state, remark: remark}, nil
}

func (p *Page) textTest(frameID, text, state string) (conditionTest, error) {
	if text == "" || (state != "visible" && state != "hidden") {
		return conditionTest{}, fault.Invalidf("kind text needs text, and a state of visible or hidden")
	}
	var latest textSearch
	holds := func(ctx context.Context) (bool, error) {
		search, err := p.searchText(ctx, frameID, text)
		if err != nil {
			return false, err
		}
		latest = search
		if state == "visible" {
			return search.found, nil
		}
		return !search.found && !search.mayYetAnswer, nil
	}
	remark := func() string { return strings.Join(fewOf(latest.gaps, "frames left out"), " ") }
	return conditionTest{holds: holds, what: "the text " + quote(text) + " being " + state, remark: remark}, nil
}

var errTextFound = errors.New("the text was found")

// textSearch is what came of looking for a text.
type textSearch struct {
	found bool
	// gaps describes the frames that could not be read, if the text was not found.
	gaps []string
	// mayYetAnswer says that one of those is worth waiting for.
	mayYetAnswer bool
}

// searchText looks for a text in a frame and those under it.
func (p *Page) searchText(ctx context.Context, frameID, text string) (textSearch, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ask := func(ctx context.Context, d *document, _ bool) (*docReading, error) {
		r, err := d.readUnlessPDF(ctx, "showsText", text)
		if err != nil {
			return nil, err
		}
		if r.IsPDF {
			_, matches := reader.Search(r.Pieces[0], text, 0)
			r.Found = matches > 0
		}
		if r.Found {
			stop(errTextFound)
		}
		return r, nil
	}
	root, err := p.readTree(ctx, frameID, &treeReader{ask: ask, answerWait: childFrameTimeout})
	switch {
	case errors.Is(context.Cause(ctx), errTextFound):
		return textSearch{found: true}, nil
	case fault.HasCode(err, fault.UnreadablePDF):
		// The viewer may not have its document yet.
		gaps := []string{"Left out: the PDF, as its text could not be read."}
		return textSearch{gaps: gaps, mayYetAnswer: true}, nil
	case err != nil:
		return textSearch{}, err
	}
	return textSearch{
		gaps:         root.describeGaps(frameSilent, framePDF, frameOverLimit),
		mayYetAnswer: len(root.describeGaps(frameSilent)) > 0,
	}, nil
}

func (p *Page) urlTest(source string) (conditionTest, error) {
	const needsPattern = "kind url needs a url pattern, such as **/done."
	if source == "" {
		return conditionTest{}, fault.Invalidf(needsPattern)
	}
	pattern, err := glob.Compile(source)
	if err != nil {
		return conditionTest{}, fault.Invalidf(needsPattern+" %w", err)
	}
	matchesLocked := func() bool { return p.main.doc.ready && pattern.MatchString(p.main.url) }
	return p.eventTest("a URL matching "+source, matchesLocked), nil
}

func (p *Page) loadTest(state string) (conditionTest, error) {
	var reachedLocked func() bool
	switch state {
	case "domcontentloaded":
		reachedLocked = func() bool { return p.main.doc.ready }
	case "load":
		reachedLocked = func() bool { return p.main.doc.loaded }
	case "networkidle":
		reachedLocked = p.networkIdleLocked
	default:
		return conditionTest{}, fault.Invalidf("kind load needs a state of load, domcontentloaded or networkidle")
	}
	return p.eventTest("the state "+state, func() bool { return p.main.pending == "" && reachedLocked() }), nil
}

// eventTest makes the test of a condition on the state that events keep.
func (p *Page) eventTest(what string, holdsLocked func() bool) conditionTest {
	holds := func(ctx context.Context) (bool, error) { return p.b.await(ctx, eventWait, holdsLocked) }
	return conditionTest{holds: holds, what: what}
}

func (p *Page) networkIdleLocked() bool {
	for _, r := range p.requests.Open {
		if !r.Ended && !r.Small && r.Kind != "EventSource" && p.in.frames[r.FrameID] != nil {
			return false
		}
	}
	return p.main.doc.loaded && time.Since(p.requests.LastActivity) >= networkQuiet
}

// elementState says whether a ref's element, or a selector's first match, is in the page and on show.
type elementState struct {
	Attached, Visible bool
	// Shown is the place among a selector's matches of the first that is on show, or -1.
	Shown int
}

func (s elementState) is(state string) bool {
	if state == "attached" || state == "detached" {
		return s.Attached == (state == "attached")
	}
	return s.Visible == (state == "visible")
}

func (p *Page) stateOf(ctx context.Context, t Target) (elementState, error) {
	var found elementState
	var err error
	if number, isRef := parseRef(t.Selector); isRef {
		// The ref is not confirmed, since an element that changes its name is still the one that is waited for.
		r, refErr := p.lookUpRef(number)
		if refErr != nil {
			return elementState{}, refErr
		}
		var box *Box
		err = element{doc: r.doc, node: r.was.Node}.run(ctx, &box, "visibleBox")
		found = elementState{Attached: err == nil, Visible: box != nil}
	} else {
		found, err = p.presenceOf(ctx, t)
	}
	if fault.HasCode(err, fault.NotFound, fault.StaleRef, fault.PageChanged) {
		return elementState{}, nil
	}
	return found, err
}

// presenceOf finds and judges a selector's matches in one call, since the page may redraw them between two.
func (p *Page) presenceOf(ctx context.Context, t Target) (elementState, error) {
	steps, err := parseSelector(t.Selector)
	if err != nil {
		return elementState{}, err
	}
	var found elementState
	err = p.read(ctx, t.FrameID, func(d *document) error { return d.run(ctx, &found, "presenceOf", steps) })
	return found, err
}
