package tools_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func untouched(t *testing.T, other *browsertest.Site) {
	t.Helper()
	for _, r := range other.Requests("") {
		t.Errorf("the other host got %s %s", r.Method, r.Path)
	}
}

func TestNoTopLevelRequestLeavesTheAllowlist(t *testing.T) {
	c, site := own(t, func(c *tools.Config) {
		c.Browser.Hosts = hosts(t, "HTTP://A.localhost/")
		c.Caps = []string{"automation"}
	})
	other := browsertest.NewSite(t)
	here := site.At("a.localhost")
	there := other.At("b.localhost")
	host := strings.TrimPrefix(there, "http://")
	site.Handle("/302", redirect(302, "/302b"))
	site.Handle("/302b", redirect(301, there+"/hop"))
	site.Handle("/307", redirect(307, there+"/posted"))
	site.Page("/frame", `<a href="`+there+`/top" target="_top">Top</a>`)
	site.Page("/",
		strings.ReplaceAll(`<a href="@/link">link</a> <a href="@/blank" target="_blank">blank</a> <a `+
			`href="/302">hops</a> <a href="/302" target="_blank" rel="noopener">tabhop</a>
		<a href="/302" download>save</a>
		<form action="@/form" method="post"><button>form</button></form><form action="/307" method="post">`+
			`<button>repost</button></form>
		<button onclick="location = '@/script'">script</button><button onclick="window.open('@/popup')">popup</button>
		<button onclick="window.open('').location = '@/later'">later</button>
		<button onclick="document.head.insertAdjacentHTML('beforeend', `+
			`'<meta http-equiv=refresh content=0;url=@/refresh>')">refresh</button>
		<link rel="prefetch" href="@/prefetch"><link rel="prerender" href="@/prerender"><iframe src="/frame"></iframe>
		<script type="speculationrules">{"prefetch": [{"urls": ["@/link"]}], "prerender": [{"urls": ["@/link", `+
			`"/302"]}]}</script>`, "@", there))

	c.Fails("navigate", args{"url": there}, "host_blocked", "not_started").Has(host)
	c.Go(site.At("sub.a.localhost")).Is("status", 200)
	c.Go(here)
	c.Fails("navigate", args{"url": here + "/302"}, "host_blocked", "partial").Has(host)
	for _, name := range []string{
		"link", "blank", "hops", "tabhop", "save", "form", "repost", "script", "popup", "later", "refresh",
	} {
		if r := c.Click(`text="` + name + `"`); r.Str("changes.blockedHosts.0") != host || r.Str("url") != here+"/" {
			t.Errorf("%s: %s", name, r.Text)
		}
	}
	c.Click(c.OK("snapshot", nil).Ref("Top")).Is("changes.blockedHosts", []string{host})
	c.OK("click", args{"target": "text=link", "button": "middle"}).Is("changes.blockedHosts", []string{host})
	browsertest.Eventually(t, "blocked popups to close", func() bool {
		return len(c.OK("list_pages", nil).Get("pages").Arr()) == 1
	})
	c.Fails("save_asset", args{"target": "text=hops"}, "host_blocked", "partial")
	c.OK("get_status", nil).Is("blockedHosts", []string{host})
	untouched(t, other)

	c.Go(here +
		site.Page("/embeds", `<iframe src="`+there+`/embedded"></iframe><img src="`+there+`/image">`)[len(site.URL):])
	other.Await("/embedded")
	other.Await("/image")
}

func TestServiceWorkerCannotCarryANavigation(t *testing.T) {
	c, site := own(t, func(c *tools.Config) { c.Browser.Hosts = hosts(t, "a.localhost") })
	other := browsertest.NewSite(t)
	site.Handle("/sw.js", browsertest.Content("text/javascript", fmt.Sprintf(`onactivate = () => clients.claim();
		onfetch = (e) => e.request.url.endsWith('/out') && e.respondWith(fetch('%s/by-worker', `+
		`{mode: 'no-cors'}).then(() => Response.redirect('%[1]s/redirected')))`, other.At("b.localhost"))))
	site.Page("/", `<a href="/out">Out</a><script>navigator.serviceWorker.register('/sw.js'); `+
		`navigator.serviceWorker.ready.then(() => tell('ready'))</script>`)
	c.Go(site.At("a.localhost"))
	site.Told(1)
	c.Click("a").Is("url", site.At("a.localhost")+"/out")
	untouched(t, other)
}

// noDatagram sends a marker to the socket, and requires it to be the first datagram there.
func noDatagram(t *testing.T, socket net.PacketConn) {
	t.Helper()
	const marker = "end"
	_, err := socket.WriteTo([]byte(marker), socket.LocalAddr())
	expect.NoError(t, err)
	expect.NoError(t, socket.SetReadDeadline(time.Now().Add(20*time.Second)))
	first := make([]byte, 1500)
	size, from, err := socket.ReadFrom(first)
	expect.NoError(t, err)
	if string(first[:size]) != marker {
		t.Errorf("%s sent the datagram %q", from, first[:size])
	}
}

func TestStrictHostsFiltersAllEgress(t *testing.T) {
	c, site := own(t, func(c *tools.Config) {
		b := &c.Browser
		b.Hosts = hosts(t, "a.localhost")
		b.AssetHosts = hosts(t, "cdn.localhost")
		b.StrictHosts = true
		b.Block = []string{"images", "fonts"}
	})
	other := browsertest.NewSite(t)
	stun, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stun.Close()
	host := strings.TrimPrefix(other.At("b.localhost"), "http://")
	site.Handle("/lib.js", browsertest.Content("text/javascript", "tell('asset')"))
	site.Handle("/worker.js", browsertest.Content("text/javascript",
		fmt.Sprintf(`fetch('http://%s/worker').catch(() => fetch('/worker-done'))`, host)))
	site.Page("/", strings.NewReplacer("@", host, "STUN", stun.LocalAddr().String(), "CDN", site.At("cdn.localhost"),
		"IP", other.URL).Replace(`
		<script src="CDN/lib.js"></script><script src="//@/script"></script><link rel="stylesheet" href="//@/style">`+
		`<iframe src="//@/frame"></iframe><img src="/own.png">
		<button onclick="fetch('//@/clicked')">Fetch</button><script>
		navigator.sendBeacon('//@/beacon'); new EventSource('//@/events'); new Worker('/worker.js'); `+
		`new SharedWorker('/worker.js'); navigator.serviceWorker.register('/worker.js');
		const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:STUN'}]}); peer.createDataChannel('x'); `+
		`peer.setLocalDescription();
		Promise.allSettled([fetch('IP/by-address'), `+
		`new Promise((done) => new WebSocket('ws://@/socket').onclose = done),
			new Promise((done) => peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && `+
		`done())]).then(() => tell('tried'))</script>`))
	c.Go(site.At("a.localhost"))
	told(t, site, "asset", "tried")
	browsertest.Eventually(t, "all three workers", func() bool { return len(site.Requests("/worker-done")) == 3 })
	c.Click("button").Is("changes", args{"blockedHosts": []string{host}})
	c.Fails("navigate", args{"url": site.At("cdn.localhost")}, "host_blocked", "not_started")
	untouched(t, other)
	same(t, len(site.Requests("/own.png")), 0)
	noDatagram(t, stun)
	var blocked []string
	for _, entry := range c.OK("get_status", nil).Get("blockedHosts").Arr() {
		blocked = append(blocked, entry.Str())
	}
	slices.Sort(blocked)
	same(t, fmt.Sprint(blocked),
		fmt.Sprint([]string{other.URL[len("http://"):], host, site.At("cdn.localhost")[len("http://"):]}))
}
