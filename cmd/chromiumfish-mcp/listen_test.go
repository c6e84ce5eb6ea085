package main_test

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const listenToken = "0123456789abcdef0123"

// saved writes a file into a folder of its own, and returns its path.
func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	expect.Write(t, path, text)
	return path
}

func listen(t *testing.T, flags ...string) *toolstest.Listener {
	t.Helper()
	flags = append([]string{"--pace", "fast", "--listen", "0"}, flags...)
	return toolstest.StartListener(t, toolstest.Command(t, nil, flags...))
}

func TestListenRefusesABadSetUp(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	defer taken.Close()
	token := saved(t, listenToken)
	config := func(tokenFile string) string {
		return saved(t, "[sessions.a]\n[sessions.b]\ntoken-file = '"+tokenFile+"'")
	}
	for want, flags := range map[string][]string{
		"needs --token-file":     {"--listen", "127.0.0.1:0"},
		"is empty":               {"--listen", "0", "--token-file", saved(t, "\ufeff \r\n")},
		"several words or lines": {"--listen", "0", "--token-file", saved(t, "# ours\n"+listenToken)},
		"ASCII":                  {"--listen", "0", "--token-file", saved(t, "“"+listenToken+"”")},
		"no such file":           {"--listen", "0", "--token-file", token + ".txt"},
		"HOST:PORT":              {"--listen", "http://localhost:8931/mcp", "--token-file", token},
		"up to 65535":            {"--listen", "70000", "--token-file", token},
		"already in use":         {"--listen", taken.Addr().String(), "--token-file", token},
		"--allow-insecure-http":  {"--listen", "0.0.0.0:0", "--token-file", token},
		"not on loopback":        {"--listen", ":0", "--token-file", token},
		"go together":            {"--listen", "0", "--token-file", token, "--tls-cert", token},
		"as PEM":                 {"--listen", "0", "--token-file", token, "--tls-cert", token, "--tls-key", token},
		"have the same token":    {"--listen", "0", "--token-file", token, "--config", config(token)},
		"session b: token-file":  {"--listen", "0", "--token-file", token, "--config", config("missing")},
		"line 3: token-file":     {"--listen", "0", "--config", config("")},
		"can't take --listen":    {"onboard", "--clients", "cursor", "--", "--listen", "0"},
	} {
		log := refuses(t, []string{"HOME=" + t.TempDir()}, flags...)
		has(t, log, want)
		lacks(t, log, listenToken)
	}
}

func TestListenReadsTokensAsPeopleSaveThem(t *testing.T) {
	config := saved(t, "[sessions.a]\n[sessions.b]\ntoken-file = 'b.token'\n[sessions.c]\ntoken-file = 'c.token'")
	expect.Write(t, filepath.Join(filepath.Dir(config), "b.token"), "\ufeffof-b\r\n\r\n")
	// This is what PowerShell's > writes.
	expect.Write(t, filepath.Join(filepath.Dir(config), "c.token"), "\xff\xfeo\x00f\x00-\x00c\x00\r\x00\n\x00")
	server := listen(t, "--config", config, "--token-file", saved(t, listenToken+"\n"))
	for token, session := range map[string]string{listenToken: "a", "of-b": "b", "of-c": "c"} {
		toolstest.Dial(t, server.Address, token).OK("get_status", nil).Is("session", session)
	}
	toolstest.Dial(t, server.Address, listenToken).OK("get_status", args{"session": "c"})
	has(t, server.Log(), "short enough to guess")
	lacks(t, server.Log(), "does not get its own", "of-b", listenToken)

	withoutOwnToken := listen(t, "--config", config)
	toolstest.Dial(t, withoutOwnToken.Address, "of-b").
		Fails("get_status", args{"session": "a"}, "no_such_session", "not_started")
	has(t, withoutOwnToken.Log(), "No token opens this session")
}

func TestListenServesTLS(t *testing.T) {
	// Its certificate is for example.com and 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	expect.NoError(t, err)
	asPEM := func(kind string, data []byte) string {
		return saved(t, "\ufeff"+string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})))
	}
	server := listen(t, "--token-file", saved(t, listenToken), "--listen-host", "MCP.test:443",
		"--tls-cert", asPEM("CERTIFICATE", lender.Certificate().Raw), "--tls-key", asPEM("PRIVATE KEY", key))
	for host, want := range map[string]string{
		"": "ok", "example.com": "ok", "mcp.test": "ok", "a.test": "--listen-host",
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.Address+"/healthz", nil)
		request.Host = host
		response, err := lender.Client().Do(request)
		expect.NoError(t, err)
		body, _ := io.ReadAll(response.Body)
		expect.NoError(t, response.Body.Close())
		has(t, string(body), want)
	}
}

func TestListenEndsCleanlyOnASignal(t *testing.T) {
	server := listen(t, "--token-file", saved(t, listenToken))
	site := browsertest.NewSite(t)
	c := toolstest.Dial(t, server.Address, listenToken)
	cutOff := make(chan error, 1)
	hanging := site.Handle("/hang", browsertest.Never)
	go func() {
		_, err := c.Try(t.Context(), "navigate", args{"url": hanging})
		cutOff <- err
	}()
	site.Await("/hang")
	browser := c.OK("get_status", nil).Get("pid").Int()
	silent, err := net.Dial("tcp", strings.TrimPrefix(server.Address, "http://"))
	expect.NoError(t, err)
	defer silent.Close()

	server.Stop()
	expect.Error(t, <-cutOff, "may have taken effect")
	if code := server.Cmd.ProcessState.ExitCode(); code != 0 || browsertest.Alive(browser) {
		t.Errorf("the server ended with code %d, and its browser is alive: %v", code, browsertest.Alive(browser))
	}
}
