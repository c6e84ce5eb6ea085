package browser

// The statuses of a Consent.
const (
	ConsentRejected = "rejected"
	ConsentLeft     = "left"
)

// Consent tells what became of a consent banner.
type Consent struct {
	// Status is rejected only if the banner has gone after a refusal. Otherwise it is left, and Reason says why.
	Status string `json:"status"`
	// Pressed holds the labels of what was pressed, in order.
	Pressed []string `json:"pressed,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	// Reloaded says that the page was loaded anew, which retires its refs and empties its fields.
	Reloaded bool `json:"reloaded,omitempty"`

	// arrival is the result of the latest press that navigated, or nil.
	arrival *Result
}

// Amend makes the result of the action before the answer tell where the page is after it.
func (c *Consent) Amend(result *Result) {
	if c == nil || c.arrival == nil {
		return
	}
	result.URL = c.arrival.URL
	result.Title = c.arrival.Title
	result.Survey = c.arrival.Survey
	result.Navigated = true
	result.NavigationPending = c.arrival.NavigationPending
	result.Changed = nil
	if c.arrival.Status != 0 {
		result.Status = c.arrival.Status
	}
	if result.Changes != nil {
		result.Changes.Controls = nil
	}
}
