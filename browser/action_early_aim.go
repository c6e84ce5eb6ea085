package browser

import "time"

// earlyAimLife is how long an early aim stands in for a new one. A wait, as for a one-time code, outlasts it.
const earlyAimLife = 50 * time.Millisecond

// earlyAim is a spot that was picked in the round trip that confirmed its element, which saves a click another.
type earlyAim struct {
	doc  *document
	node int
	// spot is nil if the element was not ready, or not in view.
	spot  *spot
	asked time.Time
}

// aimEarly returns the calls that aim at e for a plain click. They change nothing, in case no click follows.
func (a *action) aimEarly(e element) []scriptCall {
	if !a.page.in.config.skipsPointer() || e.doc.frame.parent != nil {
		return nil
	}
	a.early = &earlyAim{doc: e.doc, node: e.node, asked: time.Now()}
	return []scriptCall{e.call(&a.early.spot, "aimIfReady", false)}
}

// takeEarlyAim returns the early aim if that still serves for e and its needs. It serves only once.
func (a *action) takeEarlyAim(e element, n needs) (spot, bool) {
	early := a.early
	a.early = nil
	if early == nil || early.spot == nil || early.doc != e.doc || early.node != e.node {
		return spot{}, false
	}
	if n != usable || a.outcome != NotStarted || time.Since(early.asked) > earlyAimLife {
		return spot{}, false
	}
	early.spot.onPage = early.spot.Point
	return *early.spot, true
}
