package tools_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const serverToken, sellerToken = "token-of-the-server", "token-of-the-seller"

// listenAsShop serves a buyer, and a seller that has its own token.
func listenAsShop(t *testing.T) string {
	t.Helper()
	buyer, seller := toolstest.Config(t), toolstest.Config(t)
	buyer.Name, seller.Name = "buyer", "seller"
	buyer.Caps = []string{"sessions", "human"}
	seller.Caps = []string{"sessions"}
	buyer.AllowEval = true
	buyer.MoreSessions = []tools.Config{seller}
	return toolstest.Listen(t, buyer,
		tools.Token{Value: serverToken}, tools.Token{Value: sellerToken, Session: "seller"})
}

func eachRevision() map[string][]client.ClientOption {
	return map[string][]client.ClientOption{
		statelessRevision: nil,
		sessionRevision:   {client.WithLegacyProtocolOnly()}, //nolint:staticcheck // older clients are still in use
	}
}

func TestHTTPChecksTokenHostAndOrigin(t *testing.T) {
	address := listenAsShop(t)
	port := address[strings.LastIndex(address, ":"):]
	p := newPeer(t, address, serverToken, statelessRevision)
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Authorization", "bearer  " + serverToken, 200},
		{"Authorization", "", 401},
		{"Authorization", "Bearer", 401},
		{"Authorization", "Bearer " + serverToken[1:], 401},
		{"Authorization", "Basic " + serverToken, 401},
		{"Host", "LocalHost" + port, 200},
		{"Host", "[::1]:9000", 200},
		{"Host", "shop.example" + port, 403},
		{"Host", "localhost.shop.example", 403},
		{"Host", "192.0.2.1" + port, 403},
		{"Origin", address, 200},
		{"Origin", "http://localhost" + port, 200},
		{"Origin", "http://localhost:1", 403},
		{"Origin", "https://shop.example" + port, 403},
		{"Origin", "null", 403},
		{"Sec-Fetch-Mode", "cors", 200},
		{"Sec-Fetch-Site", "same-origin", 403},
	} {
		changed := p.with(httpHeaders{c.header: c.value})
		for _, got := range []httpAnswer{changed.post(t.Context(), 1, "tools/list", args{}), changed.get("/metrics")} {
			if got.status != c.want {
				t.Errorf("%s: %s got %d, want %d: %.200s", c.header, c.value, got.status, c.want, got.body)
			}
		}
	}
	nobody := p.with(httpHeaders{"Authorization": ""})
	same(t, nobody.get("/healthz").body, "ok\n")
	expect.Contains(t, nobody.get("/mcp?access_token="+serverToken).header.Get("WWW-Authenticate"), "Bearer")
	same(t, p.get("/mcp").status, http.StatusMethodNotAllowed)
	expect.Contains(t, p.get("/sse").body, "/mcp")
	expect.Contains(t, p.get("/metrics").body, `chromiumfish_http_refused_total{reason="token"} 9`)
}

func TestHTTPRefusesBadMessages(t *testing.T) {
	p := newPeer(t, listenAsShop(t), serverToken, sessionRevision)
	for body, want := range map[string]int{
		`{"jsonrpc":"2.0","id":1,"method":"ping"}`:   200,
		`{"jsonrpc":"2.0","id":{},"method":"ping"}`:  400,
		`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`: 400,
		`{"jsonrpc":`:                400,
		``:                           400,
		strings.Repeat(" ", 4<<20+1): 413,
	} {
		if got := p.send(t.Context(), http.MethodPost, "/mcp", body); got.status != want {
			t.Errorf("%.50q got %d, want %d: %.200s", body, got.status, want, got.body)
		}
	}
}

