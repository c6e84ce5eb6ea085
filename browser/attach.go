package browser

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/glob"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
)

// Attach names a browser that the user runs, and the tabs of theirs that may be used.
type Attach struct {
	endpoint *launch.Endpoint
	patterns []string
	shared   []*regexp.Regexp
}

// ParseAttach reads the http or ws address of a browser's debugging port. No tab is shared at first.
func ParseAttach(address string) (*Attach, error) {
	endpoint, err := launch.ParseEndpoint(address)
	if err != nil {
		return nil, err
	}
	return &Attach{endpoint: endpoint}, nil
}

// Share adds the tabs whose whole address matches a pattern, in which * matches anything. Call it before New.
func (a *Attach) Share(pattern string) error {
	pattern = strings.TrimSpace(pattern)
	start, _, hasStar := strings.Cut(strings.ToLower(pattern), "*")
	fits := func(scheme string) bool {
		return strings.HasPrefix(start, scheme) || (hasStar && strings.HasPrefix(scheme, start))
	}
	if !fits("http://") && !fits("https://") {
		return fmt.Errorf("%q can match no tab. A pattern covers a whole http or https address, "+
			"as https://mail.example/* does", pattern)
	}
	expression, err := glob.CompileSimple(pattern)
	if err != nil {
		return err
	}
	a.patterns = append(a.patterns, pattern)
	a.shared = append(a.shared, expression)
	return nil
}

// String is the address without any token or id that it holds.
func (a *Attach) String() string { return a.endpoint.String() }

// Patterns returns what Share was given.
func (a *Attach) Patterns() []string { return slices.Clone(a.patterns) }

// SameBrowser says whether both are known to name one browser. Either may be nil.
func (a *Attach) SameBrowser(other *Attach) bool {
	return a != nil && other != nil && a.endpoint.Place() == other.endpoint.Place()
}

// checkAttach refuses the settings that would be taken for protection which an attached browser doesn't have.
func (c *Config) checkAttach() error {
	setsNetwork := c.Proxy != nil || c.StrictHosts || len(c.Authorities) > 0
	setsProfile := c.ProfileDir != "" || c.StorageState != nil || len(c.Extensions) > 0
	if c.Attach != nil && (setsNetwork || setsProfile) {
		return errors.New("an attached browser takes no proxy, strict hosts, authority, profile, state or extension")
	}
	return nil
}

// shares says whether a tab of the user's at that address is the agent's to use. The browser's own pages, local
// files and the live view never are.
func (c *Config) shares(address string) bool {
	if c.OffLimits.covers(address) {
		return false
	}
	isWeb := strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(address) }
	return isWeb && slices.ContainsFunc(c.Attach.shared, matches) && !c.forbids(address)
}

// guardsRequests says whether some request may have to be stopped, or given a header or a login.
func (c *Config) guardsRequests() bool {
	mayStop := c.guardsNavigations() || len(c.Block) > 0 || c.OffLimits != nil
	return mayStop || len(c.Headers) > 0 || len(c.Logins) > 0
}

// isAttached says whether the browser is the user's.
func (in *instance) isAttached() bool { return !in.connection.Owned }

// IsShared says whether the page is a tab of the user's, which is never closed.
func (p *Page) IsShared() bool { return locked(p.b, func() bool { return p.shared }) }

// isUsersTurnLocked says whether what happens in the page is the user's doing, and so is left to them.
func (p *Page) isUsersTurnLocked() bool { return p.shared && p.action == nil }

// hasLeftSharingLocked says whether the page is a tab of the user's that shows what they have not shared.
func (p *Page) hasLeftSharingLocked() bool { return p.shared && !p.in.config.shares(p.main.url) }

// scriptMarkLocked returns what goes before the page script.
func (p *Page) scriptMarkLocked() string {
	if p.shared {
		return usersTabMark
	}
	return ""
}

// usersTabMark tells the page script that it runs in a tab which outlives us.
const usersTabMark = "var isUsersTab = true;"

// ownListedLocked returns the listed pages that are not the user's.
func (in *instance) ownListedLocked() []*Page {
	return slices.DeleteFunc(in.listedLocked(), func(p *Page) bool { return p.shared })
}

// hasUsersTabLocked says whether an attached browser has a tab that is not ours, and so stays open without ours.
func (in *instance) hasUsersTabLocked() bool {
	for id, t := range in.tabs {
		if main := in.frames[id]; !t.closing && (main == nil || main.page.shared) {
			return true
		}
	}
	return false
}

// tab is what is known of a tab of an attached browser, whether or not we have a session with it.
type tab struct {
	// url is what the address bar shows, which may not have been loaded yet.
	url string
	// claim is set while a session with the tab is on its way.
	claim *claim
	// closing says that we have asked for the tab to be closed.
	closing bool
}

// claim is our reason to take a session with a tab.
type claim struct {
	shared bool
	// opener is set for a popup.
	opener *Page
}

var errDetached = fault.Errorf(fault.BrowserCrashed, "the connection to the attached browser has ended, and its "+
	"pages and refs with it. Once the browser is back, %s or %s attaches again",
	fault.Tool("list_pages"), fault.Tool("navigate"))

// goneError is the error of a call that finds the browser gone.
func (b *Browser) goneError() error {
	if b.config.Attach != nil {
		return errDetached
	}
	return fault.ErrBrowserGone
}

var errUnshared = fault.Errorf(fault.PageClosed, "the user's tab has left the addresses that --share-tab shares, "+
	"so it can't be used. %s shows the pages that can", fault.Tool("list_pages"))

func (p *Page) keptOpenError() error {
	return fault.Errorf(fault.Unsupported, "%s is the user's own tab, which is shared but never closed. "+
		"It is still open; leave it, or ask the user to close it", p.ID()).WithOutcome(NotStarted)
}
