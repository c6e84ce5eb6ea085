package browser

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// FormField is one field to fill. Its value is text, an option, true or false, or a JSON array of options.
type FormField struct {
	Target Target
	Value  Text
}

// FieldResult is what became of one field.
type FieldResult struct {
	Target  string  `json:"target"`
	OK      bool    `json:"ok"`
	Outcome Outcome `json:"outcome"`
	// Unverified says that the field could not be read back.
	Unverified bool `json:"unverified,omitempty"`
	Value      any  `json:"value,omitempty"`
	// Matches and Taken are as in a Result.
	Matches int    `json:"matches,omitempty"`
	Taken   string `json:"taken,omitempty"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`

	// failure is what Message came from, or nil.
	failure *Error
	// isValueRead says that Value was read from the field. Otherwise it is the one that the field was given.
	isValueRead bool
}

// markFilled records that the field got its input, and is yet to be read back.
func (r *FieldResult) markFilled() {
	r.OK = true
	r.Unverified = true
	r.Outcome = Completed
	r.Code = ""
}

// noteMatches records which element was taken, if the field's selector is among those that had several matches.
func (r *FieldResult) noteMatches(ambiguous []ambiguity) {
	for _, found := range ambiguous {
		if found.selector == r.Target {
			r.Matches = found.matches
			r.Taken = found.taken
		}
	}
}

func (r *FieldResult) markFailed(err error, outcome Outcome) {
	failure := fault.From(err, outcome)
	r.OK = false
	r.Unverified = false
	r.Outcome = failure.Outcome
	r.Code = failure.Code
	r.Message = failure.Message
	r.failure = failure
	if !r.isValueRead {
		r.Value = nil
	}
}

// FillForm fills fields in order and verifies them all at the end, since one may reset another. A field that
// fails does not stop the rest, unless the page can't go on.
func (p *Page) FillForm(ctx context.Context, fields []FormField) (Result, []FieldResult, error) {
	results := make([]FieldResult, len(fields))
	for i, f := range fields {
		results[i] = FieldResult{Target: f.Target.Selector, Outcome: NotStarted, Code: fault.Skipped}
	}
	result, err := p.act(ctx, func(a *action) error { return a.fillAll(ctx, fields, results) })
	if err == nil {
		err = formFailure(results, result)
	}
	if err != nil {
		failure := fault.From(err, NotStarted)
		details := actionDetailsOf(failure)
		details.Fields = results
		failure.Details = details
		return Result{}, nil, failure
	}
	return result, results, nil
}

// fillAll fills the fields and records in results what became of each. It fails only if the page can't go on.
func (a *action) fillAll(ctx context.Context, fields []FormField, results []FieldResult) error {
	checks := make([]check, len(fields))
	started := false
	for i, f := range fields {
		r := &results[i]
		// While a field is filled, the action's outcome is that field's alone.
		a.outcome = NotStarted
		verify, err := a.fill(ctx, f, r)
		a.page.b.update(func() { r.noteMatches(a.ambiguous) })
		stopped := err != nil && a.cannotGoOn(ctx, err)
		if err == nil || (stopped && a.outcome == Completed) {
			r.markFilled()
			checks[i] = verify
		} else {
			r.markFailed(err, fault.AtMostPartial(a.outcome))
		}
		if err == nil || a.outcome != NotStarted {
			started = true
		}
		if started {
			a.sending(r.OK && i == len(fields)-1)
		}
		if stopped {
			return err
		}
	}
	a.verify = func(ctx context.Context) error { return verifyFields(ctx, checks, results) }
	return nil
}

// cannotGoOn says whether, after a field has failed with err, the page is in no state to take the next one.
func (a *action) cannotGoOn(ctx context.Context, err error) bool {
	if ctx.Err() != nil || fault.HasCode(err, fault.PageUnresponsive) {
		return true
	}
	return locked(a.page.b, func() bool { return a.startDoc.obstacleLocked() != nil || a.navigatingLocked() })
}

