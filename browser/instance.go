package browser

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/exchange"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// instance is one run of a browser.
type instance struct {
	b      *Browser
	config *Config

	// These do not change. The fields after connection are the parts of it that are used most.
	connection *launch.Connection
	identity   persona.Identity
	zone       string
	profile    *profile.Profile
	forwarder  *proxy.Forwarder
	conn       *wire.Conn
	root       wire.Session

	// opening lets one call at a time make a page, so that racing first calls share one.
	opening   chan struct{}
	cookieJar sync.Mutex
	// savedCookies is what the profile's session-cookie file holds. cookieJar guards it.
	savedCookies []Cookie
	// intercepting keeps older patterns from overtaking newer ones on their way to the browser.
	intercepting       sync.Mutex
	pausesAllDocuments atomic.Bool

	// The Browser's mu guards these.
	gone    bool
	pages   []*Page
	current *Page
	// placeholder keeps the window open while there is no other page.
	placeholder *Page
	sessions    map[string]*Page
	frames      map[string]*frame
	// answeredAuth holds the requests that were given a login, so that a wrong one is not sent again.
	answeredAuth []string
	// origins holds the latest origins that may have storage, and forgotOrigins says that there were more.
	origins       []string
	forgotOrigins bool
	// quietHosts holds the hosts on which a background tab has waited for a consent banner in vain.
	quietHosts []string
	// seeds holds the loaded sessionStorage of the origins that no listed page has shown since.
	seeds map[string][]storageItem
	// extensionWorkers holds the session of each extension's latest service worker, by the extension's id.
	extensionWorkers map[string]string
	// screen is zero until the first page of a ChromiumFish has opened.
	screen personaScreen
	// tabs holds every tab of an attached browser, by target id.
	tabs map[string]*tab
	// holdsNewTabs says that an attached browser holds each new tab until we let it go on.
	holdsNewTabs       bool
	toldOfSharingLimit bool
	// screenings counts the actions for which an attached browser shows us every request for a document.
	screenings int
	// routed holds the latest requests that a route has taken.
	routed []routedHop
	// exchanges follows the requests for the Archive.
	exchanges exchange.Tracker
}

func newInstance(b *Browser, connection *launch.Connection) *instance {
	return &instance{
		b:          b,
		config:     &b.config,
		connection: connection,
		identity:   connection.Identity,
		zone:       connection.Zone.Name,
		profile:    connection.Profile,
		forwarder:  connection.Forwarder,
		conn:       connection.Conn,
		root:       connection.Conn.Session(""),
		opening:    make(chan struct{}, 1),
		sessions:   map[string]*Page{},
		frames:     map[string]*frame{},

		seeds:            map[string][]storageItem{},
		extensionWorkers: map[string]string{},
		tabs:             map[string]*tab{},
	}
}

// shutDown ends the connection, and a browser that we own. Every caller returns only once that is done.
func (in *instance) shutDown() { in.connection.Close() }

// requestSession asks an attached browser for a session with a tab, which arrives as an event.
func (in *instance) requestSession(targetID string) {
	in.root.Post(proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(targetID), Flatten: true})
}

// call sends a command to the browser itself.
func (in *instance) call(ctx context.Context, command proto.Request, out any) error {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	return in.root.Call(ctx, command, out)
}
