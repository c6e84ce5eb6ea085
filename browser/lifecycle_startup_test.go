package browser

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
)

func TestACallIsToldToCallAgainAndThenHearsWhyTheDownloadFailed(t *testing.T) {
	t.Parallel()
	mirror := browsertest.NewSite(t)
	finish := make(chan struct{})
	mirror.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".sha256") {
			_, _ = io.WriteString(w, strings.Repeat("0", 64))
			return
		}
		w.Header().Set("Content-Length", "100")
		_, _ = w.Write(make([]byte, 25))
		w.(http.Flusher).Flush()
		select {
		case <-finish:
			_, _ = w.Write(make([]byte, 75))
		case <-r.Context().Done():
		}
	})
	b := New(Config{Source: download.Source{Mirror: mirror.URL, CacheDir: t.TempDir()}})
	defer b.Close()
	open := func() *Error {
		_, err := b.Open(WithStartupLimit(t.Context(), 20*time.Millisecond))
		return AsError(err, NotStarted)
	}

	browsertest.Eventually(t, "an answer with the progress", func() bool {
		failure := open()
		if failure.Code != CodeNotReady || !strings.Contains(failure.Message, "call again") {
			t.Fatalf("a waiting call gave %+v", failure)
		}
		return strings.Contains(failure.Message, "(25%)")
	})
	status := b.Status()
	want := DownloadProgress{Bytes: 25, Total: 100, Percent: 25}
	if status.Download == nil || *status.Download != want || !strings.Contains(status.Reason, "not downloaded yet") {
		t.Errorf("the status is %+v", status)
	}

	close(finish)
	browsertest.Eventually(t, "the failure in the status", func() bool { return b.Status().Problem != "" })
	asked := len(mirror.Requests(""))
	expect.Error(t, open(), "checksum mismatch")
	if len(mirror.Requests("")) != asked || b.Status().Problem != "" {
		t.Errorf("the failure was not reported once, in place of a new download: %+v", b.Status())
	}
}

func TestARouteIsAddedWithoutWaitingForTheDownload(t *testing.T) {
	t.Parallel()
	mirror := browsertest.NewSite(t)
	mirror.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("0", 64))
		if !strings.HasSuffix(r.URL.Path, ".sha256") {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	})
	b := New(Config{Source: download.Source{Mirror: mirror.URL, CacheDir: t.TempDir()}})
	defer b.Close()
	_, err := b.Open(WithStartupLimit(t.Context(), time.Millisecond))
	expect.Error(t, err, "call again")
	browsertest.Eventually(t, "the download to begin", func() bool { return b.Status().Download != nil })

	if _, err := b.AddRoute(t.Context(), Route{Pattern: "*/ads/*", Abort: true}); err != nil {
		t.Fatal(err)
	}
	if status := b.Status(); status.Download == nil || len(b.Routes()) != 1 {
		t.Errorf("the routes are %v, and the status is %+v", b.Routes(), status)
	}
}
