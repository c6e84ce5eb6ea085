package browser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// An attached browser holds the logins of all the user's sites. Calls reach only the cookies and storage of the sites
// that our own tabs have shown, and of those that the shared tabs show.

// noteOwnOriginLocked remembers the origin that a page of ours shows.
func (p *Page) noteOwnOriginLocked() {
	if !p.shared {
		p.in.noteOriginLocked(p.main.url)
	}
}

// reachableOriginsLocked returns the origins whose storage calls may read.
func (in *instance) reachableOriginsLocked() []string {
	origins := slices.Clone(in.origins)
	if !in.isAttached() {
		return origins
	}
	for _, p := range in.listedLocked() {
		if origin := webOrigin(p.main.url); p.shared && !p.hasLeftSharingLocked() && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return slices.DeleteFunc(origins, in.config.forbids)
}

// belongsTo says whether a page of one of the origins gets the cookie.
func (c Cookie) belongsTo(origins []string) bool {
	domain := cmp.Or(strings.Trim(strings.ToLower(c.Domain), "[]"), hostName(c.URL))
	return slices.ContainsFunc(origins, func(origin string) bool {
		host := hostName(origin)
		inDomain := host == domain || (strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain))
		inPartition := c.PartitionKey == "" || strings.HasSuffix("."+host, "."+hostName(c.PartitionKey))
		return inDomain && inPartition
	})
}

// reachableCookies drops the cookies of the user's other sites.
func (in *instance) reachableCookies(cookies []Cookie) []Cookie {
	if !in.isAttached() {
		return cookies
	}
	origins := locked(in.b, in.reachableOriginsLocked)
	return slices.DeleteFunc(cookies, func(c Cookie) bool { return !c.belongsTo(origins) })
}

// checkReach refuses a state that would write to the user's other sites.
func (in *instance) checkReach(state *StorageState) error {
	if !in.isAttached() {
		return nil
	}
	origins := locked(in.b, in.reachableOriginsLocked)
	for _, c := range state.Cookies {
		if !c.belongsTo(origins) {
			return outOfReachError(cmp.Or(c.Domain, hostName(c.URL)))
		}
	}
	for _, stored := range state.Origins {
		if !slices.Contains(origins, webOrigin(stored.Origin)) {
			return outOfReachError(stored.Origin)
		}
	}
	return nil
}

func outOfReachError(site string) error {
	return fault.Errorf(fault.Unsupported, "nothing was stored: the browser is the user's, and none of your pages has "+
		"shown %.200s. Open it first with %s", site, fault.Tool("navigate")).WithOutcome(NotStarted)
}
