package download

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	maxSmallFile     = 64 << 10
	maxRedirects     = 10
	progressInterval = 250 * time.Millisecond
)

var (
	errNoConnection = errors.New("can't connect")
	errBadRedirect  = errors.New("redirect refused")
	errBadRange     = errors.New("the mirror does not have the range asked for")
)

func (r release) transport() *http.Transport {
	return &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		TLSClientConfig:   &tls.Config{RootCAs: r.roots},
		ForceAttemptHTTP2: true,
		// A mirror may label a .tar.gz as gzip-encoded; the checksum is of the bytes as stored.
		DisableCompression: true,
		DisableKeepAlives:  true,
	}
}

// responseBody is the body of a successful response. A read fails once it has been idle too long.
type responseBody struct {
	body io.ReadCloser
	// offset is where in the file the body begins, and size is that of the whole file, or -1.
	offset   int64
	size     int64
	idle     time.Duration
	watchdog *time.Timer
	cancel   context.CancelCauseFunc
}

func (r *responseBody) Read(p []byte) (int, error) {
	r.watchdog.Reset(r.idle)
	defer r.watchdog.Stop()
	return r.body.Read(p)
}

func (r *responseBody) Close() error {
	defer r.cancel(nil)
	return r.body.Close()
}

// get requests a file and gives each hop the stated time to answer. Its error
// wraps ErrUnavailable when the file is out of reach or not there.
func (r release) get(ctx context.Context, file *url.URL, timeout time.Duration) (*responseBody, error) {
	return r.getFrom(ctx, file, 0, timeout)
}

// getFrom is get for the part of a file from offset on. A mirror may send the whole file all the same.
func (r release) getFrom(
	parent context.Context, file *url.URL, offset int64, timeout time.Duration,
) (*responseBody, error) {
	ctx, cancel := context.WithCancelCause(parent)
	watchdog := time.AfterFunc(timeout, func() { cancel(errors.New("timed out")) })
	defer watchdog.Stop()
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request, err := http.NewRequestWithContext(
		httptrace.WithClientTrace(ctx, trace),
		http.MethodGet,
		file.String(),
		nil,
	)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	request.Header.Set("User-Agent", "chromiumfish-mcp")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	client := http.Client{Transport: r.transport(), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		watchdog.Reset(timeout)
		return checkRedirect(next, via)
	}}

	response, err := client.Do(request) //nolint:bodyclose // responseBody closes it
	if err != nil {
		cancel(nil)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		switch {
		case parent.Err() != nil:
			return nil, parent.Err()
		case errors.Is(err, errBadRedirect):
			return nil, fmt.Errorf("%s: %w", file.Redacted(), err)
		case !connected.Load():
			return nil, unavailableError{fmt.Errorf("%w to %s: %w", errNoConnection, file.Host, err)}
		}
		return nil, unavailableError{fmt.Errorf("%s: %w", file.Redacted(), err)}
	}
	body := &responseBody{
		body:     response.Body,
		size:     response.ContentLength,
		idle:     r.limits.idle,
		watchdog: watchdog,
		cancel:   cancel,
	}
	status := response.StatusCode
	if status == http.StatusOK {
		return body, nil
	}
	if size, ok := restFrom(response, offset); ok {
		body.offset = offset
		body.size = size
		return body, nil
	}
	body.Close()
	return nil, statusError(file, status)
}

// restFrom reports whether a response holds all of a file from offset on, and gives the whole file's size.
func restFrom(response *http.Response, offset int64) (size int64, ok bool) {
	var first, last int64
	_, err := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size)
	return size, err == nil && response.StatusCode == http.StatusPartialContent && first == offset && last == size-1
}

func statusError(file *url.URL, status int) error {
	err := fmt.Errorf("%s answered %d %s", file.Redacted(), status, http.StatusText(status))
	switch {
	case status == http.StatusPartialContent || status == http.StatusRequestedRangeNotSatisfiable:
		return fmt.Errorf("%w: %w", errBadRange, err)
	case status == http.StatusNotFound || status == http.StatusGone:
		return unavailableError{fmt.Errorf("%w (not published there)", err)}
	case status >= http.StatusInternalServerError:
		return unavailableError{err}
	}
	return fmt.Errorf("%w; try again later or use another mirror", err)
}

// unavailableError is ErrUnavailable with a cause that can be taken out again.
type unavailableError struct{ cause error }

func (e unavailableError) Error() string   { return ErrUnavailable.Error() + ": " + e.cause.Error() }
func (e unavailableError) Unwrap() []error { return []error{ErrUnavailable, e.cause} }

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("%w: more than %d in a row", errBadRedirect, maxRedirects)
	}
	if via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return fmt.Errorf("%w: it leads from https to %s", errBadRedirect, next.URL.Scheme)
	}
	return nil
}

// getSmall reads a checksum or a manifest whole.
func (r release) getSmall(ctx context.Context, file *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, r.limits.idle)
	defer cancel()
	body, err := r.get(ctx, file, r.limits.reach)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	body.idle = r.limits.reach
	return io.ReadAll(io.LimitReader(body, maxSmallFile))
}
