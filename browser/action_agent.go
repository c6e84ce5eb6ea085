package browser

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

const (
	// maxFinalText is the most characters of the agent's last words that a result carries.
	maxFinalText = 20_000
	// maxPlan is the most characters of a plan that a result carries. Part of one would replay as half a task.
	maxPlan = 20_000
)

// Task is a job for the native agent.
type Task struct {
	Goal string
	// Address, if set, is loaded first.
	Address  string
	MaxSteps int
	Timeout  time.Duration
	// Model, if set, replaces the server's.
	Model string
	// Plan, if set, is that of an earlier TaskResult. The agent replays it, and asks the model where the page differs.
	Plan string
}

// TaskResult is how a native-agent task ended.
type TaskResult struct {
	Success      bool     `json:"success"`
	FinalText    string   `json:"finalText"`
	Steps        int      `json:"steps"`
	BlockedHosts []string `json:"blockedHosts,omitempty"`
	// Plan holds the steps of a task that succeeded, as JSON text.
	Plan string `json:"plan,omitempty"`
	Note string `json:"note,omitempty"`
}

// RunTask is Delegate with the server's model and no plan.
func (p *Page) RunTask(
	ctx context.Context, goal, address string, maxSteps int, timeout time.Duration,
) (TaskResult, error) {
	return p.Delegate(ctx, Task{Goal: goal, Address: address, MaxSteps: maxSteps, Timeout: timeout})
}

// Delegate hands a task to the native agent. The host guard stays in force.
func (p *Page) Delegate(ctx context.Context, task Task) (TaskResult, error) {
	if err := checkPlan(task.Plan); err != nil {
		return TaskResult{}, err
	}
	if err := p.in.checkAgent(); err != nil {
		return TaskResult{}, err
	}
	if task.Address != "" {
		if _, err := p.Navigate(ctx, task.Address); err != nil {
			return TaskResult{}, err
		}
	}
	a := p.newAction()
	defer a.end()
	result, err := p.callAgent(ctx, task)
	if err != nil {
		return TaskResult{}, err
	}
	p.b.update(func() {
		p.refs.retire()
		result.BlockedHosts = a.blocked
	})
	return result, nil
}

// checkPlan refuses a plan that the agent would ignore without a word, or replay wrongly.
func checkPlan(plan string) error {
	if plan == "" {
		return nil
	}
	type step struct{ Action string }
	var steps []step
	err := json.Unmarshal([]byte(plan), &steps)
	if err != nil || len(steps) == 0 || slices.Contains(steps, step{}) {
		return fault.Invalidf("plan is no JSON list of steps, each with an action. " +
			"Send the plan of an earlier result as it is, or leave it out")
	}
	if strings.Contains(plan, "{{secret:") || strings.Contains(plan, "{{totp:") ||
		strings.Contains(plan, "{{hidden}}") {
		return fault.Invalidf("plan has a masked secret, whose mask the agent would type. Leave the plan out")
	}
	return nil
}

// checkAgent says why the native agent can't run, or returns nil.
func (in *instance) checkAgent() error {
	agent := in.config.Agent
	switch {
	case in.identity.Engine != persona.ChromiumFish:
		return fault.Errorf(fault.Unsupported, "the native agent is part of ChromiumFish, "+
			"and this browser is stock Chromium. Use the page tools, or --engine chromiumfish")
	case agent == nil || agent.URL == "" || agent.Key == "" || agent.Model == "":
		return fault.Errorf(fault.Unsupported,
			"the native agent needs OPENAI_API_BASE, OPENAI_API_KEY and OPENAI_API_MODEL in the server's environment")
	}
	return nil
}

// callAgent waits for the task to end. It closes the page if the task is cancelled or runs out of time.
func (p *Page) callAgent(ctx context.Context, task Task) (TaskResult, error) {
	whileOpen, stop := p.b.until(ctx, p.endedLocked)
	defer stop()
	expired := fault.Errorf(fault.Timeout, "the task did not end within %v", task.Timeout)
	limited, cancel := context.WithTimeoutCause(whileOpen, task.Timeout, expired)
	defer cancel()

	var reply struct {
		Success              bool
		FinalText, StepsJSON string
	}
	params := wire.Params{"targetId": p.main.cdpID, "goal": task.Goal, "maxSteps": task.MaxSteps}
	if task.Model != "" {
		params["model"] = task.Model
	}
	if task.Plan != "" {
		params["planJson"] = task.Plan
	}
	err := p.session.Call(limited, wire.Command{Method: "Browser.agentRunTask", Params: params}, &reply)
	if err != nil && (errors.Is(err, expired) || ctx.Err() != nil) {
		// The fork has no way to cancel a task but to close its tab.
		_ = p.Close(ctx)
		failure := fault.From(err, Unknown)
		failure = failure.Extend(", so its page was closed to stop the agent. Check what it did before you retry")
		return TaskResult{}, failure
	}
	if err != nil {
		return TaskResult{}, fault.From(err, Unknown)
	}
	// A list that can't be read counts as no steps.
	var steps []json.RawMessage
	_ = json.Unmarshal([]byte(reply.StepsJSON), &steps)
	result := TaskResult{Success: reply.Success, FinalText: Clip(reply.FinalText, maxFinalText), Steps: len(steps)}
	switch {
	case !reply.Success || len(steps) == 0:
	case Length(reply.StepsJSON) > maxPlan:
		result.Note = "The plan is too long to return. Split the task to get plans that can be replayed."
	default:
		result.Plan = reply.StepsJSON
	}
	return result, nil
}
