package journal

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// Summary is what the person who has made a recording needs to know of it.
type Summary struct {
	Steps int
	// Secrets holds those that a replay needs, and that are not defined yet.
	Secrets []NeededSecret
	// Uploads holds the paths of the files that it sends.
	Uploads     []string
	NotRecorded []string
	// Failure says why the file is not whole, if it is not.
	Failure error
}

// Summary describes the recording, which must exist.
func (j *Journal) Summary() Summary {
	r := j.recorder()
	r.mu.Lock()
	defer r.mu.Unlock()
	summary := Summary{
		Steps: len(r.steps), Secrets: r.typed.needed, NotRecorded: r.head.NotRecorded, Failure: r.failure,
	}
	for _, step := range r.taught {
		paths, _ := step.Arguments["paths"].([]any)
		for _, path := range paths {
			summary.Uploads = addOnce(summary.Uploads, fmt.Sprint(path))
		}
	}
	if r.head.Truncated {
		summary.Failure = fmt.Errorf("it was full after %d steps", len(r.steps))
	}
	return summary
}

// put adds or changes a person's step. It keeps its place among the calls that have read the page meanwhile.
func (r *recorder) put(step *taughtStep) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if step.place < 0 {
		if !r.admitStepLocked() {
			return
		}
		step.place = len(r.steps)
		r.steps = append(r.steps, nil)
		r.taught = append(r.taught, step)
		r.last = lastStep{}
		r.pages.Learn(r.browser, nil)
		r.pages.Learn(r.browser, step.Page)
	}
	step.isStale = true
}

// save writes the file with the person's steps as they are now.
func (r *recorder) save() {
	r.mu.Lock()
	defer r.mu.Unlock()
	hasNewSecrets := r.typed.learn(r.taught, r.mask, r.secretNames)
	hasChanged := false
	for _, step := range r.taught {
		if step.isStale || hasNewSecrets {
			r.encodeTaughtLocked(step)
			hasChanged = true
		}
	}
	if hasChanged {
		r.writeLocked()
	}
}

func (r *recorder) encodeTaughtLocked(step *taughtStep) {
	step.isStale = false
	r.size -= len(r.steps[step.place])
	r.steps[step.place] = nil
	// A key that may be a part of a password is not written until it is known to be a shortcut, nor a first address
	// until it has loaded.
	isUnsure := step.Tentative || (!r.hasBegun && step.Arguments["url"] != nil)
	if step.isDropped || (isUnsure && step.seen == nil) {
		return
	}
	arguments := r.typed.conceal(step, maps.Clone(step.Arguments))
	if step.Tool == "select_page" {
		arguments = map[string]any{"pageId": r.pages.recordedID(step.Page.ID())}
	}
	r.addHostLocked(step.Before.URL)
	r.addHostLocked(step.end.URL)
	if address, ok := step.Arguments["url"].(string); ok {
		r.addHostLocked(address)
	}
	encoded := r.encode(RecordedStep{
		Step:  Step{Tool: step.Tool, Arguments: arguments},
		LedTo: r.typed.concealEffect(step.ledTo),
	})
	r.noteLiteralsLocked(encoded)
	r.steps[step.place] = encoded
	r.size += len(encoded)
}

// endLesson removes the empty places that withdrawn steps have left.
func (r *recorder) endLesson() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.taught = slices.DeleteFunc(r.taught, func(step *taughtStep) bool { return r.steps[step.place] == nil })
	for _, step := range slices.Backward(r.taught) {
		step.place = countSteps(r.steps[:step.place])
	}
	r.steps = slices.DeleteFunc(r.steps, func(step []byte) bool { return step == nil })
}

func countSteps(steps [][]byte) (count int) {
	for _, step := range steps {
		if step != nil {
			count++
		}
	}
	return count
}

// noteUnprompted lists the requests that a page has made by itself, and says whether any has sent data.
func (r *recorder) noteUnprompted(requests []browser.RequestInfo) (hasSent bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.noteUnpromptedLocked(requests, nil)
}

// noteGap tells of something that a person has done and that the recording lacks, and keeps word of it in the file.
func (r *recorder) noteGap(gap string) {
	r.save()
	r.mu.Lock()
	defer r.mu.Unlock()
	gap = r.conceal().Text(fmt.Sprintf("after step %d: %s", countSteps(r.steps), gap))
	r.head.NotRecorded = addOnce(r.head.NotRecorded, gap)
	r.warn("Not recorded, " + gap + ".")
	r.writeLocked()
}
