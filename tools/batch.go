package tools

import (
	"fmt"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

func batchTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: "batch",
			About: "Run tool calls in order and stop at the first failure, with an outcome for each. " +
				"Resuming never resends a completed step.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
			Uses:   remainingSteps,
		}, runBatch),
	}
}

type batchArguments struct {
	Steps      []toolkit.Step `json:"steps,omitempty" range:"1,100"`
	Resume     string         `json:"resume,omitempty"`
	FailedStep string         `json:"failedStep,omitempty" enum:"retry,skip"`
}

func (batchArguments) Descriptions() map[string]string {
	return map[string]string{
		"resume":     "The token of a batch that stopped, in place of steps",
		"failedStep": "With resume. Required if the step's outcome was unknown or partial",
	}
}

// stoppedBatch is the details of the error batch_stopped.
type stoppedBatch struct {
	Steps []session.StepResult `json:"steps"`
	Token string               `json:"token"`
}

// remainingSteps returns the steps that a call of batch may run.
func remainingSteps(c *toolkit.Call) []toolkit.Step {
	in, _ := schema.Decode[batchArguments](c.Arguments)
	if stopped, ok := c.Session.Batches.Get(in.Resume); ok {
		return stopped.Steps[stopped.Next:]
	}
	return in.Steps
}

func runBatch(c *toolkit.Call, in batchArguments) (any, error) {
	batch, err := openBatch(c, in)
	if err != nil {
		return nil, err
	}
	room := c.Policy.MaxTextChars
	c.Batch = batch
	first := batch.Next
	// Steps that ran before a question to the user still have their results, which the client has yet to see.
	for ; first > 0 && batch.Results[first-1].Result != nil; first-- {
		room -= len(batch.Results[first-1].Result)
	}
	for ; batch.Next < len(batch.Steps); batch.Next++ {
		step := batch.Steps[batch.Next]
		reply := runStep(c, step)
		if batch.Next == len(batch.Steps)-1 {
			reply = reply.AsLastStep()
		}
		result := &batch.Results[batch.Next]
		result.Outcome = reply.Outcome()
		result.Result = reply.Value()
		if reply.Failure != nil {
			return nil, stopBatch(c, batch, reply.Failure, batch.Next > first)
		}
		if len(result.Result) <= room {
			room -= len(result.Result)
		} else {
			result.Result = jsontext.Encode("[truncated: the batch's results are over --max-text-chars]")
		}
		browser.ReportProgress(c.Ctx, float64(batch.Next+1), float64(len(batch.Steps)), step.Tool)
	}
	return toolkit.Completed(object{"steps": batch.Results}), nil
}

func runStep(c *toolkit.Call, step toolkit.Step) toolkit.Reply {
	if c.Ctx.Err() != nil {
		return toolkit.Failed(browser.Errorf(browser.CodeCancelled, "the batch was cancelled before this step"))
	}
	return c.Run(step.Tool, step.Arguments)
}

// stopBatch keeps a batch whose next step has failed, and returns the error that tells how to resume it.
func stopBatch(c *toolkit.Call, batch *session.Batch, failure *browser.Error, someCompleted bool) error {
	outcome := failure.Outcome
	if someCompleted && outcome == browser.NotStarted {
		outcome = browser.Partial
	}
	size := len(jsontext.Encode(batch.Steps)) + len(jsontext.Encode(batch.Results))
	token := c.Session.Batches.Put(batch, size)
	if batch.Next > 0 || outcome != browser.NotStarted || c.Arguments["resume"] != nil {
		c.Aftermath = fmt.Sprintf(
			"It stopped at step %d (%s), whose outcome is %s. To go on, call batch with resume %s.",
			batch.Next+1, batch.Steps[batch.Next].Tool, failure.Outcome, token)
	}
	stopped := browser.Errorf(browser.CodeBatchStopped,
		"step %d (%s) failed: %w. To go on from there, call %s with the token as resume",
		batch.Next+1, batch.Steps[batch.Next].Tool, failure, browser.ToolName("batch"))
	stopped.Details = stoppedBatch{Steps: batch.Results, Token: token}
	return stopped.WithOutcome(outcome)
}

func openBatch(c *toolkit.Call, in batchArguments) (*session.Batch, error) {
	if earlier := repeatedCall(c); earlier != nil && earlier.Batch != nil {
		return earlier.Batch, nil
	}
	if in.Resume != "" {
		return resumeBatch(c, in)
	}
	isForbidden := func(step toolkit.Step) bool { return step.Tool == "batch" || step.Tool == "ask_user" }
	if len(in.Steps) == 0 || slices.ContainsFunc(in.Steps, isForbidden) {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"give steps, with no %s or %s among them, or a token as resume",
			browser.ToolName("batch"), browser.ToolName("ask_user"))
	}
	isAboutSessions := func(step toolkit.Step) bool {
		return step.Tool == openSessionTool || step.Tool == closeSessionTool
	}
	if slices.ContainsFunc(in.Steps, isAboutSessions) {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"a batch runs in one session. Call %s and %s by themselves",
			browser.ToolName(openSessionTool), browser.ToolName(closeSessionTool))
	}
	batch := &session.Batch{Steps: in.Steps}
	for _, step := range in.Steps {
		batch.Results = append(batch.Results, session.StepResult{Tool: step.Tool, Outcome: browser.NotStarted})
	}
	return batch, nil
}

func resumeBatch(c *toolkit.Call, in batchArguments) (*session.Batch, error) {
	if stopped, ok := c.Session.Batches.Get(in.Resume); ok && in.FailedStep == "" {
		if failed := stopped.Results[stopped.Next]; failed.Outcome != browser.NotStarted {
			return nil, browser.Errorf(browser.CodeDecisionNeeded,
				"step %d (%s) has the outcome %s, so it may have taken effect. "+
					"Look at the page, then resume with failedStep retry or skip",
				stopped.Next+1, failed.Tool, failed.Outcome)
		}
	}
	// Taking the token keeps two resumes from sending the same steps.
	stopped, ok := c.Session.Batches.Take(in.Resume)
	if !ok {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"the token is unknown or was resumed already. Use the token of the latest result, or send a new batch")
	}
	resumed := &session.Batch{Steps: stopped.Steps, Results: slices.Clone(stopped.Results), Next: stopped.Next}
	for i := range resumed.Results {
		resumed.Results[i].Result = nil
	}
	if in.FailedStep == "skip" {
		resumed.Results[resumed.Next].Skipped = true
		resumed.Next++
	}
	return resumed, nil
}
