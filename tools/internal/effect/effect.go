// Package effect notes what a step led to, for a recording, and tells how a replay of the step differs.
package effect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// LedTo is what a recording keeps of a step's effect.
type LedTo struct {
	Navigated bool `json:"navigated"`
	// Status is the kind of the new page's status, such as 2xx.
	Status string `json:"status,omitempty"`
	// URL is the shape of the new address. It is empty if that is the one that the step asked for, or is not known.
	URL string `json:"url,omitempty"`
	// LaterURL is where the page went by itself before the next step.
	LaterURL string `json:"laterUrl,omitempty"`
	// SendsLater says that it sent data only then.
	SendsLater bool `json:"sendsLater,omitempty"`
	// LeftPage says that the address changed in more than its query.
	LeftPage bool `json:"leftPage,omitempty"`
	// Requests holds the kind of answer for each endpoint that was sent data or has failed, as in "POST /save": "2xx".
	Requests map[string]string `json:"requests,omitempty"`
	// Fields is gone, blank, emptied or kept: what became of the page's text fields.
	Fields string `json:"fields,omitempty"`
	// Alerts holds the new messages that may be errors.
	Alerts    []string `json:"alerts,omitempty"`
	Dialog    string   `json:"dialog,omitempty"`
	NewPages  int      `json:"newPages,omitempty"`
	Downloads int      `json:"downloads,omitempty"`
	// Complete says that extract came to the end of its list, and Found that verify_quote found its quote.
	Complete bool `json:"complete,omitempty"`
	Found    bool `json:"found,omitempty"`
}

// The kinds of answer besides those such as 4xx.
const (
	answerOK       = "2xx"
	answerRedirect = "redirect"
	answerPending  = "pending"
	answerNone     = "no answer"
)

// What became of the text fields.
const (
	fieldsGone    = "gone"
	fieldsEmptied = "emptied"
	// fieldsBlank says that they are still there, and were empty before as well.
	fieldsBlank = "blank"
	fieldsKept  = "kept"
)

// fieldStates runs from a form that was taken to one that is still as it was filled in.
var fieldStates = []string{fieldsGone, fieldsBlank, fieldsEmptied, fieldsKept}

const (
	maxEndpoints   = 20
	maxAlerts      = 10
	maxAlertLength = 200
)

// complaint finds the words of a refusal in a message that is not marked up as one.
var complaint = regexp.MustCompile(`(?i)\b(error|invalid|failed|incorrect|wrong|denied|rejected|refused|declined|` +
	`required|unable|cannot|can['’]t|could ?n[o'’]t|must|already|taken|try again|not (be )?(saved|valid|allowed))\b`)

// Seen is what has come of a step so far.
type Seen struct {
	Step Step
	// Result is nil for a step that is no action.
	Result *browser.Result
	// From and URL are the page's address before the step and now.
	From, URL string
	Navigated bool
	Status    int
	Requests  []browser.RequestInfo
	Fields    string
	// Complete, Found and Stopped are those of the step's answer.
	Complete, Found bool
	Stopped         string
}

// home is the address whose host a shape leaves out.
func (s Seen) home() string {
	if s.Step.Asked != "" {
		return s.Step.Asked
	}
	return s.From
}

func (s Seen) address(text string) address { return parseAddress(text, hostOf(s.home())) }

func (s Seen) leftPage() bool { return !samePage(s.From, s.URL) }

func (s Seen) isOwnSite(r browser.RequestInfo) bool {
	site := siteOf(r.URL)
	return site == siteOf(s.home()) || site == siteOf(s.URL)
}

// Shape returns the shape of an address, as this step's LedTo would hold it.
func (s Seen) Shape(rawURL string) string { return s.address(rawURL).shape() }

// Sent reports whether the page has sent data to a server.
func (s Seen) Sent() bool { return slices.ContainsFunc(s.Requests, sendsData) }

func sendsData(r browser.RequestInfo) bool {
	return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.FirstMethod)
}

