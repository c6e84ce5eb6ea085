package liveview

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

type object = jsontext.Object

// client speaks for the page, and does only what a test tells it to.
type client struct {
	t    *testing.T
	conn *websocket.Conn
}

func connect(t *testing.T, v *View, person string) client {
	address := strings.Replace(v.address(), "/?", "/socket?person="+person+"&", 1)
	conn, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // the library closes the body
	expect.NoError(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return client{t: t, conn: conn}
}

func (c client) send(command object) {
	c.t.Helper()
	expect.NoError(c.t, wsjson.Write(c.t.Context(), c.conn, command))
}

// readUntil reads up to a message that holds part, and counts the pictures up to and with that one.
func (c client) readUntil(part string) (pictures int) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 30*time.Second)
	defer cancel()
	for {
		_, message, err := c.conn.Read(ctx)
		expect.NoError(c.t, err)
		pictures += strings.Count(string(message), `"type":"picture"`)
		if strings.Contains(string(message), part) {
			return pictures
		}
	}
}

func isCasting() bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "runScreencast")
}

func TestViewers(t *testing.T) {
	config := browser.Config{Path: browsertest.Chrome(t), Args: []string{browsertest.LoopbackOnly}, Fast: true}
	t.Setenv("CHROMIUMFISH_CACHE_DIR", t.TempDir())
	s, err := session.Open(session.Config{Browser: config})
	expect.NoError(t, err)
	defer s.Close()
	v, err := Listen("0")
	expect.NoError(t, err)
	defer v.Close()
	v.absenceLimit = 300 * time.Millisecond
	expect.NoError(t, v.Start(func() []*session.Session { return []*session.Session{s} }, ""))

	site := browsertest.NewSite(t)
	page, err := s.Browser.Open(t.Context())
	expect.NoError(t, err)
	_, err = page.Navigate(t.Context(), site.Page("/", `<p id=count></p><script>
		setInterval(() => count.innerText = Date.now(), 50);
		for (const type of ['focus', 'blur', 'visibilitychange']) addEventListener(type, () => tell(type), true);
		for (const type of ['keydown', 'keyup']) addEventListener(type, ({key}) => tell(type + ' ' + key));
		for (const type of ['mousedown', 'mouseup']) addEventListener(type, () => tell(type));
		</script>`))
	expect.NoError(t, err)

	slow := connect(t, v, "slow")
	slow.readUntil(page.ID())
	if isCasting() {
		t.Error("the screencast runs for a hidden tab")
	}
	slow.send(object{"type": "look", "visible": true})
	slow.readUntil(`"picture"`)
	quick := connect(t, v, "quick")
	quick.send(object{"type": "look", "visible": true})
	for range 3 {
		quick.readUntil(`"picture"`)
		quick.send(object{"type": "drawn"})
	}
	quick.send(object{"type": "takeOver"})
	if pictures := slow.readUntil(`"control":"other"`); pictures > 0 {
		t.Errorf("a viewer that was still drawing got %d more pictures", pictures)
	}

	// Only the person in control reaches the page, and what they hold is released when they vanish.
	slow.send(object{"type": "key", "page": page.ID(), "key": object{"down": true, "key": "x", "code": "KeyX"}})
	slow.send(object{"type": "look", "visible": false})
	quick.send(object{"type": "key", "page": page.ID(), "key": object{"down": true, "key": "a", "code": "KeyA"}})
	site.Told(1)
	quick.send(object{"type": "mouse", "page": page.ID(), "mouse": object{"kind": "down", "button": "left"}})
	site.Told(2)
	_ = quick.conn.CloseNow()
	slow.readUntil(`"control":"agent"`)
	told := slices.Sorted(slices.Values(site.Told(4)))
	if want := []string{"keydown a", "keyup a", "mousedown", "mouseup"}; !slices.Equal(told, want) {
		t.Errorf("the page told %q, want %q", told, want)
	}
	notices := strings.Join(s.TakeNotices(), " ")
	if s.Hold().IsOn() || !strings.Contains(notices, "connection was lost") {
		t.Errorf("the hold is %+v, and the notices are %q", s.Hold(), notices)
	}
	browsertest.Eventually(t, "the screencast to stop", func() bool { return !isCasting() })
}

func TestTypedAddressesGetAScheme(t *testing.T) {
	for typed, want := range map[string]string{
		"  shop.example/a?b=http://c  ": "https://shop.example/a?b=http://c",
		"localhost:3000":                "http://localhost:3000",
		"[::1]:8080/":                   "http://[::1]:8080/",
		"http://shop.example":           "http://shop.example",
		"file:///notes.txt":             "file:///notes.txt",
		"javascript:alert(1)":           "javascript:alert(1)",
	} {
		if got := withScheme(typed); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func TestReplacedTextIsConcealed(t *testing.T) {
	take := &takeOver{session: &session.Session{}}
	press := func(key string, modifiers int) {
		take.remember(command{Type: "key", Key: browser.KeyInput{Down: true, Key: key, Modifiers: modifiers}})
	}
	for _, key := range strings.Split("w r o n g", " ") {
		press(key, 0)
	}
	press("a", 2)
	for _, key := range strings.Split("r Shift I g g Backspace h t @", " ") {
		press(key, 0)
	}
	if got := take.session.Typed.Conceal("a=wrong&b=rIght%40&c=rig"); got != "a={{hidden}}&b={{hidden}}&c=rig" {
		t.Errorf("got %s", got)
	}
}
