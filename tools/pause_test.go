package tools

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// liveServer returns a server whose browser can't start, and the address of its live view.
func liveServer(t *testing.T, config Config) (*Server, string) {
	config.LiveView = "0"
	config.LiveViewFile = filepath.Join(t.TempDir(), "new", "address")
	config.Browser.Path = filepath.Join(t.TempDir(), "no-browser")
	config.Caps = []string{"all"}
	s, err := New(config)
	expect.NoError(t, err)
	t.Cleanup(func() {
		expect.NoError(t, s.Close())
		if _, err := os.Stat(config.LiveViewFile); err == nil {
			t.Error("the address has outlasted the server")
		}
	})
	return s, strings.TrimSpace(expect.Read(t, config.LiveViewFile))
}

// callWithin makes a client's call that may wait that long for a person.
func callWithin(t *testing.T, s *Server, limit time.Duration, tool string, arguments object) toolkit.Reply {
	c := s.newCall(t.Context(), tool)
	c.AnswerBy = time.Now().Add(limit)
	m, err := s.route(c, arguments)
	expect.NoError(t, err)
	if !c.Detached {
		defer m.calls.Done()
	}
	return s.invoke(c, arguments)
}

func wantRefusal(t *testing.T, reply toolkit.Reply, code string) {
	t.Helper()
	if reply.Failure == nil || reply.Failure.Code != code || reply.Failure.Outcome != browser.NotStarted {
		t.Errorf("got %s, want %s and not_started", reply.Value(), code)
	}
}

func openSocket(t *testing.T, address string) *websocket.Conn {
	//nolint:bodyclose // the library closes the body
	conn, _, err := websocket.Dial(t.Context(), strings.Replace(address, "/?", "/socket?", 1), nil)
	expect.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func TestPauseHoldsEveryWayIn(t *testing.T) {
	s, address := liveServer(t, Config{Toolset: playwrightToolset, MoreSessions: []Config{{Name: "other"}}})
	// This viewer reads nothing, which must hold nobody up.
	expect.NoError(t, wsjson.Write(t.Context(), openSocket(t, address), object{"type": "pause", "all": true}))
	browsertest.Eventually(t, "the pause", func() bool { return s.sessions.all()[1].Hold().Paused })

	navigation := object{"url": "http://127.0.0.1:1/"}
	for tool, arguments := range map[string]object{
		"browser_navigate": navigation,
		"browser_tabs":     {"action": "new", "session": "other"},
		"batch":            {"steps": []object{{"tool": "browser_navigate", "arguments": navigation}}},
		"open_session":     {},
	} {
		wantRefusal(t, callWithin(t, s, 10*time.Millisecond, tool, arguments), browser.CodePaused)
	}
	if reply := callWithin(t, s, 0, "browser_tabs", object{"action": "list"}); reply.Failure != nil {
		t.Errorf("reading failed: %s", reply.Value())
	}

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	recording := `{"version": 1, "steps": [{"tool": "navigate", "arguments": {"url": "http://127.0.0.1:1/"}}]}`
	expect.Error(t, s.Replay(ctx, []byte(recording), io.Discard), "outcome not_started")
	if ctx.Err() == nil {
		t.Error("the replay did not wait")
	}
}

func TestCardOutlastsItsCall(t *testing.T) {
	s, address := liveServer(t, Config{})
	asked := object{"message": "Which code?"}
	wantRefusal(t, callWithin(t, s, time.Millisecond, "ask_user", asked), browser.CodeNoAnswer)

	conn := openSocket(t, address)
	var state struct{ Cards []struct{ ID string } }
	for len(state.Cards) == 0 {
		expect.NoError(t, wsjson.Read(t.Context(), conn, &state))
	}
	answer := object{"type": "answer", "card": state.Cards[0].ID, "accept": true, "text": "4711"}
	expect.NoError(t, wsjson.Write(t.Context(), conn, answer))
	browsertest.Eventually(t, "word of the answer", func() bool { return len(s.session.TakeNotices()) > 0 })

	wantRefusal(t, callWithin(t, s, time.Millisecond, "ask_user", object{"message": "Pay?"}), browser.CodeNoAnswer)
	if got := string(callWithin(t, s, time.Minute, "ask_user", asked).Value()); !strings.Contains(got, "4711") {
		t.Errorf("the repeat got %s", got)
	}
	// An answer counts once.
	wantRefusal(t, callWithin(t, s, time.Millisecond, "ask_user", asked), browser.CodeNoAnswer)
}

func TestLiveViewLetsInOnlyItsOwnPage(t *testing.T) {
	_, address := liveServer(t, Config{})
	bare, _, _ := strings.Cut(address, "?")
	socket := strings.Replace(address, "/?", "/socket?", 1)
	for _, c := range []struct {
		url, host, origin string
		want              int
	}{
		{url: address, want: http.StatusOK},
		{url: address, host: "localhost:9000", want: http.StatusOK},
		{url: bare, want: http.StatusUnauthorized},
		{url: bare + "socket", want: http.StatusUnauthorized},
		{url: address + "0", want: http.StatusUnauthorized},
		{url: address, host: "rebound.test", want: http.StatusForbidden},
		{url: socket, origin: "http://site.test", want: http.StatusForbidden},
		{url: socket, origin: "http://127.0.0.1:1", want: http.StatusForbidden},
		{url: socket, origin: "null", want: http.StatusForbidden},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url, nil)
		request.Close = true
		request.Host = c.host
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		expect.NoError(t, err)
		_ = response.Body.Close()
		hasPolicy := strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'")
		if response.StatusCode != c.want || hasPolicy != (c.want == http.StatusOK) {
			t.Errorf("%+v: got %d with %v", c, response.StatusCode, response.Header)
		}
	}
}

func TestLiveViewRefusesBadSettings(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "address")
	expect.Error(t, Config{LiveViewFile: file}.Check(), "only with --live-view")
	expect.Error(t, Config{LiveView: "localhost"}.Check(), "HOST:PORT")
	expect.Error(t, Config{LiveView: "127.0.0.1:70000"}.Check(), "HOST:PORT")
	expect.Error(t, Config{LiveView: "0", LiveViewFile: file, Uploads: guard.Roots{dir}}.Check(), "--upload-dir")
	_, err := New(Config{LiveView: "0", LiveViewFile: dir})
	expect.Error(t, err, "--live-view-file")
	_, err = New(Config{LiveView: browsertest.NewSite(t).URL})
	expect.Error(t, err, "Stop what uses that port")
}
