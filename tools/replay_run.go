package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/replay"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

const (
	// answerTimeout is how long a request that the step has sent gets to be answered.
	answerTimeout     = 60 * time.Second
	screenshotTimeout = 10 * time.Second
)

// replayRun is one pass through a recording.
type replayRun struct {
	server *Server
	job    *replayJob
	vars   replay.Variables
	steps  []plannedStep
	out    io.Writer
	// row is the number of the row of --each, or 0.
	row int
	// firstOfRow is the first step that uses the row's values. Those before it, such as a sign-in, are safe to repeat.
	firstOfRow int
	// beforeCommit, if set, is called before the first step that may change something on the site.
	beforeCommit func() error

	// committed says that such a step may have taken effect.
	committed bool
	pages     journal.PageOrder
	requests  effect.Log
}

func (r *replayRun) all(ctx context.Context) error {
	// What the server's pages have done until now is no step's effect.
	for _, page := range r.server.session.Browser.OpenPages() {
		r.requests.Take(page)
	}
	for i := range r.steps {
		c := r.server.newCall(ctx, r.steps[i].Tool)
		if err := r.step(ctx, c, i); err != nil {
			failure := r.server.stepFailed(r.job, i, err)
			failure.screenshot = r.saveScreenshot(ctx, c, i)
			return failure
		}
	}
	return nil
}

func (r *replayRun) step(ctx context.Context, c *toolkit.Call, index int) error {
	step := r.steps[index]
	b := c.Session.Browser
	arguments := r.withRealPageID(b, step.Arguments)
	described := effect.StepOf(b, step.Tool, arguments)
	wasCommitted := r.committed
	if index >= r.firstOfRow && step.mayCommit(described) {
		if err := r.commit(); err != nil {
			return err
		}
	}
	for _, target := range step.byPosition {
		r.warn(index, "goes by position (%s), so it takes whatever is there. Name it, or its row with row=",
			target)
	}
	if r.job.Version > 1 && (arguments["target"] != nil || step.Tool == "fill_form") {
		c.Ctx = browser.WithExactTargets(ctx)
	}
	id, _ := arguments["pageId"].(string)
	// Before the first step there is no page.
	page, _ := b.Find(id)
	watch := r.requests.Begin(ctx, page, described)

	reply := r.server.invoke(c, arguments)
	r.pages.Learn(b, c.Page)
	if err := replayFailure(reply); err != nil {
		if reply.Outcome() == browser.NotStarted {
			r.committed = wasCommitted
		}
		return err
	}
	if reply.Result != nil && reply.Result.Matches > 1 {
		r.warn(index, "goes by position: its target has %d matches, and the first was taken", reply.Result.Matches)
	}
	if err := r.print(index, reply); err != nil {
		return err
	}
	seen, difference := r.compare(ctx, index, func() effect.Seen {
		return watch.Look(ctx, c.Page, reply.Result, reply.Value)
	})
	r.requests.Done(c.Page, seen.Requests)
	if difference != nil {
		r.committed = wasCommitted || (r.committed && !difference.Refused)
		return difference
	}
	return r.checkExpect(ctx, step, c.Page, seen)
}

func (r *replayRun) commit() error {
	isFirst := !r.committed
	r.committed = true
	if isFirst && r.beforeCommit != nil {
		return r.beforeCommit()
	}
	return nil
}

func (r *replayRun) withRealPageID(b *browser.Browser, arguments map[string]any) map[string]any {
	r.pages.Learn(b, nil)
	recordedID, _ := arguments["pageId"].(string)
	if id, ok := r.pages.RealID(recordedID); ok {
		arguments = maps.Clone(arguments)
		arguments["pageId"] = id
	}
	return arguments
}

func (r *replayRun) warn(index int, format string, args ...any) {
	trouble := fmt.Sprintf(format, args...)
	slog.Warn(fmt.Sprintf("step %d of %d (%s) %s.", index+1, len(r.steps), r.steps[index].Tool, trouble))
}

// replayFailure says why a step can't be built on. With no model to read its changes, a blocked navigation is a
// failure.
func replayFailure(reply toolkit.Reply) error {
	if failure := reply.Failure; failure != nil {
		return fmt.Errorf("%s%s (%s, outcome %s)", failure.Message, fieldFailures(reply), failure.Code, failure.Outcome)
	}
	if reply.Result == nil {
		return nil
	}
	if changes := reply.Result.Changes; changes != nil && changes.NavigationBlocked() {
		return fmt.Errorf("its navigation to %s was blocked. Add the host with --allowed-host", changes.BlockedHosts[0])
	}
	return nil
}

