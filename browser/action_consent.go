package browser

import (
	"cmp"
	"context"
	"log/slog"
	"net/url"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/consent"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// consentLimit is the time after which an answer begins no further press.
	consentLimit      = 20 * time.Second
	maxConsentPresses = 60
	// consentWait is how long a banner gets to go, its settings to come, or a late one to show in a background tab.
	consentWait = 2500 * time.Millisecond
	// maxQuietHosts bounds the hosts that are remembered for showing no banner.
	maxQuietHosts = 1000
)

// RejectConsent answers a consent banner with its most private choice, and never with one that consents. It returns
// nil if the page shows no new banner, or can't be asked. The user's own tabs are left alone.
func (p *Page) RejectConsent(ctx context.Context) *Consent {
	isBusy := locked(p.b, func() bool {
		return p.obstacleLocked() != nil || p.main.pending != "" || !p.timedOut.IsZero()
	})
	if isBusy || p.IsShared() {
		return nil
	}
	view, err := p.viewConsent(ctx)
	if err != nil {
		slog.Debug("could not look for a consent banner", "error", err)
		return nil
	}
	banner, found := view.newBanner()
	if !found {
		return nil
	}
	start := p.mainDocument()
	r := bannerAnswer{page: p, plan: start.consent.plan, address: p.URL(), subject: view.Subject, banner: banner}
	for _, panel := range view.panels {
		if !panel.IsBanner(view.Subject) {
			r.bystanders = append(r.bystanders, panel.element(panel.Node))
		}
	}
	r.told.Status = ConsentRejected
	r.told.Reason = r.run(ctx)
	if r.told.Reason != "" {
		r.told.Status = ConsentLeft
		r.banner.setAside()
		for _, panel := range r.open {
			panel.setAside()
		}
	}
	// The plan outlives a reload, so that a banner which comes back is not pressed again and again.
	end := p.mainDocument()
	end.consent.plan = r.plan
	r.told.Reloaded = end != start
	if r.told.Reloaded {
		view.Focus = 0
	}
	// A page that can't be asked has no focus to get back.
	_ = end.run(ctx, nil, "endConsent", view.Focus)
	return &r.told
}

// AwaitAndRejectConsent is RejectConsent for a page that is read once, right after its load. If the page has signs of
// a banner to come, it waits for that, unless it has waited on this host in vain before.
func (p *Page) AwaitAndRejectConsent(ctx context.Context) *Consent {
	told := p.RejectConsent(ctx)
	address, err := url.Parse(p.URL())
	if told != nil || err != nil || locked(p.b, func() bool { return slices.Contains(p.in.quietHosts, address.Host) }) {
		return told
	}
	var isExpected bool
	if p.mainDocument().run(ctx, &isExpected, "expectsConsent") != nil || !isExpected {
		return nil
	}
	_ = poll(ctx, consentWait, func() (bool, error) {
		told = p.RejectConsent(ctx)
		return told != nil, nil
	})
	if told == nil {
		p.b.update(func() { p.in.quietHosts = bounded(p.in.quietHosts, maxQuietHosts, address.Host) })
	}
	return told
}

// bannerAnswer is the answering of one banner, through all its layers.
type bannerAnswer struct {
	page *Page
	plan consent.Plan
	// address and subject are the page's, from before the first press.
	address, subject string
	banner           consentPanel
	// bystanders are the panels that were there at the start, and are no banner.
	bystanders []element
	// open holds the layers that were on show at the latest look.
	open []consentPanel
	told Consent
}

// run presses until the banner has gone, and otherwise returns why it has not.
func (r *bannerAnswer) run(ctx context.Context) (reason string) {
	// Some banners' buttons are plain elements with a listener. Without word of those, the others still count.
	_ = r.banner.doc.shareListeners(ctx)
	r.open = []consentPanel{r.banner}
	if _, err := r.look(ctx); err != nil {
		return "the page could not be read: " + fault.From(err, "").Message
	}
	deadline := time.Now().Add(consentLimit)
	stayed := ""
	for presses := 0; presses < maxConsentPresses; presses++ {
		if hasPassed(deadline) {
			return cmp.Or(stayed, "it could not be answered within "+consentLimit.String())
		}
		panel, step, reason := r.next()
		if reason != "" {
			return cmp.Or(stayed, reason)
		}
		r.plan.Note(step)
		before := r.open
		result, err := r.press(ctx, panel.element(step.Node), step)
		if err != nil {
			return quote(step.Label) + " could not be pressed: " + fault.From(err, "").Message
		}
		if result.Changes != nil && result.Changes.SubmissionStopped {
			return quote(step.Label) + " sends a form, which --mode does not allow"
		}
		isGone, err := r.awaitEffect(ctx, step)
		if err != nil {
			return "the page could not be read afterwards: " + fault.From(err, "").Message
		}
		if isGone {
			return ""
		}
		if presses == 0 && slices.EqualFunc(before, r.open, isSamePanel) {
			// Some banners show before their script listens, so the first press gets a second try.
			r.plan.Forget(step)
		}
		if step.Answers {
			stayed = "the page still asks for consent after " + quote(step.Label)
		}
	}
	return "its settings have too many switches"
}

