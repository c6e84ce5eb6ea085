package browser

import (
	"context"
	"reflect"
	"slices"
	"strings"
)

// The bounds of what a result lists.
const (
	// changesBudget is about how many bytes of text and controls a result gets.
	changesBudget = 900
	// removedBudget is how many more it gets for the text that went.
	removedBudget      = 250
	maxListedRequests  = 3
	maxListedDownloads = 5
	maxListedHosts     = 10
	// maxControlState is the longest state of a control that is listed with its options.
	maxControlState = 150
)

// Changes is what an action caused, beyond where it left the page.
type Changes struct {
	Validation        []string        `json:"validation,omitempty"`
	Text              []string        `json:"text,omitempty"`
	Controls          []string        `json:"controls,omitempty"`
	States            []string        `json:"states,omitempty"`
	Order             []string        `json:"order,omitempty"`
	Removed           []string        `json:"removed,omitempty"`
	FailedRequests    []FailedRequest `json:"failedRequests,omitempty"`
	PendingRequests   []string        `json:"pendingRequests,omitempty"`
	Downloads         []Download      `json:"downloads,omitempty"`
	BlockedHosts      []string        `json:"blockedHosts,omitempty"`
	SubmissionStopped bool            `json:"submissionStopped,omitempty"`
	// Truncated says that more changed than is listed.
	Truncated bool `json:"truncated,omitempty"`

	navigationBlocked bool
}

