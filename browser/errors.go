package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// Outcome says how much of a call reached the page.
type Outcome string

// The outcomes. Only NotStarted is safe to retry without a look at the page.
const (
	Completed  Outcome = "completed"
	NotStarted Outcome = "not_started"
	Partial    Outcome = "partial"
	Unknown    Outcome = "unknown"
)

// atMostPartial is the outcome of input that got this far and then failed.
func (o Outcome) atMostPartial() Outcome {
	if o == Completed {
		return Partial
	}
	return o
}

// Error is a failure with a stable code and a message that says what to do next.
type Error struct {
	Code    string  `json:"code"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
	// Details is an object with more fields for the result, or nil.
	Details any `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an error whose outcome is left to the action that it ends.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) with(outcome Outcome) *Error {
	changed := *e
	changed.Outcome = outcome
	return &changed
}

// AsError gives any error a code, and the outcome given unless it has one.
func AsError(err error, outcome Outcome) *Error {
	failure, ok := errors.AsType[*Error](err)
	switch {
	case ok:
	case errors.Is(err, context.Canceled):
		failure = Errorf("cancelled", "the call was cancelled")
	case errors.Is(err, context.DeadlineExceeded):
		failure = Errorf("timeout", "the call ran out of time. Take a snapshot to see the page")
	case errors.Is(err, wire.ErrClosed):
		failure = errBrowserGone
	default:
		failure = Errorf("failed", "%v", err)
	}
	if failure.Outcome != "" {
		outcome = failure.Outcome
	}
	return failure.with(outcome)
}

func hasCode(err error, codes ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, failure.Code)
}

func invalid(format string, args ...any) *Error { return Errorf("invalid_argument", format, args...) }

var (
	errBrowserGone  = Errorf("browser_crashed", "the browser has exited, and its pages and refs with it. Call navigate to start a new one")
	errPageClosed   = Errorf("page_closed", "the page has closed. list_pages shows the open ones")
	errPageCrashed  = Errorf("page_crashed", "the page has crashed; its content and refs are lost. Call navigate or reload to load it again")
	errDocumentGone = Errorf("page_changed", "the page navigated during the call. Take a snapshot and try again")
	errUnresponsive = Errorf("page_unresponsive", "the page does not answer; a script may be in an endless loop. navigate, reload or close_page ends it")
	errStillLoading = Errorf("navigation_pending", "the page is waiting for a navigation's answer. Use wait_for, or navigate elsewhere")
)
