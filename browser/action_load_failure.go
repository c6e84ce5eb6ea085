package browser

import (
	"errors"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
)

// loadFailureLocked says why a load left the page without the document that was asked for, or returns nil.
func (a *action) loadFailureLocked() *Error {
	p := a.page
	doc := p.main.doc
	stayed := doc == a.startDoc
	switch {
	case stayed && len(a.blocked) > 0:
		blocked := p.in.config.blockedError(a.blocked[0])
		return fault.Errorf(blocked.Code, "the site redirected elsewhere, and %w", blocked).WithOutcome(Partial)
	case stayed && a.stoppedSubmission:
		return fault.Errorf(fault.ModeRefused,
			"that would submit a form again, which --mode does not allow. Use %s",
			fault.Tool("navigate")).WithOutcome(NotStarted)
	case stayed && a.answered != nil && a.answered.Type == "beforeunload" && a.answered.State == "dismissed":
		failure := fault.Errorf(fault.NavigationFailed,
			"the page asked whether to leave, and stayed because of --dialogs dismiss. "+
				"Save its work first, or use %s", fault.Tool("open_page")).WithOutcome(NotStarted)
		failure.Details = dialogDetails{Dialog: a.answered}
		return failure
	case stayed && a.external != "":
		return fault.Errorf(fault.NavigationFailed,
			"the site redirected to %s, which is for another program. Look for a link to its web version",
			quote(a.external)).WithOutcome(Partial)
	case stayed || !doc.failed:
		return nil
	case doc.request == nil:
		return fault.Errorf(fault.NavigationFailed,
			"the browser could not load %s. Check the address", p.main.url).WithOutcome(Unknown)
	case doc.request.Status < 400:
		return p.in.explain(doc.request.URL, doc.request.Failure)
	}
	return nil
}

// explain turns a network error into advice. The forwarder is asked first, since it knows more than the browser.
func (in *instance) explain(address, failure string) *Error {
	if in.forwarder != nil {
		err := in.forwarder.Failure(hostPort(address))
		if errors.Is(err, proxy.ErrAuth) || errors.Is(err, proxy.ErrUnreachable) {
			return fault.Errorf(fault.ProxyFailed, "%w", err).WithOutcome(NotStarted)
		}
		if err != nil {
			return fault.Errorf(fault.NavigationFailed, "%w", err).WithOutcome(NotStarted)
		}
	}
	advice, outcome := adviceFor(failure)
	failed := fault.Errorf(fault.NavigationFailed, "%s did not load (%s). %s", hostOf(address), failure, advice)
	return failed.WithOutcome(outcome)
}

// adviceFor returns the next step after one of Chromium's network errors, and whether the site may have been reached.
func adviceFor(failure string) (*fault.Text, Outcome) {
	switch {
	case strings.Contains(failure, "NAME_NOT_RESOLVED"):
		return fault.Textf("The name does not resolve; check its spelling"), NotStarted
	case strings.Contains(failure, "CONNECTION_REFUSED"), strings.Contains(failure, "UNREACHABLE"):
		return fault.Textf("Nothing answers there; check the host and port"), NotStarted
	case strings.Contains(failure, "CERT_AUTHORITY_INVALID"):
		return fault.Textf("The site's TLS is not trusted; check the address. If it has a private authority, " +
			"the user can trust that with --ca-cert"), NotStarted
	case strings.Contains(failure, "CERT_"), strings.Contains(failure, "SSL_"):
		return fault.Textf("The site's TLS is not trusted; check the address and scheme"), NotStarted
	case strings.Contains(failure, "CACHE_MISS"):
		return fault.Textf("This page was the answer to a form; %s would send the form again",
			fault.Tool("reload")), NotStarted
	}
	return fault.Textf("Try again, or check the address"), Unknown
}
