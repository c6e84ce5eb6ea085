package download

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strings"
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
)

var transport = &http.Transport{
	Proxy: http.ProxyFromEnvironment,
	// A mirror may label a .tar.gz as gzip-encoded; the checksum is of the bytes as stored.
	DisableCompression: true,
	DisableKeepAlives:  true,
}

// reply is the body of a 200 answer. A read fails once it has been idle too long.
type reply struct {
	body     io.ReadCloser
	size     int64
	idle     time.Duration
	watchdog *time.Timer
	cancel   context.CancelCauseFunc
}

func (r *reply) Read(p []byte) (int, error) {
	r.watchdog.Reset(r.idle)
	defer r.watchdog.Stop()
	return r.body.Read(p)
}

func (r *reply) Close() error {
	defer r.cancel(nil)
	return r.body.Close()
}

// get requests a file and gives each hop the stated time to answer. Its error
// wraps ErrUnavailable when the file is out of reach or not there.
func (r release) get(parent context.Context, file *url.URL, patience time.Duration) (*reply, error) {
	ctx, cancel := context.WithCancelCause(parent)
	watchdog := time.AfterFunc(patience, func() { cancel(errors.New("timed out")) })
	defer watchdog.Stop()
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request, err := http.NewRequestWithContext(httptrace.WithClientTrace(ctx, trace), http.MethodGet, file.String(), nil)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	request.Header.Set("User-Agent", "chromiumfish-mcp")
	client := http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		watchdog.Reset(patience)
		return checkRedirect(next, via)
	}}

	response, err := client.Do(request) //nolint:bodyclose // the reply closes it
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
	body := &reply{body: response.Body, size: response.ContentLength, idle: r.limits.idle, watchdog: watchdog, cancel: cancel}
	status := response.StatusCode
	if status == http.StatusOK {
		return body, nil
	}
	body.Close()
	err = fmt.Errorf("%s answered %d %s", file.Redacted(), status, http.StatusText(status))
	switch {
	case status == http.StatusNotFound || status == http.StatusGone:
		return nil, unavailableError{fmt.Errorf("%w (not published there)", err)}
	case status >= http.StatusInternalServerError:
		return nil, unavailableError{err}
	}
	return nil, fmt.Errorf("%w; try again later or use another mirror", err)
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

// checksum returns the SHA-256 published beside a file, in lower-case hex.
func (r release) checksum(ctx context.Context, file *url.URL) (string, error) {
	sumFile := *file
	sumFile.Path += ".sha256"
	if sumFile.RawPath != "" {
		sumFile.RawPath += ".sha256"
	}
	text, err := r.getSmall(ctx, &sumFile)
	if err == nil {
		if sum, ok := parseChecksum(string(text)); ok {
			return sum, nil
		}
		err = fmt.Errorf("%s does not start with a SHA-256 in hex", sumFile.Redacted())
	}
	if errors.Is(err, errNoConnection) {
		return "", err
	}

	// Only the file itself can tell an absent release from an unverifiable one.
	body, fileErr := r.get(ctx, file, r.limits.reach)
	if fileErr != nil {
		return "", fileErr
	}
	body.Close()
	if unavailable, ok := errors.AsType[unavailableError](err); ok {
		err = unavailable.cause
	}
	return "", fmt.Errorf("no checksum, so nothing was installed (%w); try again, or use a mirror that has the .sha256 file", err)
}

func parseChecksum(text string) (string, bool) {
	fields := strings.Fields(strings.TrimPrefix(text, "\ufeff"))
	if len(fields) == 0 {
		return "", false
	}
	sum, err := hex.DecodeString(fields[0])
	return hex.EncodeToString(sum), err == nil && len(sum) == sha256.Size
}

// save streams a file to path and checks it against its checksum. The caller
// removes path after a failure.
func (r release) save(ctx context.Context, file *url.URL, checksum, path string, limit int64, progress Progress) error {
	body, err := r.get(ctx, file, r.limits.idle)
	if err != nil {
		return err
	}
	defer body.Close()
	tooLarge := fmt.Errorf("%s is larger than the limit of %d bytes; check the mirror", file.Redacted(), limit)
	if body.size > limit {
		return tooLarge
	}
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	defer out.Close()

	hash := sha256.New()
	counter := &meter{progress: progress, total: body.size}
	size, err := io.Copy(io.MultiWriter(counter, hash, out), io.LimitReader(body, limit+1))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && counter.done == 0:
		return unavailableError{fmt.Errorf("%s sent nothing: %w", file.Redacted(), err)}
	case err != nil:
		return fmt.Errorf("the download of %s stopped after %d bytes (%w); try again", file.Redacted(), size, err)
	case size > limit:
		return tooLarge
	}
	progress(size, body.size)
	if got := hex.EncodeToString(hash.Sum(nil)); got != checksum {
		return fmt.Errorf("checksum mismatch, so nothing was installed: %s has SHA-256 %s but should have %s; try again or use another mirror",
			file.Redacted(), got, checksum)
	}
	return errors.Join(out.Sync(), out.Close())
}

// meter counts the bytes written to it and reports them now and then.
type meter struct {
	progress    Progress
	done, total int64
	reported    time.Time
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	// save reports the last byte itself.
	if m.done != m.total && time.Since(m.reported) >= progressInterval {
		m.reported = time.Now()
		m.progress(m.done, m.total)
	}
	return len(p), nil
}
