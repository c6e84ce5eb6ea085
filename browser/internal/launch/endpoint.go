package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

const (
	// browserSocketPath starts the address of a browser's socket. The rest is new in each run of the browser.
	browserSocketPath = "/devtools/browser"
	maxVersionReply   = 64 << 10
)

// Endpoint is the debugging address of a running browser.
type Endpoint struct {
	address url.URL
}

// ParseEndpoint reads an http or ws address. Its errors never repeat the address, which may hold a token.
func ParseEndpoint(text string) (*Endpoint, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Hostname() == "" || !isEndpointScheme(address.Scheme) {
		return nil, errors.New("write the browser's debugging address as http://127.0.0.1:9222, " +
			"or as ws://127.0.0.1:9222/devtools/browser/ID")
	}
	if port := address.Port(); port != "" {
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return nil, errors.New("the port must be a number from 1 to 65535")
		}
	}
	if strings.HasPrefix(address.Path, "/devtools/page/") {
		return nil, fmt.Errorf("that is the address of one tab. Give the browser's, such as http://%s", address.Host)
	}
	return &Endpoint{address: *address}, nil
}

func isEndpointScheme(scheme string) bool {
	return scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss"
}

// String leaves out all but the scheme and the host, since the rest may open the browser to whoever reads it.
func (e *Endpoint) String() string { return e.address.Scheme + "://" + e.address.Host }

// Place is equal for two addresses that are known to lead to one browser.
func (e *Endpoint) Place() string {
	host := strings.ToLower(e.address.Hostname())
	if host == "localhost" {
		host = "127.0.0.1"
	}
	return fmt.Sprintf("%s:%s%s?%s", host, e.address.Port(), e.basePath(), e.address.RawQuery)
}

// basePath is the part of the path that a gateway has put before the browser's own.
func (e *Endpoint) basePath() string {
	base, _, _ := strings.Cut(e.address.Path, browserSocketPath)
	return strings.TrimSuffix(strings.TrimSuffix(base, "/"), "/json/version")
}

// dial opens the browser's socket. A ws address that the browser doesn't know, as after a restart, is looked up anew.
func (e *Endpoint) dial(ctx context.Context) (*websocket.Conn, error) {
	// This uses no proxy of the environment's, and follows no redirect to another server.
	client := &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if strings.HasPrefix(e.address.Scheme, "ws") {
		conn, answered, err := dialSocket(ctx, client, e.address)
		if err == nil || !answered {
			return conn, err
		}
	}
	address, err := e.lookUpSocket(ctx, client)
	if err != nil {
		return nil, err
	}
	conn, _, err := dialSocket(ctx, client, address)
	return conn, err
}

// dialSocket also says whether a server answered.
func dialSocket(ctx context.Context, client *http.Client, address url.URL) (*websocket.Conn, bool, error) {
	//nolint:bodyclose // The library closes it.
	conn, response, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPClient: client})
	return conn, response != nil, withoutAddress(err)
}

// lookUpSocket asks the browser for its socket. It takes only the path, so that no answer leads to another host.
func (e *Endpoint) lookUpSocket(ctx context.Context, client *http.Client) (url.URL, error) {
	address := e.address
	address.Scheme = strings.Replace(address.Scheme, "ws", "http", 1)
	address.Path = e.basePath() + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return address, withoutAddress(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return address, withoutAddress(err)
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	// An answer that is not this JSON leaves the field empty, which is reported below.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxVersionReply)).Decode(&version)
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return address, fmt.Errorf(
			"what answers there is no debugging port: /json/version (HTTP %d) names no socket", response.StatusCode)
	}
	address.Path = socket.Path
	if socket.RawQuery != "" {
		address.RawQuery = socket.RawQuery
	}
	return address, nil
}

// withoutAddress drops the URL that net/http puts in its errors.
func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
