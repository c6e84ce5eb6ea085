package visit

import (
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// RunSteps runs a recipe's steps on a page whose turn the caller has. It fails unless the page can be taken to show
// what they asked for. status is then that of the request which is to blame, if one may safely be sent again.
func RunSteps(c *toolkit.Call, page *browser.Page, recipe *Recipe) (status int, _ error) {
	if len(recipe.Steps) == 0 {
		return 0, nil
	}
	before := latestRequest(page)
	var awaited []string
	for i, step := range recipe.Steps {
		isLast := i == len(recipe.Steps)-1
		result, err := runStep(c, page, step, isLast)
		if err != nil {
			return 0, stepFailure(c, i+1, step.Tool, err)
		}
		if step.Tool == "wait_for" {
			// The recipe's author has said what shows that the page is ready.
			awaited = nil
		} else if result.Changes != nil {
			awaited = append(awaited, result.Changes.PendingRequests...)
		}
		if isLast && result.NavigationPending && recipe.WaitFor == "" {
			return 0, unsettled("the next page was still loading. End the steps with a wait, or give waitFor")
		}
	}
	matters := func(r browser.RequestInfo) bool { return r.Index > before && !isSideRequest(r.URL) }
	if failed := failedOwnRequest(page, matters); failed != nil {
		if readsData(*failed) {
			status = failed.Status
		}
		return status, unsettled(describeRequest(failed))
	}
	if address := stillAwaited(page, awaited); address != "" && recipe.WaitFor == "" {
		return 0, unsettled("the page still waited for " + address + ". End the steps with a wait, or give waitFor")
	}
	return 0, nil
}

// runStep returns the step's result, which is empty unless the step is an action.
func runStep(c *toolkit.Call, page *browser.Page, step toolkit.Step, isLast bool) (browser.Result, error) {
	var reply toolkit.Reply
	if err := page.RunStep(c.Ctx, func() { reply = c.RunOn(page, step) }); err != nil {
		return browser.Result{}, err
	}
	if isLast {
		reply = reply.AsLastStep()
	}
	if reply.Failure != nil {
		return browser.Result{}, reply.Failure
	}
	if reply.Result == nil {
		return browser.Result{}, nil
	}
	return *reply.Result, checkArrival(*reply.Result)
}

// checkArrival fails an action that was carried out, but did not lead where it should.
func checkArrival(result browser.Result) error {
	changes := result.Changes
	switch {
	case result.Navigated && result.Status >= 400:
		return browser.Errorf(browser.CodeHTTPError, "it led to a page that answered HTTP %d", result.Status)
	case changes != nil && changes.NavigationBlocked():
		return browser.Errorf(browser.CodeHostBlocked,
			"it led to %s, which is no allowed host", changes.BlockedHosts[0])
	case changes != nil && changes.SubmissionStopped:
		return browser.Errorf(browser.CodeModeRefused, "it would send a form, which --mode does not allow")
	}
	return nil
}

// stepFailure names the step in its error, which keeps its code.
func stepFailure(c *toolkit.Call, number int, tool string, err error) error {
	cause := browser.AsError(err, browser.NotStarted)
	outcome := cause.Outcome
	if outcome == browser.NotStarted && c.RanSteps() {
		outcome = browser.Partial
	}
	return browser.Errorf(cause.Code, "step %d (%s) failed: %w", number, tool, cause).WithOutcome(outcome)
}

func unsettled(reason string) error {
	failure := browser.Errorf(browser.CodeNotFound, "the steps ran, but what they asked for did not come: %s", reason)
	return failure.WithOutcome(browser.Partial)
}

// latestRequest returns the index of the page's latest request, or 0.
func latestRequest(page *browser.Page) int {
	requests := page.Requests()
	if len(requests) == 0 {
		return 0
	}
	return requests[len(requests)-1].Index
}

// stillAwaited returns an address of the page's own site that is among an action's pending requests and has no answer
// yet, or "".
func stillAwaited(page *browser.Page, pending []string) string {
	site := siteOf(page.URL())
	for _, r := range page.Requests() {
		// A result shortens long addresses.
		isThis := func(request string) bool { return strings.HasPrefix(r.Method+" "+r.URL, request) }
		if r.Pending && siteOf(r.URL) == site && !isSideRequest(r.URL) && slices.ContainsFunc(pending, isThis) {
			return r.URL
		}
	}
	return ""
}
