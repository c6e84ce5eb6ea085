// Package extract reads the rows of a list, through its pages or as it scrolls, and says truly whether it got them
// all. It reaches the browser only through the Page interface.
package extract

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/traffic"
)

// Page is the frame that holds the list.
type Page interface {
	// AwaitMatch gives a selector that long to match, and fails if it does not.
	AwaitMatch(ctx context.Context, selector string, limit time.Duration) error
	// Shows says whether a selector's first match is visible.
	Shows(ctx context.Context, selector string) (bool, error)
	// ReadRows returns up to limit of the rows that are in the document.
	ReadRows(ctx context.Context, rows []selector.Step, fields []Field, limit int) (View, error)
	// Scroll moves the list on by about a screen, or to its top, and lets the page answer. It does not jump
	// past the blank rows, whose positions are given.
	Scroll(ctx context.Context, rows []selector.Step, toTop bool, blanks []int) (moved bool, _ Trouble, _ error)
	// FindControl returns the first match that can be used, or nil.
	FindControl(ctx context.Context, steps []selector.Step) (Control, error)
	// Requests returns the page's latest requests.
	Requests() []traffic.RequestInfo
	// EndpointsOfLoad knows the endpoints that failed as the current document loaded.
	EndpointsOfLoad() traffic.Endpoints
	// ReportProgress tells the caller how far the reading has come.
	ReportProgress(ctx context.Context, rows, pages int)
}

// Control is the link or button that leads to a list's next page.
type Control interface {
	// Follow uses the control and lets the page settle. It fails if the next page was refused or did not come.
	Follow(ctx context.Context) (Trouble, error)
}

// View is the rows that a document holds at one moment.
type View struct {
	// Document differs for each document that the frame loads.
	Document string
	Rows     []Row
}

// Trouble is what went wrong on the network during a scroll or the turn of a page.
type Trouble struct {
	// Addresses are those of the requests that failed or still hang.
	Addresses []string
	// Statuses are those of the requests that failed, with 0 for one that got no answer.
	Statuses []int
}
