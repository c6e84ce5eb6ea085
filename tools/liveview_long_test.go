//go:build long

package tools_test

import (
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func TestLongTakeOverPastesAndTellsOfAChooser(t *testing.T) {
	w := watch(t, func(*tools.Config) {})
	frame := w.site.Page("/frame", `<input style="position: fixed; inset: 0; width: 100%; height: 100%"
		onpaste="event.preventDefault(); tell('code ' + event.clipboardData.getData('text'))" oninput="tell('twice')">`)
	w.shows(`<iframe src="`+strings.Replace(frame, "127.0.0.1", "localhost", 1)+`"></iframe>
		<input onpaste="tell('offered')" oninput="tell(value)"><input type=file>`, 200)
	w.takeOver()
	w.person.OK("fill_form", args{"fields": []args{{"target": `role=textbox[name="Address"]`, "value": "471108"}}})
	w.keys("ControlOrMeta+a", "ControlOrMeta+c", "Escape")

	w.clickRow(0)
	w.keys("ControlOrMeta+v")
	told(t, w.site, "code 471108")
	w.keys("Tab", "ControlOrMeta+v")
	same(t, len(w.site.Told(3)), 3)
	w.clickRow(2)
	w.sees("error", "asks for a file")
	w.handBack()
	same(t, script(w.agent, "document.querySelector('input').value"), "471108")
	same(t, len(w.site.Requests("/told")), 3)
}

// relay forwards a port to an address, and returns its own. After cut(true) it drops every connection.
func relay(t *testing.T, to string) (address string, cut func(bool)) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	var mu sync.Mutex
	var open []net.Conn
	isCut := false
	cut = func(now bool) {
		mu.Lock()
		defer mu.Unlock()
		isCut = now
		for _, conn := range open {
			_ = conn.Close()
		}
	}
	forward := func(near net.Conn) {
		mu.Lock()
		defer mu.Unlock()
		far, err := net.Dial("tcp", to)
		if err != nil {
			_ = near.Close()
			return
		}
		open = append(open, near, far)
		if isCut {
			_ = near.Close()
		}
		go func() { _, _ = io.Copy(near, far) }()
		go func() { _, _ = io.Copy(far, near) }()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			forward(near)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		cut(true)
	})
	return listener.Addr().String(), cut
}

func TestLongLiveViewReconnects(t *testing.T) {
	w := watch(t, func(*tools.Config) {})
	view, _ := url.Parse(w.address)
	host, cut := relay(t, view.Host)
	w.person.Go(strings.Replace(w.address, view.Host, host, 1))
	w.shows("<p>Before", 200)
	w.press("button", "Pause")
	w.sees("status", "Paused")
	cut(true)
	w.sees("status", "Reconnecting")
	w.agent.OK("get_text", nil)
	cut(false)
	w.sees("status", "Paused")
	w.sees("calls", "get_text")
	w.press("button", "Resume")
	w.shows("<p>After", 100)
}
