package main_test

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const twoSessions = `
caps = ["sessions", "automation", "storage"]
max-sessions = 1
output-dir = "out"
audit-log = "audit.jsonl"
log-level = "debug"
[sessions.buyer]
persona-seed = "alice"
profile-dir = "profiles/buyer"
secrets = "buyer.env"
allowed-host = ["shop.localhost"]
[sessions.seller]
persona-seed = "bob"
mode = "read"
`

const buyersSecret = "correct-horse-7"

// market is a server with two sessions, both on a shop's page, and the buyer signed in.
type market struct {
	*toolstest.Process
	site      *browsertest.Site
	dir, shop string
}

func openMarket(t *testing.T) market {
	m := market{site: browsertest.NewSite(t), dir: t.TempDir()}
	m.shop = m.site.At("shop.localhost")
	m.site.Page("/", `<button onclick="tell('bought')">Buy</button><input id="pw" oninput="tell(value)">`+
		strings.Repeat("<p>A line of the catalogue.</p>", 200))
	m.site.Handle("/who", func(w http.ResponseWriter, r *http.Request) {
		browsertest.HTML("Cookie: ["+r.Header.Get("Cookie")+"] "+buyersSecret)(w, r)
	})
	m.site.Page("/login", `<script>document.cookie = 'user=alice'</script>`)
	m.site.Handle("/bill.zip", browsertest.Content("application/zip", "bill"))
	m.site.Handle("/never", browsertest.Never)
	expect.Write(t, filepath.Join(m.dir, "buyer.env"), "PW="+buyersSecret+"\nPW_HOSTS=shop.localhost\n")
	expect.Write(t, filepath.Join(m.dir, "config.toml"), twoSessions)
	m.Process = serve(t, nil, "--config", filepath.Join(m.dir, "config.toml"))
	return m
}

// who returns what the shop shows a session of its cookies.
func (m market) who(session string) toolstest.Result {
	m.OK("navigate", args{"url": m.shop + "/who", "session": session})
	return m.OK("get_text", args{"session": session})
}

func TestSessions(t *testing.T) {
	m := openMarket(t)
	m.OK("list_sessions", nil).Is("sessions.0.name", "buyer").Is("sessions.0.default", true).
		Is("sessions.1.name", "seller").Lacks(`"running":true`)
	m.Go(m.shop + "/login")
	m.OK("list_sessions", nil).Is("sessions.0.running", true).Is("sessions.1.running", false)

	// The parts share the browsers, which are slow to start.
	m.checkIdentities()
	m.checkHandles(t)
	m.checkFiles(t)
	m.checkThrowaway(t)
	m.checkHangAndCrash(t)

	m.Stop()
	lacks(t, m.Log(), buyersSecret, "level=ERROR")
	has(t, expect.Read(t, filepath.Join(m.dir, "audit.jsonl")),
		`"session":"seller","tool":"click","outcome":"not_started","code":"mode_refused"`,
		`"session":"buyer","tool":"close_session","outcome":"completed"`)
}

func (m market) checkIdentities() {
	m.who("buyer").Has("[user=alice] {{secret:PW}}")
	m.who("seller").Has("[] {{hidden}}")
	m.OK("get_status", args{"session": "seller"}).Is("session", "seller").Is("persona.seed", "bob").Lacks("PW")
	m.OK("get_status", nil).Is("persona.seed", "alice")
	m.Fails("navigate", args{"url": m.site.URL}, "host_blocked", "not_started")
	m.OK("navigate", args{"url": m.site.URL, "session": "seller"})
	m.Fails("click", args{"target": "button", "session": "seller"}, "mode_refused", "not_started")
}

