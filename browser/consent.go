package browser

import "github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/consent"

// ConsentReject is the value of Config.Consent that has banners refused.
const ConsentReject = "reject"

// consentState is what has been done about a document's banners. The holder of the page's turn owns it.
type consentState struct {
	plan consent.Plan
	// setAside holds the nodes of panels that were left, or that somebody opened on purpose.
	setAside []int
	// awaited holds the child frames that have had their time to load.
	awaited []*frame
}
