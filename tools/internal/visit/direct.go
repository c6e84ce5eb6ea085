package visit

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

const (
	// maxDirectBytes is more than a sitemap may have, so that its reader sees when one is too large.
	maxDirectBytes = 64 << 20
	maxRedirects   = 10
	robotsTimeout  = 30 * time.Second
	fileTimeout    = 5 * time.Minute
)

var (
	_ crawl.FileFetcher = Direct{}

	errOtherHost = errors.New("it redirects to a host that is not allowed; add that with --allowed-host")
)

// Direct is the Fetcher of a dry run. It loads robots.txt files and sitemaps with no browser, through the session's
// proxy and within its hosts.
type Direct struct{ Session *session.Session }

// Fetch fails, since pages need the browser.
func (Direct) Fetch(context.Context, string) (crawl.Page, error) {
	return crawl.Page{}, crawl.Fatal(errors.New("a dry run loads no page"))
}

// Robots takes a redirect to a host that is not allowed for no file, as a Visitor does.
func (d Direct) Robots(ctx context.Context, address string) (int, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, robotsTimeout)
	defer cancel()
	status, body, err := d.FetchFile(ctx, address, openGate{})
	if errors.Is(err, errOtherHost) {
		return http.StatusNotFound, nil, nil
	}
	return status, body, err
}

// FetchFile puts the request, and each redirect, before the gate.
func (d Direct) FetchFile(ctx context.Context, address string, gate crawl.Gate) (int, []byte, error) {
	config := d.Session.Config.Browser
	admit := supervisor{gate: gate}.Admit
	if err := admit(ctx, address); err != nil {
		return 0, nil, err
	}
	client := config.Proxy.ClientTrusting(config.Roots())
	client.Timeout = fileTimeout
	client.CheckRedirect = func(next *http.Request, before []*http.Request) error {
		switch {
		case len(before) > maxRedirects:
			return crawl.Permanent(errors.New("it keeps redirecting"))
		case !config.Hosts.Allows(next.URL):
			return crawl.Permanent(errOtherHost)
		}
		return admit(ctx, next.URL.String())
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, nil, crawl.Permanent(err)
	}
	request.Header.Set("User-Agent", "chromiumfish-mcp")
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if crawl.IsOutage(response.StatusCode) {
		return 0, nil, crawl.OutageError{Status: response.StatusCode, RetryAfter: response.Header.Get("Retry-After")}
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDirectBytes))
	return response.StatusCode, body, err
}
