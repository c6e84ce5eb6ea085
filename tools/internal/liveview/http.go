package liveview

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/gate"
)

//go:embed page/index.html page/style.css page/*.js
var pageFiles embed.FS

// ServeHTTP answers the page and its socket, to those who have the token.
func (v *View) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set(v.marker, "1")
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	switch {
	case !v.place.hosts().Allows(r):
		http.Error(w, "This host name is not allowed. Use the address in the server's log.", http.StatusForbidden)
	case !gate.SameOrigin(r):
		http.Error(w, "Requests from other sites are not allowed.", http.StatusForbidden)
	case !gate.SameToken(r.URL.Query().Get("token"), v.token):
		http.Error(w, "The token is missing or out of date. Use the address in the server's log.",
			http.StatusUnauthorized)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "Only GET is allowed.", http.StatusMethodNotAllowed)
	case r.URL.Path == "/":
		servePage(w)
	case r.URL.Path == "/socket":
		v.serveViewer(w, r)
	default:
		http.NotFound(w, r)
	}
}

// servePage sends one document, with a policy that lets nothing run or load but what that holds.
func servePage(w http.ResponseWriter) {
	style := pageFile("style.css")
	script := pageScript()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf(
		"default-src 'none'; script-src %s; style-src %s; img-src data:; connect-src 'self'; "+
			"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
		hashSource(script), hashSource(style)))
	parts := strings.NewReplacer(
		"<style></style>", "<style>"+style+"</style>",
		"<script></script>", "<script>"+script+"</script>",
	)
	_, _ = io.WriteString(w, parts.Replace(pageFile("index.html")))
}

// pageFile has the line ends that a browser hashes, also if the checkout had others.
func pageFile(name string) string {
	content, _ := pageFiles.ReadFile("page/" + name)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// pageScript joins the scripts, which share one scope.
func pageScript() string {
	var script strings.Builder
	script.WriteString("'use strict';\n")
	files, _ := pageFiles.ReadDir("page")
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".js") {
			script.WriteString(pageFile(file.Name()))
		}
	}
	return script.String() + "start();\n"
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