func statusKind(status int) string {
	switch {
	case status == 0:
		return ""
	case status < 400:
		return answerOK
	}
	return fmt.Sprint(status/100, "xx")
}

func answerKind(r browser.RequestInfo) string {
	switch {
	case r.Status >= 400:
		return statusKind(r.Status)
	case r.Failed():
		return answerNone
	case r.Method != r.FirstMethod:
		return answerRedirect
	case r.Pending:
		return answerPending
	}
	return answerOK
}

func isFailure(kind string) bool {
	return !slices.Contains([]string{"", answerOK, answerRedirect, answerPending}, kind)
}

// Endpoint names a request in a list of those to ignore, whatever page it came from.
func Endpoint(r browser.RequestInfo) string {
	return r.FirstMethod + " " + parseAddress(r.URL, "").pathShape()
}

// alerts returns the messages that may say that the page has refused what the step submitted.
func (s Seen) alerts() []string {
	if !s.Step.Submits || s.Result == nil || s.Result.Changes == nil || (s.leftPage() && !s.Sent()) {
		return nil
	}
	alerts := slices.Clone(s.Result.Changes.Validation)
	for _, line := range s.Result.Changes.Text {
		if !s.leftPage() && len(line) < maxAlertLength && complaint.MatchString(line) {
			alerts = append(alerts, line)
		}
	}
	return alerts[:min(len(alerts), maxAlerts)]
}

// LedTo returns what a recording keeps, or nil if the step has nothing to compare.
func (s Seen) LedTo() *LedTo {
	led := &LedTo{Requests: s.endpoints(), Complete: s.Complete, Found: s.Found}
	if s.Result == nil {
		if len(led.Requests) == 0 && !led.Complete && !led.Found {
			return nil
		}
		return led
	}
	led.Navigated = s.Navigated || s.Result.NavigationPending
	led.Status = statusKind(s.Status)
	led.LeftPage = s.Step.Submits && s.leftPage()
	isAsAsked := s.Step.Asked != "" && s.Shape(s.Step.Asked) == s.Shape(s.URL)
	if s.Navigated && !isAsAsked && !s.Result.NavigationPending {
		led.URL = s.Shape(s.URL)
	}
	if !led.LeftPage && !s.Result.NavigationPending {
		led.Fields = s.Fields
	}
	led.Alerts = s.alerts()
	led.Dialog = s.dialog()
	led.NewPages = len(s.Result.NewPages)
	led.Downloads = s.downloads()
	return led
}

// endpoints returns the worst answer of each endpoint that was sent data or has failed.
func (s Seen) endpoints() map[string]string {
	kinds := map[string]string{}
	for _, r := range s.Requests {
		endpoint := r.FirstMethod + " " + s.address(r.URL).pathShape()
		matters := r.Failed() || (sendsData(r) && (s.Step.Submits || s.isOwnSite(r)))
		if matters && !isFailure(kinds[endpoint]) && len(kinds) < maxEndpoints {
			kinds[endpoint] = answerKind(r)
		}
	}
	return kinds
}

func (s Seen) dialog() string {
	if s.Result.Dialog == nil || s.Result.Dialog.State != "open" {
		return ""
	}
	return s.Result.Dialog.Type
}

func (s Seen) downloads() int {
	if s.Result.Changes == nil {
		return 0
	}
	count := 0
	for _, download := range s.Result.Changes.Downloads {
		if download.State != "failed" && download.State != "too_large" {
			count++
		}
	}
	return count
}

// SendsData reports whether the recorded step sent data to a server.
func (l *LedTo) SendsData() bool {
	for endpoint := range l.Requests {
		if !strings.HasPrefix(endpoint, "GET ") {
			return true
		}
	}
	return false
}

// AnswerStatus is the status of the page that the step loaded, or else of the last data that it sent, or 0.
func (s Seen) AnswerStatus() int {
	status := 0
	for _, r := range s.Requests {
		if sendsData(r) && s.isOwnSite(r) {
			status = r.Status
		}
	}
	return cmp.Or(s.Status, status)
}
