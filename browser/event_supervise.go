package browser

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	// maxRepeatedRequests is how often a supervised page may come back to one address, as it does to set a cookie.
	maxRepeatedRequests = 4
	// maxReadPDF is the size in bytes of the largest PDF whose text is read.
	maxReadPDF = 2 * maxShownPDF
)

var errRedirectLoop = fault.Errorf(fault.NavigationFailed,
	"the page keeps redirecting in a loop and never comes to rest. Check the address, or sign in first")

// IsRedirectLoop says whether a navigation failed because its page kept redirecting.
func IsRedirectLoop(err error) bool {
	return errors.Is(err, errRedirectLoop)
}

// Supervise puts a background page under s until ctx ends. After that, the page loads no document until it is
// supervised again. Time that a request spends with s counts against no timeout.
func (p *Page) Supervise(ctx context.Context, s Supervisor) error {
	isFirst := false
	p.b.update(func() {
		isFirst = p.supervision == nil
		p.supervision = &supervision{Supervisor: s, ctx: ctx, requested: map[string]int{}}
	})
	if !isFirst {
		return nil
	}
	return p.in.interceptAllDocuments(ctx)
}

// superviseRequestLocked holds a request for a document until the page's Supervisor has decided on it.
func (in *instance) superviseRequestLocked(f *frame, e pausedRequest) {
	s := f.page.supervision
	address := e.Request.URL
	isMain := f.parent == nil
	admit := s.AdmitFrame
	if isMain {
		admit = s.Admit
		s.requested[address]++
	}
	switch {
	case s.ctx.Err() != nil:
		in.abort(e)
		return
	case !isMain && hostOf(address) != hostOf(f.page.main.url):
		in.admitDocumentLocked(e)
		return
	case isMain && s.requested[address] > maxRepeatedRequests:
		s.refusal = errRedirectLoop
		in.abort(e)
		return
	}
	decideLocked := func(err error) {
		s.endHoldLocked()
		if err == nil {
			in.admitDocumentLocked(e)
			return
		}
		if isMain {
			s.refusal = err
		}
		in.abort(e)
	}
	s.beginHoldLocked()
	in.b.spawn(func() {
		err := fault.Catch(func() error { return admit(s.ctx, address) })
		in.b.update(func() { decideLocked(err) })
	}, nil)
}

// superviseResponseLocked lets a page through, and takes a file away from the browser, which would save it.
func (in *instance) superviseResponseLocked(s *supervision, e pausedRequest) {
	contentType := e.responseHeader("Content-Type")
	disposition := e.responseHeader("Content-Disposition")
	mediaType, _, _ := mime.ParseMediaType(contentType)
	file := File{
		URL:        e.Request.URL,
		Name:       fileName(disposition, e.Request.URL, ""),
		MediaType:  mediaType,
		Attachment: strings.HasPrefix(strings.ToLower(disposition), "attachment"),
	}
	raw, canBeRaw := s.Supervisor.(RawSupervisor)
	isPage := isShownAsText(mediaType) && !file.Attachment && (!canBeRaw || !raw.WantsRaw())
	if e.ResponseStatusCode != http.StatusOK || isPage {
		in.proceed(e)
		return
	}
	finishLocked := func() {
		s.endHoldLocked()
		s.file = &file
		in.abort(e)
	}
	s.beginHoldLocked()
	in.b.spawn(func() {
		if s.Reads(file) {
			file.Body, file.Err = in.readResponse(s.ctx, e)
		}
		in.b.update(finishLocked)
	}, finishLocked)
}

// isShownAsText says whether a type may be a page. With no type, the browser goes by the content.
func isShownAsText(mediaType string) bool {
	shown := []string{"", "application/json", "application/xml", "application/javascript", "multipart/x-mixed-replace"}
	return slices.Contains(shown, mediaType) || strings.HasPrefix(mediaType, "text/") ||
		strings.HasSuffix(mediaType, "+xml") || strings.HasSuffix(mediaType, "+json")
}

// readResponse reads a paused response's body into memory.
func (in *instance) readResponse(ctx context.Context, e pausedRequest) ([]byte, error) {
	limit := min(in.config.MaxDownload, maxReadPDF)
	tooLarge := fault.Errorf(fault.Limit, "the file is over the limit of %d bytes", limit)
	// With no length given, this is 0.
	promised, _ := strconv.ParseInt(e.responseHeader("Content-Length"), 10, 64)
	if promised > limit {
		return nil, tooLarge
	}
	tooSlow := fault.Errorf(fault.Limit, "the file did not arrive within %v", fileTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, fileTimeout, tooSlow)
	defer cancel()
	var taken struct{ Stream string }
	take := proto.FetchTakeResponseBodyAsStream{RequestID: proto.FetchRequestID(e.RequestID)}
	if err := e.session.Call(ctx, take, &taken); err != nil {
		return nil, err
	}
	stream, closeStream := openStream(ctx, e.session, taken.Stream)
	defer closeStream()
	body, err := io.ReadAll(io.LimitReader(stream, limit+1))
	size := int64(len(body))
	switch {
	case err != nil:
		return nil, err
	case size > limit:
		return nil, tooLarge
	case size < promised && e.responseHeader("Content-Encoding") == "":
		return nil, errors.New("the file broke off before its end")
	}
	return body, nil
}

// refuseDownloadLocked cancels what a supervised page's script, or a type that the browser can't show, has begun.
func (in *instance) refuseDownloadLocked(s *supervision, d *Download, address string) {
	s.file = &File{URL: address, Name: d.Name, Attachment: true}
	in.root.Post(proto.BrowserCancelDownload{GUID: d.guid})
	in.b.abandonDownloadLocked(d, downloadFailed)
}
