package visit

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// rejectConsent answers the banner of a page just reached, and amends the result if that loads the page anew. It
// returns the record's consent field, or nil.
func (v *Visitor) rejectConsent(ctx context.Context, page *browser.Page, result *browser.Result) json.RawMessage {
	isOn := v.options.RejectConsent || v.session.Config.Browser.Consent == browser.ConsentReject
	if !isOn || !result.Navigated || result.Status >= http.StatusBadRequest || v.session.IsWithPerson() {
		return nil
	}
	told := page.AwaitAndRejectConsent(ctx)
	if told == nil {
		return nil
	}
	told.Amend(result)
	return v.session.Mask.JSON(jsontext.Encode(told))
}
