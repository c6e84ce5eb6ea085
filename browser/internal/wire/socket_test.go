package wire

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

func TestSocketSkipsALongMessageUnlessItIsAPausedUpload(t *testing.T) {
	const (
		start = pausedStart + `,"params":{"request":{"headers":{}`
		end   = `,"initialPriority":"High"},"frameId":"F"}}`
	)
	long := strings.Repeat("x", pausedHead+100)
	browser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		for _, message := range []string{long, start + `,"postData":"` + long + `"` + end, "next"} {
			_ = conn.Write(t.Context(), websocket.MessageText, []byte(message))
		}
	}))
	defer browser.Close()
	conn, _, err := websocket.Dial(t.Context(), browser.URL, nil) //nolint:bodyclose // The library closes it.
	if err != nil {
		t.Fatal(err)
	}
	socket := NewSocket(conn)
	defer socket.Close()
	socket.limit = pausedHead

	for _, want := range []string{start + end, "next"} {
		if got, err := socket.Read(); string(got) != want {
			t.Errorf("got %.200q and %v, want %q", got, err, want)
		}
	}
}
