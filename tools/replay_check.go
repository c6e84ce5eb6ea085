package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/replay"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// plannedStep is a step that has its values and has passed every check that needs no page.
type plannedStep struct {
	journal.RecordedStep
	tool         *toolkit.Tool
	expectations []replay.Expectation
	// byPosition holds its targets that pick an element by position.
	byPosition []string
}

// planSteps checks the whole recording, since a mistake in a late step must not leave the early ones done.
func (s *Server) planSteps(job *replayJob, vars replay.Variables) ([]plannedStep, error) {
	steps := make([]plannedStep, len(job.Steps))
	// Until a step may have saved a file, those to upload must be there already.
	mayHaveSaved := false
	for i, recorded := range job.Steps {
		step, err := s.planStep(recorded, vars)
		if err == nil && step.Tool == "upload_file" && !mayHaveSaved {
			err = s.checkUpload(step.Arguments)
		}
		if err != nil {
			return nil, s.stepFailed(job, i, fmt.Errorf("%w. No step was run", err))
		}
		mayDownload := (step.LedTo == nil && step.Tool == "click") || (step.LedTo != nil && step.LedTo.Downloads > 0)
		mayHaveSaved = mayHaveSaved || mayDownload || strings.HasPrefix(step.Tool, "save_") || step.Tool == "extract"
		steps[i] = step
	}
	return steps, nil
}

func (s *Server) planStep(recorded journal.RecordedStep, vars replay.Variables) (plannedStep, error) {
	filled, err := vars.Fill(recorded)
	if err != nil {
		return plannedStep{}, err
	}
	step := plannedStep{RecordedStep: filled, tool: s.known[filled.Tool]}
	step.Arguments, err = s.checkCall(&step, filled.Step)
	if err != nil {
		return step, err
	}
	step.expectations, err = replay.ParseExpect(filled.Expect)
	return step, err
}

// checkCall checks a step's call, or one of a batch within it, and returns its arguments as the tool gets them.
func (s *Server) checkCall(step *plannedStep, call toolkit.Step) (map[string]any, error) {
	t := s.known[call.Tool]
	if t == nil {
		return nil, fmt.Errorf("there is no tool %q", call.Tool)
	}
	if err := s.policy.Refusal(t); err != nil {
		return nil, err
	}
	if err := t.Schema.RefuseUnknown("", call.Arguments); err != nil {
		return nil, err
	}
	arguments, err := t.Schema.Coerce(call.Arguments)
	if err != nil {
		return nil, err
	}
	planned := &toolkit.Call{Name: call.Tool, Tool: t, Arguments: arguments, Session: s.session, Policy: s.policy}
	if len(s.policy.Confirm) > 0 && len(s.toConfirm(planned)) > 0 {
		return nil, errors.New("it needs the user's approval (--confirm), and a replay can't ask for it")
	}
	if arguments["submit"] == true && s.policy.Mode < toolkit.Act {
		return nil, fmt.Errorf("submit is not allowed in --mode %v", s.policy.Mode)
	}
	if call.Tool != "batch" {
		return arguments, s.checkArguments(step, "", arguments)
	}
	for _, inner := range remainingSteps(planned) {
		if _, err := s.checkCall(step, inner); err != nil {
			return nil, err
		}
	}
	return arguments, nil
}

// checkArguments checks each text in a JSON value by the key that it stands under.
func (s *Server) checkArguments(step *plannedStep, key string, value any) error {
	switch value := value.(type) {
	case map[string]any:
		if key == "condition" {
			return checkCondition(value)
		}
		for name, inner := range value {
			if err := s.checkArguments(step, name, inner); err != nil {
				return err
			}
		}
	case []any:
		for _, inner := range value {
			if err := s.checkArguments(step, key, inner); err != nil {
				return err
			}
		}
	case string:
		return s.checkText(step, key, value)
	}
	return nil
}

func (s *Server) checkText(step *plannedStep, key, text string) (err error) {
	switch {
	case slices.Contains(replay.SelectorKeys, key) && step.tool.Reword == nil:
		var byPosition bool
		byPosition, err = browser.CheckSelector(text)
		if byPosition && (key == "target" || key == "toTarget") {
			step.byPosition = append(step.byPosition, text)
		}
	case key == "url":
		_, err = s.session.Browser.CheckURL(text)
	case key == "frameId":
		err = browser.CheckPattern(text)
	case key == "key":
		err = browser.CheckKey(text)
	case key == "text" || key == "value":
		_, err = s.session.TextToType(text)
	}
	return err
}

// conditionNeeds names the argument that each kind of wait_for's condition needs.
var conditionNeeds = map[any]string{
	"element": "target", "text": "text", "url": "url", "load": "state", "time": "timeMs",
}

func checkCondition(condition map[string]any) error {
	if needed := conditionNeeds[condition["kind"]]; condition[needed] == nil {
		return fmt.Errorf("a condition of kind %s needs %s", condition["kind"], needed)
	}
	target, _ := condition["target"].(string)
	if _, err := browser.CheckSelector(target); err != nil {
		return err
	}
	pattern, _ := condition["url"].(string)
	return browser.CheckPattern(pattern)
}

func (s *Server) checkUpload(arguments map[string]any) error {
	in, err := schema.Decode[uploadArguments](arguments)
	if err != nil {
		return err
	}
	_, err = s.policy.Uploads.Resolve(in.Paths)
	return err
}

// acts reports whether the step gives the page input, as opposed to loading or reading it.
func (p plannedStep) acts() bool {
	runsSteps := p.Tool == "batch" || p.Arguments["steps"] != nil
	return p.tool.Mode >= toolkit.Draft || p.Tool == "handle_dialog" || runsSteps
}

// mayCommit reports whether the step may change something on the site, so that it is not safe to repeat.
func (p plannedStep) mayCommit(described effect.Step) bool {
	if !p.acts() {
		return false
	}
	return described.Submits || p.tool.Mode == toolkit.Act || p.LedTo == nil || p.LedTo.SendsData()
}
