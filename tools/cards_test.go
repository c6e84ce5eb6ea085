package tools_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestCardsBesideElicitation(t *testing.T) {
	for era, options := range map[string][]client.ClientOption{
		"newest": nil,
		"older":  {client.WithLegacyProtocolOnly()}, //nolint:staticcheck // older clients are still in use
	} {
		t.Run(era, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "address")
			u := user{make(chan string, 9), make(chan mcp.ElicitationResponseAction, 9)}
			defer close(u.actions)
			server := toolstest.Command(t, nil, "--caps", "human", "--live-view", "0", "--live-view-file", file)
			c := toolstest.Start(t, server, append(options, client.WithElicitationHandler(u))...)
			address := strings.TrimSpace(content(t, file))
			same(t, strings.Contains(c.Log(), address), true)

			u.actions <- mcp.ElicitationResponseActionAccept
			c.OK("ask_user", args{"message": "First?"}).Is("answer", "blue")

			//nolint:bodyclose // the library closes the body
			conn, _, err := websocket.Dial(t.Context(), strings.Replace(address, "/?", "/socket?", 1), nil)
			expect.NoError(t, err)
			defer func() { _ = conn.CloseNow() }()
			asked := begin(t.Context(), c.Client, "ask_user", args{"message": "Second?"})
			var state struct {
				Cards []struct{ ID, Message string }
			}
			for len(state.Cards) == 0 {
				expect.NoError(t, wsjson.Read(t.Context(), conn, &state))
			}
			same(t, state.Cards[0].Message, "Second?")
			answer := args{"type": "answer", "card": state.Cards[0].ID, "accept": true, "text": "green"}
			expect.NoError(t, wsjson.Write(t.Context(), conn, answer))
			asked().Is("answer", "green")
		})
	}
}
