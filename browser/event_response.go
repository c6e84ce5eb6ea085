package browser

import (
	"context"
	"mime"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	// fileTimeout is how long a file that we take from the browser gets to arrive.
	fileTimeout = 5 * time.Minute
	// maxShownPDF is the largest PDF that is shown as well as saved, since showing it passes it through memory.
	maxShownPDF = 32 << 20
)

// responseHeader returns the last value of a header of the paused response, or "".
func (e pausedRequest) responseHeader(name string) string {
	value := ""
	for _, h := range e.ResponseHeaders {
		if strings.EqualFold(h.Name, name) {
			value = h.Value
		}
	}
	return value
}

// isInlinePDF says whether the paused response is a PDF that the browser would show and not download.
func (e pausedRequest) isInlinePDF() bool {
	contentType := strings.ToLower(e.responseHeader("Content-Type"))
	disposition := strings.ToLower(e.responseHeader("Content-Disposition"))
	return strings.HasPrefix(contentType, "application/pdf") && !strings.HasPrefix(disposition, "attachment")
}

// isDownload says whether the paused response is one that the browser would surely save and not show.
func (e pausedRequest) isDownload() bool {
	mediaType, _, _ := mime.ParseMediaType(e.responseHeader("Content-Type"))
	disposition := strings.ToLower(e.responseHeader("Content-Disposition"))
	saved := []string{"application/octet-stream", "application/zip", "text/csv"}
	return strings.HasPrefix(disposition, "attachment") || slices.Contains(saved, mediaType)
}

// onDocumentResponse saves a PDF that a page is about to show, since the viewer hides its bytes from us.
// It stops a redirect to another program.
func (in *instance) onDocumentResponse(f *frame, e pausedRequest) {
	if f != nil && f.parent == nil && f.page.supervision != nil {
		in.superviseResponseLocked(f.page.supervision, e)
		return
	}
	if f != nil && f.page.isUsersTurnLocked() {
		in.proceed(e)
		return
	}
	if address := e.externalRedirect(); address != "" {
		in.abort(e)
		if f != nil {
			f.noteExternalLocked(address)
		}
		return
	}
	canSave := f != nil && f.parent == nil && e.ResponseStatusCode == 200 && in.config.OutputDir != ""
	// An attached browser would save a file among the user's own downloads.
	isDownload := in.isAttached() && e.isDownload()
	if !canSave || (!e.isInlinePDF() && !f.page.savesAll && !isDownload) {
		in.proceed(e)
		return
	}
	if isDownload {
		f.page.takenDownload = e.Request.URL
	}
	show := !f.page.savesAll && !isDownload
	in.b.spawn(func() { f.page.saveResponse(e, show) }, func() { in.abort(e) })
}

// saveResponse saves a paused response's body. With show it then hands the body to the page.
func (p *Page) saveResponse(e pausedRequest, show bool) {
	in := p.in
	ctx, cancel := context.WithTimeout(p.b.life, fileTimeout)
	defer cancel()
	ctx, stop := p.b.until(ctx, func() error {
		if p.abandoned {
			return context.Canceled
		}
		return nil
	})
	defer stop()
	id := proto.FetchRequestID(e.RequestID)
	var taken struct{ Stream string }
	if err := e.session.Call(ctx, proto.FetchTakeResponseBodyAsStream{RequestID: id}, &taken); err != nil {
		in.proceed(e)
		return
	}
	body, closeStream := openStream(ctx, e.session, taken.Stream)
	defer closeStream()
	name := fileName(e.responseHeader("Content-Disposition"), e.Request.URL, e.responseHeader("Content-Type"))
	saved, err := p.save(name, body)
	if err != nil || !show || saved.Bytes > maxShownPDF {
		in.abort(e)
		if !show {
			// A popup that was opened for the file has nothing else to show.
			p.b.update(func() { p.cancelNavigationLocked() })
		}
		return
	}
	content, err := os.ReadFile(saved.Path)
	if err != nil || len(content) == 0 {
		in.abort(e)
		return
	}
	p.b.update(func() {
		if r := p.requests.Open[e.NetworkID]; r != nil {
			r.PDFPath = saved.Path
		}
	})
	e.session.Post(wire.Command{Method: "Fetch.fulfillRequest", Params: wire.Params{
		"requestId":       id,
		"responseCode":    200,
		"responseHeaders": e.ResponseHeaders,
		"body":            content,
	}})
}
