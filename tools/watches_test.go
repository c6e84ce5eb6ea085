package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// logMessages collects the log messages that a client gets.
func logMessages(c *toolstest.Client) chan string {
	messages := make(chan string, 100)
	c.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == "notifications/message" {
			messages <- fmt.Sprint(n.Params.AdditionalFields["data"])
		}
	})
	return messages
}

func nextMessageHas(t *testing.T, messages chan string, part string) {
	t.Helper()
	select {
	case message := <-messages:
		expect.Contains(t, message, part)
	case <-time.After(time.Minute):
		t.Fatalf("no notification came with %q", part)
	}
}

func TestAWatchTellsItsClientOfABackgroundTab(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	config := toolstest.Config(t)
	config.Caps = []string{"automation"}
	address := toolstest.Listen(t, config, tools.Token{Value: serverToken})
	listen := func() (*toolstest.Client, chan string) {
		connections := &http.Client{Transport: &http.Transport{}}
		t.Cleanup(connections.CloseIdleConnections)
		//nolint:staticcheck // Clients of the earlier protocol versions listen in this way.
		stream, err := transport.NewStreamableHTTP(address+"/mcp", transport.WithContinuousListening(),
			transport.WithHTTPBasicClient(connections),
			transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + serverToken}))
		expect.NoError(t, err)
		//nolint:staticcheck // only the older revisions have a stream
		c := toolstest.Connect(t, client.NewClient(stream, client.WithLegacyProtocolOnly()))
		return c, logMessages(c)
	}
	c, messages := listen()
	_, overheard := listen()
	same(t, c.Info.Capabilities.Logging != nil, true)

	c.Go(site.Page("/", `<button onclick="tell('clicked')">Go</button><script>
		new BroadcastChannel('news').onmessage =
			() => document.body.insertAdjacentHTML('beforeend', '<p>Ready')</script>`))
	button := c.OK("snapshot", nil).Ref("Go")
	c.Fails("watch_page", args{"selector": button}, "invalid_argument", "not_started")
	watched := c.OK("watch_page", args{"selector": "p"}).Is("present", false).Str("pageId")
	c.OK("open_page", args{"url": site.Page("/other", `<script>new BroadcastChannel('news').postMessage(1)</script>`)})
	nextMessageHas(t, messages, `"p" has appeared, and shows "Ready"`)
	c.OK("list_pages", nil).Is("pages.1.current", true)
	c.OK("click", args{"target": button, "pageId": watched}).Lacks("Ready")
	told(t, site, "clicked")
	c.OK("close_page", args{"pageId": watched})
	nextMessageHas(t, messages, "has ended")
	c.OK("list_watches", nil).Is("watches", []any{})
	same(t, len(overheard), 0)
}

func TestAWatchReloadsOnlyWhereNothingIsLost(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	var loads atomic.Int32
	hanging := make(chan struct{})
	shop := site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		stock := "Sold out"
		switch load := loads.Add(1); {
		case load == 2:
			close(hanging)
			<-r.Context().Done()
		case load > 2:
			stock = "In stock"
		}
		browsertest.HTML(`<p>`+stock+`<form method=post><input id=note><button>Save</button></form>`)(w, r)
	})
	c := toolstest.Start(t, toolstest.Command(t, nil, "--pace", "fast", "--caps", "automation")).Client
	messages := logMessages(c)
	ref := c.OK("navigate", args{"url": shop, "returnSnapshot": true}).Ref("Save")
	c.Fails("watch_page", args{"reloadEveryMs": 10}, "invalid_argument", "not_started")
	id := c.OK("watch_page", args{"text": "in stock", "reloadEveryMs": 1000}).Str("watchId")

	// A reload that the site never answers gives way to a call.
	<-hanging
	c.OK("get_text", nil).Has("Sold out")
	nextMessageHas(t, messages, "put off")
	nextMessageHas(t, messages, "has appeared")
	c.OK("type_text", args{"target": "#note", "text": "half"}).
		Has(id, "has appeared", "refs from before that are stale")
	c.Fails("click", args{"target": ref}, "stale_ref", "not_started")
	nextMessageHas(t, messages, "a field holds input")
	c.OK("type_text", args{"target": "#note", "text": " done", "clear": false, "submit": true}).Is("value", "half done")
	nextMessageHas(t, messages, "answer to a POST")
	c.Fails("watch_page", args{"reloadEveryMs": 1000}, "invalid_argument", "not_started")
	c.OK("unwatch", args{"watchId": id})
	c.Fails("unwatch", args{"watchId": id}, "invalid_argument", "not_started")
	var methods []string
	for _, request := range site.Requests("/") {
		methods = append(methods, request.Method)
	}
	same(t, strings.Count(strings.Join(methods, " "), "POST"), 1)
}
