package journal

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
)

const (
	// A step is over once its page has been quiet for settleTime, or after settleLimit. What the page does later is
	// its own doing.
	settleTime  = time.Second
	settleLimit = 10 * time.Second
	// endLimit is how long the last step may take to settle once the person has finished.
	endLimit = 3 * time.Second
	// lookInterval is how often a step that has yet to settle is looked at.
	lookInterval = 100 * time.Millisecond
)

// Lesson is a stretch of a recording in which a person does the work, and the steps are made from their input. It lasts
// until End is called.
type Lesson struct {
	recorder *recorder
	person   *browser.Demonstration
	stop     context.CancelFunc
	running  sync.WaitGroup

	// The lesson's goroutine owns these.
	steps []*taughtStep
	// firstPage is the page that a replay has as its current one when the lesson begins, or nil.
	firstPage *browser.Page
	// known holds the pages that were open then.
	known []*browser.Page
	// awaitsFiles says that a file chooser has opened, and no upload has followed yet.
	awaitsFiles bool
	lastGap     string
}

// taughtStep is a person's step with what is known of its effect.
type taughtStep struct {
	browser.PersonStep
	// place is its index among the recorder's steps, or -1 until it has one.
	place int
	// heard is when the page last reported it.
	heard time.Time
	// isStale says that it has changed since the file was written.
	isStale bool
	// end and seen are set once the step is over.
	end   browser.Moment
	seen  *effect.Seen
	ledTo *effect.LedTo
	// isInRun marks a character that was typed outside any field, right before or after another.
	isInRun bool
	// draftOf is the later step that has corrected this one's secret before it was sent, or nil.
	draftOf *taughtStep
	// isDropped says that the recording does without it.
	isDropped bool
}

func (s *taughtStep) isStrayCharacter() bool {
	key, _ := s.Arguments["key"].(string)
	return s.Tentative && browser.Length(key) == 1
}

// IsRecording says whether the journal keeps a recording.
func (j *Journal) IsRecording() bool { return j.recorder() != nil }

func (j *Journal) recorder() *recorder {
	for _, o := range j.observers {
		if r, ok := o.(*recorder); ok {
			return r
		}
	}
	return nil
}

// BeginLesson starts to record what a person does, or returns nil if there is no recording, or another lesson is
// under way. current is the page that calls have been using, or nil. No action may run until End.
func (j *Journal) BeginLesson(ctx context.Context, current *browser.Page) *Lesson {
	r := j.recorder()
	if r == nil || r.hasLesson.Swap(true) {
		return nil
	}
	if current != nil {
		r.noteInterval(current)
	}
	l := &Lesson{recorder: r, firstPage: current, known: r.browser.OpenPages(), person: r.browser.Demonstrate(ctx)}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	l.running.Go(func() {
		if err := browser.Catch(func() error { return l.run(ctx) }); err != nil {
			r.noteGap("all that the person did from here on, as " + err.Error())
		}
	})
	return l
}

// Load goes to an address as the person's first step.
func (l *Lesson) Load(ctx context.Context, page *browser.Page, address string) error {
	return l.person.Load(ctx, page, address)
}

// End returns once the person's last step is in the file.
func (l *Lesson) End() {
	l.stop()
	l.running.Wait()
	l.person.End()
	l.recorder.endLesson()
	l.recorder.hasLesson.Store(false)
}

