package tools_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// An in-process client hands its context to the server, whose workers then run the progress function.
func TestPanicInAWorkerFailsOnlyItsWork(t *testing.T) {
	c, site := showing(t, "<p>Still here")
	ctx := browser.WithProgress(t.Context(), func(float64, float64, string) { panic("broken progress") })

	reading := begin(ctx, c, "read_pages", args{"urls": []string{site.URL}})
	reading().Is("ok", false).Is("code", "failed").Is("outcome", "unknown").Has("broken progress")

	// The first report of a wait is due after a second.
	waiting := begin(ctx, c, "wait_for", args{"condition": args{"kind": "time", "timeMs": 1200}})
	waiting().Is("ok", true)
	c.OK("get_text", nil).Has("Still here")
}

func TestCancelledCallLeavesTheNotice(t *testing.T) {
	server, err := tools.New(toolstest.Config(t))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	c := toolstest.Attach(t, server)
	site := browsertest.NewSite(t)
	c.Go(site.Page("/", "<p>Home"))
	kill(t, c.OK("get_status", nil).Get("pid").Int())
	// Reading a resource takes no notice.
	var request mcp.ReadResourceRequest
	request.Params.URI = "chromiumfish://pages"
	browsertest.Eventually(t, "the browser has exited", func() bool {
		pages, err := c.ReadResource(t.Context(), request)
		return err == nil && strings.Contains(pages.Contents[0].(mcp.TextResourceContents).Text, `"running":false`)
	})

	// A client stops waiting when it cancels. This call goes straight to the server, to know when it has ended.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	slow := site.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		cancel()
		browsertest.Never(w, r)
	})
	server.MCP().HandleMessage(ctx, fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":"c","method":"tools/call","params":{"name":"navigate","arguments":{"url":%q}}}`, slow))
	site.Await("/slow")

	c.OK("list_pages", nil).Has("exited unexpectedly", "page-1")
	c.OK("list_pages", nil).Is("notice", nil)
}

// slowUser answers a question once the channel under its message is closed.
type slowUser struct {
	asked   chan string
	answers map[string]chan struct{}
}

func (u slowUser) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	u.asked <- request.Params.Message
	select {
	case <-u.answers[request.Params.Message]:
		response := mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionAccept}
		return &mcp.ElicitationResult{ElicitationResponse: response}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestActionsWaitForEveryOpenQuestion(t *testing.T) {
	site := browsertest.NewSite(t)
	u := slowUser{
		asked:   make(chan string, 2),
		answers: map[string]chan struct{}{"First?": make(chan struct{}), "Second?": make(chan struct{})},
	}
	env := []string{"DISPLAY=" + browsertest.Display(t)}
	command := toolstest.Command(t, env, "--headed", "--pace", "fast", "--caps", "human")
	c := toolstest.Start(t, command, client.WithElicitationHandler(u)).Client
	c.Go(site.Page("/", "<p>Home"))
	next := site.Page("/next", "<p>Next")

	first := begin(t.Context(), c, "ask_user", args{"message": "First?"})
	<-u.asked
	second := begin(t.Context(), c, "ask_user", args{"message": "Second?"})
	<-u.asked
	leaving := begin(t.Context(), c, "navigate", args{"url": next})

	close(u.answers["First?"])
	first().Is("ok", true)
	c.OK("wait_for", args{"condition": args{"kind": "time", "timeMs": 500}})
	same(t, len(site.Requests("/next")), 0)

	close(u.answers["Second?"])
	second().Is("ok", true)
	leaving().Is("url", next)
}
