package browser

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// AddRoute puts a route in force for all pages, also after a restart of the browser. It returns what limits the
// route, or "".
func (b *Browser) AddRoute(ctx context.Context, r Route) (note string, err error) {
	c := &b.config
	origin := r.Origin()
	switch {
	case origin == "":
	case c.OffLimits.covers(origin):
		return "", c.blockedError(offLimitsHost)
	case c.StrictHosts && !c.allowsEgress(hostPort(origin)):
		return "", c.blockedError(hostOf(origin))
	case r.HasContent() && c.isSecretHost(origin):
		return "", fault.Errorf(fault.SecretRefused, "a secret may be typed on %s, and a routed body or header "+
			"could steal it there. Give only a status, or abort", hostOf(origin))
	case !c.Hosts.AllowsRaw(origin):
		note = "Pages of that host stay blocked, as --allowed-host does not include it. Only its resources are routed."
	}
	if err := b.routes.Add(r); err != nil {
		return "", err
	}
	return note, b.applyRoutes(ctx)
}

// RemoveRoutes removes the routes with a pattern, or all for the empty one, and returns them.
func (b *Browser) RemoveRoutes(ctx context.Context, pattern string) ([]RouteInfo, error) {
	removed := b.routes.Remove(pattern)
	if len(removed) > 0 {
		return removed, b.applyRoutes(ctx)
	}
	if pattern != "" {
		return nil, fault.Errorf(fault.NotFound,
			"no route has the pattern %.200q. %s shows them", pattern, fault.Tool("list_routes"))
	}
	return removed, nil
}

// applyRoutes tells a running browser of a change, even if the call is cancelled. Any other reads the routes as it
// starts.
func (b *Browser) applyRoutes(ctx context.Context) error {
	if !locked(b, b.isConnectedLocked) {
		return nil
	}
	// This waits for a browser that is being set up, which may have read the routes already.
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	in := locked(b, func() *instance { return b.running })
	if in == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyTimeout)
	defer cancel()
	setup := in.routeSetup(len(b.Routes()) > 0)
	sessions := locked(b, in.documentSessionsLocked)
	for session := range sessions {
		session.Post(setup...)
	}
	if !in.isAttached() {
		return partly(in.renewInterception(ctx))
	}
	for session := range sessions {
		err := session.Call(ctx, in.interception(true), nil)
		// A target that refuses has gone meanwhile.
		if _, refused := wire.Refusal(err); err != nil && !refused {
			return partly(err)
		}
	}
	return nil
}

// isConnectedLocked says whether a browser runs or is being set up, as opposed to being downloaded or not wanted yet.
func (b *Browser) isConnectedLocked() bool {
	return b.running != nil || (b.starting != nil && b.starting.connected)
}

// partly marks the failure of a change that the table has, and the browser may not.
func partly(err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err, Partial)
}

func (in *instance) documentSessionsLocked() map[wire.Session]bool {
	sessions := map[wire.Session]bool{}
	for _, f := range in.frames {
		sessions[f.doc.session] = true
	}
	return sessions
}
