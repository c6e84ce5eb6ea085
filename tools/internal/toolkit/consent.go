package toolkit

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// HandleWithConsent is Tool.Handle that, under --consent reject, first answers a banner which has come since the last
// call, and tells of each banner that the call has met.
func (c *Call) HandleWithConsent() Reply {
	leavesPage := c.Name == "reload" || c.Name == "navigate_back" || c.Name == "navigate_forward"
	if c.Tool.Page == HoldsPage && !leavesPage {
		c.rejectConsent()
	}
	reply := c.Tool.Handle(c)
	// A banner may have come over the target while the action waited for that.
	wasCovered := reply.Failure != nil && reply.Failure.Code == browser.CodeCovered
	if wasCovered && reply.Outcome() == browser.NotStarted && c.unlock != nil {
		if consent := c.rejectConsent(); consent != nil && consent.Status == browser.ConsentRejected {
			reply = c.Tool.Handle(c)
		}
	}
	c.tellConsent(&reply)
	return reply
}

// rejectConsent answers a banner on the call's page, if the session is set to and no person has the browser.
func (c *Call) rejectConsent() *browser.Consent {
	isOn := c.Session.Config.Browser.Consent == browser.ConsentReject
	if !isOn || c.Page == nil || c.Session.IsWithPerson() {
		return nil
	}
	if err := c.HoldPage(c.Page); err != nil {
		return nil
	}
	consent := c.Page.RejectConsent(c.Ctx)
	if consent != nil {
		c.consents = append(c.consents, consent)
	}
	return consent
}

// tellConsent puts the latest banner in the reply's fields. Any other, or one that the reply has no fields for, goes
// into the notice.
func (c *Call) tellConsent(reply *Reply) {
	unreported := c.consents
	c.consents = nil
	if last := len(unreported) - 1; last >= 0 && reply.Fields != nil {
		reply.Fields = append(reply.Fields, Object{"consent": unreported[last]})
		unreported = unreported[:last]
	}
	for _, consent := range unreported {
		c.Session.Notify("On " + c.Page.ID() + ", a consent banner: " + string(jsontext.Encode(consent)) + ".")
	}
}