// verifyFields runs the checks at once, and records in results what each has found.
func verifyFields(ctx context.Context, checks []check, results []FieldResult) error {
	var group errgroup.Group
	for i, verify := range checks {
		if verify == nil {
			continue
		}
		group.Go(func() error {
			return fault.Catch(func() error { return results[i].readBack(ctx, verify) })
		})
	}
	return group.Wait()
}

// readBack records what a check finds. It returns an error only if that concerns the whole page.
func (r *FieldResult) readBack(ctx context.Context, verify check) error {
	err := verify(ctx)
	switch {
	case err == nil:
		r.Unverified = false
	case fault.HasCode(err, fault.ValueMismatch):
		r.markFailed(err, Partial)
	case fault.HasCode(err, fault.StaleRef):
		r.Value = nil
	case errors.Is(err, errUnreadable):
		// The field stays unverified.
	default:
		return err
	}
	return nil
}

// formFailure returns the error for a form in which some fields have failed, or nil.
func formFailure(results []FieldResult, page Result) error {
	var failed []string
	outcome := NotStarted
	for _, r := range results {
		if !r.OK {
			failed = append(failed, r.Target)
		}
		if r.Outcome != NotStarted {
			outcome = Partial
		}
	}
	if len(failed) == 0 {
		return nil
	}
	advice := "send only those again"
	if page.Navigated {
		advice = "the page has navigated since, so look at it first"
	}
	failure := fault.Errorf(fault.FieldsFailed, "%d of %d fields failed (%.300s). `fields` says why; %s",
		len(failed), len(results), strings.Join(failed, ", "), advice)
	return withAftermath(failure.WithOutcome(outcome), page)
}

// fill gives one field its value, in the way that its kind needs, and notes the value in r.
func (a *action) fill(ctx context.Context, wanted FormField, r *FieldResult) (check, error) {
	secret := wanted.Value.Reveal != nil
	// A value that may yet be refused must find the focus where it was.
	mayBeRefused := secret || strings.ContainsAny(wanted.Value.Value, "\r\n")
	f, err := a.targetField(ctx, wanted.Target, a.page.in.config.skipsPointer() && !mayBeRefused)
	if err != nil {
		return nil, err
	}
	value, err := wanted.Value.revealIn(ctx, f.doc)
	if err != nil {
		return nil, err
	}
	switch {
	case f.isCheckable():
		checked, known := checkedWords[strings.ToLower(value)]
		if !known {
			return nil, fault.Invalidf("%s takes true or false, not %s", f.Mention, quote(Clip(wanted.Value.Value, 60)))
		}
		r.Value = checked
		return a.setChecked(ctx, f, checked)
	case f.hasOptions():
		return a.fillOptions(ctx, f, value, r)
	}
	return a.fillText(ctx, &textEntry{field: f, text: value, secret: secret, bulk: a.page.in.config.Fast}, r)
}

// checkedWords are the values that a checkbox or radio button takes.
var checkedWords = map[string]bool{
	"true": true, "on": true, "yes": true, "1": true, "checked": true,
	"false": false, "off": false, "no": false, "0": false, "unchecked": false,
}

// fillOptions takes value as a JSON array of options, or else as one option.
func (a *action) fillOptions(ctx context.Context, f field, value string, r *FieldResult) (check, error) {
	var options []string
	err := json.Unmarshal([]byte(value), &options)
	if err != nil || len(options) == 0 {
		options = []string{value}
	}
	values, verify, err := a.choose(ctx, f, options, "either")
	switch {
	case len(values) == 1:
		r.Value = values[0]
	case err == nil:
		r.Value = values
	}
	return verify, err
}

func (a *action) fillText(ctx context.Context, entry *textEntry, r *FieldResult) (check, error) {
	entry.inForm = true
	if entry.Kind == "text" || entry.Kind == "terminal" {
		// Filling a form never submits it.
		entry.text = strings.TrimRight(entry.text, "\r\n")
	}
	verify := func(ctx context.Context) error {
		held, err := entry.readBack(ctx)
		if held != nil {
			r.Value = *held
			r.isValueRead = true
		}
		return err
	}
	return verify, a.enter(ctx, entry)
}