func TestHTTPSessionIDs(t *testing.T) {
	address := listenAsShop(t)
	ping := func(p httpPeer) int { return p.post(t.Context(), 1, "ping", args{}).status }
	first := newPeer(t, address, serverToken, sessionRevision)
	stranger := first.with(httpHeaders{"Authorization": "Bearer " + sellerToken})
	same(t, ping(stranger), http.StatusNotFound)
	same(t, stranger.send(t.Context(), http.MethodDelete, "/mcp", "").status, http.StatusNotFound)
	same(t, ping(first.with(httpHeaders{"Mcp-Session-Id": ""})), http.StatusOK)
	same(t, ping(first), http.StatusOK)
	same(t, first.send(t.Context(), http.MethodDelete, "/mcp", "").status, http.StatusOK)
	same(t, ping(first), http.StatusNotFound)

	forgotten := newPeer(t, address, serverToken, sessionRevision)
	busy := newPeer(t, address, serverToken, sessionRevision)
	for i := range 512 {
		newPeer(t, address, serverToken, sessionRevision)
		if i == 300 {
			ping(busy)
		}
	}
	same(t, ping(forgotten), http.StatusNotFound)
	same(t, ping(busy), http.StatusOK)
}

func TestHTTPSessionTokenOpensThatSessionAlone(t *testing.T) {
	address := listenAsShop(t)
	all := toolstest.Dial(t, address, serverToken)
	buyersCopy := all.OK("open_session", nil).Str("session")
	all.OK("get_status", args{"session": buyersCopy})
	for _, options := range eachRevision() {
		seller := toolstest.Dial(t, address, sellerToken, options...)
		expect.Lacks(t, seller.Info.Instructions, "buyer")
		seller.OK("get_status", nil).Is("session", "seller")
		seller.OK("list_sessions", nil).Has("seller").Lacks("buyer")
		seller.Fails("get_status", args{"session": "buyer"}, "no_such_session", "not_started")
		seller.Fails("open_session", args{"from": "buyer"}, "no_such_session", "not_started")
		seller.Fails("close_session", args{"session": buyersCopy}, "no_such_session", "not_started")
		seller.OK("get_status", args{"session": seller.OK("open_session", nil).Str("session")})
		var read mcp.ReadResourceRequest
		read.Params.URI = "chromiumfish://sessions/buyer/status"
		_, err := seller.ReadResource(t.Context(), read)
		expect.Error(t, err, "no session")
	}
	own := newPeer(t, address, sellerToken, statelessRevision).get("/metrics").body
	expect.Contains(t, own, `chromiumfish_calls_total{session="seller",tool="get_status",code="ok"} 4`,
		`chromiumfish_throwaway_sessions{session="seller"} 2`)
	expect.Lacks(t, own, "buyer", "process_", "refused")
	expect.Contains(t, newPeer(t, address, serverToken, statelessRevision).get("/metrics").body,
		"# TYPE chromiumfish_calls_total counter", "go_goroutines",
		`chromiumfish_calls_total{session="buyer",tool="get_status",code="ok"} 1`,
		`chromiumfish_calls_total{session="seller",tool="get_status",code="no_such_session"} 2`,
		`chromiumfish_call_duration_seconds_count{session="buyer"} 2`)
}

func TestHTTPQuestionsReachTheirOwnClient(t *testing.T) {
	address := listenAsShop(t)
	for _, options := range eachRevision() {
		var users []user
		var pending []func() toolstest.Result
		for _, question := range []string{"first?", "second?"} {
			u := user{make(chan string, 1), make(chan mcp.ElicitationResponseAction, 1)}
			c := toolstest.Dial(t, address, serverToken, append(options, client.WithElicitationHandler(u))...)
			pending = append(pending, begin(t.Context(), c, "ask_user", args{"message": question}))
			expect.Contains(t, <-u.questions, question)
			users = append(users, u)
		}
		users[1].actions <- mcp.ElicitationResponseActionDecline
		pending[1]().Is("action", "decline")
		users[0].actions <- mcp.ElicitationResponseActionAccept
		pending[0]().Is("answer", "blue")
		toolstest.Dial(t, address, serverToken, options...).
			Fails("ask_user", args{"message": "third?"}, "elicitation_unavailable", "not_started")
	}
}