// FailedRequest is a request that got an error status or no answer.
type FailedRequest struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Status  int    `json:"status,omitempty"`
	Error   string `json:"error,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	// Routed says that the failure is a route's, and not the site's.
	Routed bool `json:"routed,omitempty"`
}

// NavigationBlocked says that the first of BlockedHosts is where a page was going, not just a resource's host.
func (c *Changes) NavigationBlocked() bool {
	return c.navigationBlocked
}

// troubledAddresses returns where requests have failed or hang.
func (c *Changes) troubledAddresses() []string {
	var addresses []string
	for _, r := range c.FailedRequests {
		addresses = append(addresses, r.URL)
	}
	for _, pending := range c.PendingRequests {
		_, address, _ := strings.Cut(pending, " ")
		addresses = append(addresses, address)
	}
	return addresses
}

// changeList gathers Changes within a budget.
type changeList struct {
	Changes
	// room is how many bytes of the budget are left.
	room int
	// removed holds the lines that went, which are paid for last.
	removed []string
	// failed holds copies of the requests behind FailedRequests.
	failed []request
}

// gatherChanges returns what the action caused, or nil. It also gives result its title and survey, and keeps what
// each document told.
func (a *action) gatherChanges(ctx context.Context, result *Result) *Changes {
	list := locked(a.page.b, a.networkChangesLocked)
	// A page that is leaving or blocked can tell no more, and the result is true without it.
	_ = a.whileStaying(ctx, func(ctx context.Context) error {
		list.addExcerpts(ctx, a.page)
		for _, w := range a.watched {
			d, seen, err := a.endWatch(ctx, w, result)
			if err == nil {
				list.addAppeared(d, seen)
				a.seen = append(a.seen, seen)
			}
		}
		if a.hasTitle {
			return nil
		}
		return a.runLastCalls(ctx, a.page.mainDocument(), result)
	})
	list.room += removedBudget
	list.Removed = list.affordable(list.removed, 0)
	if reflect.ValueOf(list.Changes).IsZero() {
		return nil
	}
	return &list.Changes
}

// networkChangesLocked starts a list with what events have told.
func (a *action) networkChangesLocked() *changeList {
	list := &changeList{room: changesBudget}
	list.BlockedHosts = a.blocked
	list.navigationBlocked = len(a.blocked) > 0
	list.SubmissionStopped = a.stoppedSubmission
	if len(a.downloads) > 0 {
		list.Downloads = copyDownloads(shorten(list, a.downloads, maxListedDownloads))
	}
	for _, r := range a.requests {
		if r.Status >= 400 || (r.Failure != "" && r.Failure != aborted) {
			list.addFailureLocked(a.page, r)
		}
	}
	for _, r := range a.openRequestsLocked() {
		if r.Kind != "Document" {
			list.PendingRequests = append(list.PendingRequests, r.Method+" "+Clip(r.URL, maxPendingAddress))
		}
	}
	list.PendingRequests = shorten(list, list.PendingRequests, maxListedRequests)
	list.BlockedHosts = shorten(list, list.BlockedHosts, maxListedHosts)
	return list
}

// shorten returns the first items, and marks the list as truncated if there are more.
func shorten[T any](list *changeList, items []T, limit int) []T {
	if len(items) > limit {
		list.Truncated = true
	}
	return firstFew(items, limit)
}

func (list *changeList) addFailureLocked(p *Page, r *request) {
	config := p.in.config
	switch {
	case config.StrictHosts && !config.allowsEgress(hostPort(r.URL)):
		list.BlockedHosts = addHost(list.BlockedHosts, hostOf(r.URL))
	case r == p.main.doc.request && r.Status != 0:
		// The result's own status says so.
	case len(list.failed) >= maxListedRequests:
		list.Truncated = true
	default:
		listed := FailedRequest{Method: r.Method, URL: Clip(r.URL, 150), Status: r.Status, Routed: r.Routed}
		if r.Status < 400 {
			listed.Error = p.in.explain(r.URL, r.Failure).Message
		}
		list.FailedRequests = append(list.FailedRequests, listed)
		list.failed = append(list.failed, *r)
	}
}

// addExcerpts gives each failed request the start of its answer, on one line, and charges it to the budget.
func (list *changeList) addExcerpts(ctx context.Context, p *Page) {
	const otherFields = 50
	for i := range list.failed {
		r, listed := &list.failed[i], &list.FailedRequests[i]
		if r.Status != 0 && r.Kind != "Document" {
			// A body that the browser no longer holds leaves the excerpt empty.
			body, _ := p.responseBody(ctx, r)
			words := strings.Fields(Clip(body, 1000))
			listed.Excerpt = Clip(strings.Join(words, " "), 160)
		}
		list.room -= len(listed.URL) + len(listed.Excerpt) + otherFields
	}
}

// addAppeared spends the budget on validation, states and a new order first, and then evenly on text and controls.
func (list *changeList) addAppeared(d *document, seen appeared) {
	const usualControl = 60
	for _, message := range seen.Validation {
		paid := list.spend(message, 0)
		if paid {
			list.Validation = append(list.Validation, message)
		}
	}
	list.States = append(list.States, list.affordable(seen.States, list.room/3)...)
	list.Order = append(list.Order, list.affordable(seen.Order, list.room/3)...)
	forControls := min(list.room/2, usualControl*len(seen.Controls))
	list.Text = append(list.Text, list.affordable(slices.Concat(seen.Vanished, seen.Text), forControls)...)
	list.removed = append(list.removed, seen.Removed...)
	list.addControls(d, seen.Controls)
	if seen.More > 0 || seen.IsCut {
		list.Truncated = true
	}
	if seen.Stopped {
		list.SubmissionStopped = true
	}
}

// addControls gives a ref only to a control that is listed.
func (list *changeList) addControls(d *document, controls []control) {
	for _, c := range controls {
		if len(c.State) > maxControlState {
			c.State, _, _ = strings.Cut(c.State, " options=")
		}
		description := locked(d.page.b, func() string { return d.describeLocked(c) })
		paid := list.spend("[e12345] "+description, 0)
		if !paid {
			return
		}
		list.Controls = append(list.Controls, d.line(c))
	}
}

// affordable pays for as many lines from the start as leave the reserve untouched, and returns them.
func (list *changeList) affordable(lines []string, reserve int) []string {
	var bought []string
	for _, line := range lines {
		paid := list.spend(line, reserve)
		if !paid {
			break
		}
		bought = append(bought, line)
	}
	return bought
}

// spend pays for a line if that leaves the reserve untouched. Otherwise it marks the list as truncated.
func (list *changeList) spend(line string, reserve int) bool {
	cost := len(line) + len(`"",`)
	if cost > list.room-reserve {
		list.Truncated = true
		return false
	}
	list.room -= cost
	return true
}
