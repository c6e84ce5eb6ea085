package browser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/route"
)

// Route answers or aborts matching requests in place of their site.
type Route = route.Route

// RouteInfo describes a route that is in force.
type RouteInfo = route.Info

const maxNamedHits = 5

// routedHop is one address of a request, which a route has answered or aborted.
type routedHop struct{ requestID, url string }

// routeHits holds what routes have done since the last result.
type routeHits struct {
	named []string
	more  int
}

func (h *routeHits) add(description string) {
	switch {
	case slices.Contains(h.named, description):
	case len(h.named) < maxNamedHits:
		h.named = append(h.named, description)
	default:
		h.more++
	}
}

// Routes returns the routes, oldest first.
func (b *Browser) Routes() []RouteInfo { return b.routes.List() }

// takeRouteNoticeLocked says what came from a route, so that no result passes it off as the site's.
func (b *Browser) takeRouteNoticeLocked() string {
	hits := b.routeHits
	b.routeHits = routeHits{}
	if hits.more > 0 {
		hits.named = append(hits.named, fmt.Sprintf("%d more", hits.more))
	}
	if len(hits.named) > 0 {
		return "These requests were routed, and never reached the site: " + strings.Join(hits.named, "; ") + "."
	}
	if in := b.running; in != nil && in.current != nil && in.current.main.doc.isRoutedLocked() {
		return "The current page was routed, and is not the site's own answer."
	}
	return ""
}

func (d *document) isRoutedLocked() bool { return d.request != nil && d.request.Routed }

// wasRoutedLocked says whether a route has taken any hop of a request.
func (in *instance) wasRoutedLocked(requestID string) bool {
	return slices.ContainsFunc(in.routed, func(hop routedHop) bool { return hop.requestID == requestID })
}

func (c *Config) isSecretHost(address string) bool {
	return slices.ContainsFunc(c.SecretHosts, func(hosts guard.Hosts) bool { return hosts.AllowsRaw(address) })
}