func (m market) checkHandles(t *testing.T) {
	m.Go(m.shop)
	ref := m.OK("snapshot", nil).Ref("Buy")
	sellersRef := m.OK("snapshot", args{"session": "seller"}).Ref("Buy")
	m.Fails("click", args{"target": sellersRef}, "unknown_ref", "not_started").Has("not a ref of this session")
	m.Fails("scroll", args{"deltaY": 1, "target": ref, "session": "seller"}, "unknown_ref", "not_started")
	page := m.OK("list_pages", nil).Str("pages.0.pageId")
	m.Fails("close_page", args{"pageId": page, "session": "seller"}, "no_such_page", "not_started")
	cursor, _ := m.OK("read_page", args{"maxChars": 1000}).Cursor()
	m.Fails("read_page", args{"cursor": cursor, "session": "seller"}, "stale_cursor", "not_started")

	step := args{"tool": "click", "arguments": args{"target": "button", "session": "seller"}}
	m.Fails("batch", args{"steps": []args{step}}, "batch_stopped", "not_started").Has("all steps run in buyer")
	m.Fails("click", args{"target": "button", "session": "sellr"}, "no_such_session", "not_started")
	m.Fails("click", args{"target": "button", "sessionId": "seller"}, "invalid_argument", "not_started")
	m.OK("batch", args{"steps": []args{{"tool": "get_status"}}, "session": "seller"}).
		Is("steps.0.result.session", "seller")
	m.OK("click", args{"target": ref, "session": "buyer"})
	if told := m.site.Told(1); len(told) != 1 {
		t.Errorf("the page was told %q, want one click", told)
	}
}

func (m market) checkFiles(t *testing.T) {
	m.OK("navigate", args{"url": m.shop + "/bill.zip", "session": "seller"})
	browsertest.Eventually(t, "the seller's download", func() bool {
		return strings.Contains(m.OK("list_downloads", args{"session": "seller"}).Text, "out/seller/bill.zip")
	})
	m.OK("list_downloads", nil).Lacks("bill")
	m.OK("save_storage_state", args{"path": "state.json"}).Has("out/buyer/state.json")
	m.Fails("save_storage_state", args{"path": "../seller/state.json"}, "invalid_argument", "not_started")
}

func (m market) checkThrowaway(t *testing.T) {
	name := m.OK("open_session", nil).Str("session")
	m.Fails("open_session", args{"from": "seller"}, "limit", "not_started").Has("--max-sessions")
	m.who(name).Has("Cookie: []")
	status := m.OK("get_status", args{"session": name}).Is("persona.seed", "alice").Lacks("profileDir")
	m.Fails("navigate", args{"url": m.site.URL, "session": name}, "host_blocked", "not_started")
	saved := m.OK("save_storage_state", args{"path": "state.json", "session": name}).Str("path")
	has(t, saved, "out/buyer/throwaway/"+name)
	m.Fails("load_storage_state", args{"path": saved}, "invalid_argument", "not_started")

	loading := m.begin(1, "navigate", args{"url": m.shop + "/never", "session": name})
	m.site.Await("/never")
	m.OK("close_session", args{"session": name})
	(<-loading).Is("code", "no_such_session").Lacks("not_started")
	if browsertest.Alive(status.Get("pid").Int()) {
		t.Error("the browser outlives close_session")
	}
	m.Fails("snapshot", args{"session": name}, "no_such_session", "not_started")
}

// begin makes a call a number of times at once, in the background.
func (m market) begin(times int, tool string, arguments args) <-chan toolstest.Result {
	answered := make(chan toolstest.Result, times)
	call := func() {
		result, err := m.Try(context.Background(), tool, arguments)
		if err != nil {
			m.T.Errorf("%s: %v", tool, err)
		}
		answered <- result
	}
	for range times {
		go call()
	}
	return answered
}

func (m market) checkHangAndCrash(t *testing.T) {
	pid := m.OK("get_status", nil).Get("pid").Int()
	expect.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	const flood = 120
	stuck := m.begin(flood, "snapshot", nil)
	(<-stuck).Is("code", "busy")
	m.who("seller").Has("Cookie: []")
	m.OK("list_sessions", nil)
	m.OK("close_session", args{"session": m.OK("open_session", nil).Str("session")})

	expect.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	m.OK("get_text", args{"session": "seller"}).Has("Cookie: []").Lacks("gone")
	for range flood - 1 {
		(<-stuck).Is("ok", false)
	}
}