func (l *Lesson) run(ctx context.Context) error {
	for ctx.Err() == nil {
		l.follow(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endLimit)
	defer cancel()
	l.person.CatchUp(ctx)
	l.follow(ctx)
	for l.openStep() != nil && ctx.Err() == nil {
		l.follow(ctx)
	}
	if open := l.openStep(); open != nil {
		l.conclude(open, l.person.Now(open.Page))
	}
	l.noteMissedUpload()
	// An agent goes on in the page that the person has left current.
	if current, err := l.recorder.browser.Find(""); err == nil && l.firstPage != nil && l.isKnown(current) {
		l.turnTo(current, l.person.Now(current))
	}
	l.recorder.save()
	return nil
}

// follow deals with the steps that come within a moment, or else sees whether the latest has settled.
func (l *Lesson) follow(ctx context.Context) {
	if !l.person.Await(ctx, lookInterval) {
		l.settle(ctx)
		return
	}
	for _, step := range l.person.Take() {
		l.take(context.WithoutCancel(ctx), step)
	}
	l.recorder.save()
}

func (l *Lesson) lastStep() *taughtStep {
	if len(l.steps) == 0 {
		return nil
	}
	return l.steps[len(l.steps)-1]
}

// openStep returns the step whose effect is still being watched, or nil.
func (l *Lesson) openStep() *taughtStep {
	if last := l.lastStep(); last != nil && last.seen == nil {
		return last
	}
	return nil
}

func (l *Lesson) take(ctx context.Context, step browser.PersonStep) {
	last := l.lastStep()
	isLast := last != nil && step.ID != "" && step.ID == last.ID
	switch {
	case step.OpensChooser:
		l.awaitsFiles = true
	case step.CancelsChooser:
		l.awaitsFiles = false
	case step.Gap != "":
		l.noteGap(step.Gap)
	case isLast && step.Tool == "":
		last.isDropped = true
		l.recorder.put(last)
		l.steps = l.steps[:len(l.steps)-1]
	case isLast:
		last.heard = step.Before.At
		step.Before = last.Before
		*last = taughtStep{PersonStep: step, place: last.place, heard: last.heard}
		l.noteDraftOf(last)
		l.recorder.put(last)
	case !step.Amends:
		next := &taughtStep{PersonStep: step, heard: step.Before.At}
		if open := l.openStep(); open != nil && open.isStrayCharacter() && next.isStrayCharacter() {
			open.isInRun = true
			next.isInRun = true
		}
		l.finishLast(ctx, step)
		l.add(next)
	}
}

// finishLast notes what the latest step has led to, as the next begins.
func (l *Lesson) finishLast(ctx context.Context, next browser.PersonStep) {
	last := l.lastStep()
	if last == nil {
		return
	}
	end := next.Before
	if next.Page != last.Page {
		end = l.person.Now(last.Page)
	}
	if last.seen != nil {
		l.noteInterval(last, end)
		return
	}
	if end.FrameID != last.Before.FrameID {
		end.Sight = nil
	}
	if end.Sight == nil && next.Page != last.Page {
		end.Sight = l.person.Look(ctx, last.Page, last.Before.FrameID)
	}
	l.conclude(last, end)
}

func (l *Lesson) add(step *taughtStep) {
	if step.Tool == "upload_file" {
		l.awaitsFiles = false
	}
	l.noteMissedUpload()
	if step.Tool == "handle_dialog" && !l.expectsDialog() {
		l.noteGap("the answer to a dialog that no step had opened")
		return
	}
	if !step.Tentative {
		l.lastGap = ""
	}
	switch {
	case !l.isKnown(step.Page) && step.Tool == "navigate":
		step.Tool = "open_page"
	case !l.isKnown(step.Page) && step.Tentative:
		// This is no gap. It may be the shortcut for the address bar, pressed on the browser's start page.
		return
	case !l.isKnown(step.Page):
		l.noteGap("input to a tab that no step has opened")
		return
	default:
		l.turnTo(step.Page, step.Before)
	}
	l.noteDraftOf(step)
	l.append(step)
}

// noteDraftOf finds the step that has typed a secret which this one corrects, as after a look at it with a "Show"
// button. A replay then needs only the final text.
func (l *Lesson) noteDraftOf(step *taughtStep) {
	if step.Tool != "type_text" || step.Secret == "" {
		return
	}
	for _, earlier := range slices.Backward(l.steps) {
		if earlier == step {
			continue
		}
		if earlier.Page != step.Page || earlier.seen == nil || earlier.seen.Navigated || earlier.seen.Sent() {
			return
		}
		if earlier.Secret != "" && earlier.Field != "" && earlier.Field == step.Field {
			earlier.draftOf = step
			l.recorder.put(earlier)
			return
		}
	}
}

// turnTo adds a step that makes the page current, unless it is.
func (l *Lesson) turnTo(page *browser.Page, now browser.Moment) {
	if current := l.currentPage(); current != nil && current != page {
		step := browser.PersonStep{Tool: "select_page", Page: page, Before: now}
		l.append(&taughtStep{PersonStep: step, end: now, seen: &effect.Seen{}})
	}
}

func (l *Lesson) append(step *taughtStep) {
	step.place = -1
	l.steps = append(l.steps, step)
	l.recorder.put(step)
}

func (l *Lesson) expectsDialog() bool {
	last := l.lastStep()
	return last != nil && last.seen != nil && last.seen.Result != nil && last.seen.Result.Dialog != nil
}

// isKnown says whether a replay will have the page by now.
func (l *Lesson) isKnown(page *browser.Page) bool {
	isOn := func(step *taughtStep) bool { return step.Page == page && !step.isDropped }
	return slices.Contains(l.known, page) || l.person.IsPopup(page) || slices.ContainsFunc(l.steps, isOn)
}

// currentPage is the page that a replay has as its current one by now, or nil.
func (l *Lesson) currentPage() *browser.Page {
	for _, step := range slices.Backward(l.steps) {
		if !step.isDropped {
			return step.Page
		}
	}
	return l.firstPage
}

func (l *Lesson) noteMissedUpload() {
	if l.awaitsFiles {
		l.awaitsFiles = false
		l.noteGap("the files that were given to a file chooser, if any were")
	}
}

// noteGap says once what several events in a row may report.
func (l *Lesson) noteGap(gap string) {
	if gap != l.lastGap {
		l.lastGap = gap
		l.recorder.noteGap(gap)
	}
}