// fieldFailures returns the reasons that a failed fill_form gives in its details.
func fieldFailures(reply toolkit.Reply) string {
	var details struct{ Fields []browser.FieldResult }
	// Other failures have no fields.
	_ = json.Unmarshal(reply.Value(), &details)
	var reasons strings.Builder
	for _, field := range details.Fields {
		if field.Message != "" {
			fmt.Fprintf(&reasons, ". %s: %s", field.Target, field.Message)
		}
	}
	return reasons.String()
}

func (r *replayRun) print(index int, reply toolkit.Reply) error {
	step := r.steps[index]
	if step.tool.Replay != toolkit.Printed {
		return nil
	}
	head := object{"step": index + 1, "tool": step.Tool}
	if r.row > 0 {
		head["row"] = r.row
	}
	return r.server.printLine(r.out, jsontext.Merge(head, object{"result": reply.Value()}))
}

// compare looks at the page until the step has led to what was recorded, or can't any more.
func (r *replayRun) compare(ctx context.Context, index int, look func() effect.Seen) (effect.Seen, *effect.Difference) {
	step := r.steps[index]
	comparison := effect.Comparison{
		Recorded:     step.LedTo,
		IsLastAction: len(step.expectations) == 0 && !slices.ContainsFunc(r.steps[index+1:], plannedStep.acts),
		OwnStatus:    slices.ContainsFunc(step.expectations, func(e replay.Expectation) bool { return e.Status != "" }),
		Ignored:      r.job.IgnoreRequests,
		Unprompted:   r.job.UnpromptedRequests,
		Values:       slices.Collect(maps.Values(r.vars)),
	}
	started := time.Now()
	// quietSince is when the last request that the step waits for was still under way.
	quietSince := started
	for {
		seen := look()
		difference := comparison.Judge(seen)
		if difference != nil && difference.Pending && time.Since(started) < answerTimeout {
			quietSince = time.Now()
		}
		var patience time.Duration
		if difference == nil {
			patience = comparison.Patience(seen)
		} else if difference.MayPass {
			patience = effect.Timeout
		}
		if time.Since(quietSince) >= patience || !replay.Pause(ctx) {
			return seen, difference
		}
	}
}

func (r *replayRun) checkExpect(ctx context.Context, step plannedStep, page *browser.Page, seen effect.Seen) error {
	if len(step.expectations) == 0 {
		return nil
	}
	if page == nil || (seen.Result != nil && seen.Result.PageClosed) {
		var err error
		page, err = r.server.session.Browser.Find("")
		if err != nil {
			return errors.New("it has an expect, and no page is open to check it on")
		}
	}
	for _, expectation := range step.expectations {
		if err := expectation.Check(ctx, page, seen.AnswerStatus()); err != nil {
			return err
		}
	}
	return nil
}

// saveScreenshot returns the path of a picture of the page on which a step failed, or "" if there is none.
func (r *replayRun) saveScreenshot(ctx context.Context, c *toolkit.Call, index int) string {
	page, _ := c.Session.Browser.Find("")
	if slices.Contains(c.Session.Browser.OpenPages(), c.Page) {
		page = c.Page
	}
	if page == nil || ctx.Err() != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, screenshotTimeout)
	defer cancel()
	name := fmt.Sprintf("replay-step-%d.png", index+1)
	if r.row > 0 {
		name = fmt.Sprintf("replay-row-%d-step-%d.png", r.row, index+1)
	}
	path, err := savePicture(ctx, c, page, name)
	if err != nil {
		r.warn(index, "has no screenshot: %v", err)
	}
	return path
}

func savePicture(ctx context.Context, c *toolkit.Call, page *browser.Page, name string) (string, error) {
	if _, kind := page.DialogPage(); kind == "alert" || kind == "confirm" || kind == "prompt" {
		// A page behind a dialog draws nothing, and closing the browser would dismiss the dialog as well.
		_, _ = page.HandleDialog(ctx, false, nil)
	}
	shot, err := page.Screenshot(ctx, browser.ShotOptions{})
	if err != nil {
		return "", err
	}
	path, err := c.OutputPath(name)
	if err != nil {
		return "", err
	}
	return userfile.SaveNewBytes(path, shot.Images[0])
}