func isSamePanel(a, b consentPanel) bool {
	return a.doc == b.doc && slices.Equal(a.Buttons, b.Buttons) && slices.Equal(a.Switches, b.Switches)
}

// next returns the next press, in the uppermost layer that has one.
func (r *bannerAnswer) next() (consentPanel, consent.Step, string) {
	reason := "it went away before it was answered"
	for i, panel := range r.open {
		step, obstacle := r.plan.Next(panel.Panel)
		if obstacle == "" {
			return panel, step, ""
		}
		if i == 0 {
			reason = obstacle
		}
	}
	return consentPanel{}, consent.Step{}, reason
}

// press clicks, and comes back if that leads away from the page, as a refusal does on some sites.
func (r *bannerAnswer) press(ctx context.Context, e element, step consent.Step) (Result, error) {
	result, err := r.page.act(ctx, func(a *action) error {
		if err := a.confirmAndWatch(ctx, e); err != nil {
			return err
		}
		return a.click(ctx, e, buttonPress{}, lastInput)
	})
	if err == nil || fault.From(err, NotStarted).Outcome != NotStarted {
		r.told.Pressed = append(r.told.Pressed, step.Label)
	}
	if err != nil || !result.Navigated {
		return result, err
	}
	r.told.arrival = &result
	if !leadsAway(r.address, result.URL) {
		return result, nil
	}
	back, err := r.page.Navigate(ctx, r.address)
	if err == nil {
		r.told.arrival = &back
	}
	return back, err
}

// leadsAway says whether to is another page than from. A page that only asks for consent is meant to be left.
func leadsAway(from, to string) bool {
	before, errBefore := url.Parse(from)
	after, errAfter := url.Parse(to)
	if errBefore != nil || errAfter != nil || consent.NamesTopic(before.Host+before.Path) {
		return false
	}
	return before.Host != after.Host || before.Path != after.Path
}

// awaitEffect waits for what a step should bring about, and says whether the banner has gone after an answer.
func (r *bannerAnswer) awaitEffect(ctx context.Context, step consent.Step) (isGone bool, err error) {
	err = poll(ctx, consentWait, func() (bool, error) {
		isSure, err := r.look(ctx)
		if isTransient(err) {
			return false, nil
		}
		_, following, reason := r.next()
		switch {
		case err != nil:
			return false, err
		case step.Answers:
			isGone = isSure && !slices.ContainsFunc(r.open, r.stillAsks)
			return isGone, nil
		case step.Opens:
			return reason == "" && !following.Opens, nil
		}
		return true, nil
	})
	return isGone, err
}

// stillAsks also counts a banner that has only disabled its buttons.
func (r *bannerAnswer) stillAsks(panel consentPanel) bool {
	return panel.Asks() || panel.Text == r.banner.Text
}

// look finds the banner's layers that are on show, and says whether all frames could be asked.
func (r *bannerAnswer) look(ctx context.Context) (isSure bool, err error) {
	view, err := r.page.viewConsent(ctx)
	if err != nil {
		return false, err
	}
	var layers, first []consentPanel
	for _, panel := range view.panels {
		switch {
		case panel.doc == r.banner.doc && panel.Node == r.banner.Node:
			first = append(first, panel)
		case panel.isSetAside() || slices.Contains(r.bystanders, panel.element(panel.Node)):
		case panel.IsBanner(r.subject) || (len(r.told.Pressed) > 0 && panel.IsLayer()):
			layers = append(layers, panel)
		}
	}
	// What a press has opened lies over the banner.
	if len(r.told.Pressed) == 0 {
		r.open = slices.Concat(first, layers)
	} else {
		r.open = slices.Concat(layers, first)
	}
	return !view.hasGap, nil
}
