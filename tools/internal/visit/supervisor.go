package visit

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

// supervisor puts a tab's requests before a crawl's Gate. It implements browser.Supervisor.
type supervisor struct {
	gate  crawl.Gate
	reads func(browser.File) bool
	// raw takes any answer as a file, and lets the browser show none.
	raw bool
}

func (s supervisor) Admit(ctx context.Context, address string) error {
	if err := s.gate.Allow(ctx, address); err != nil {
		return err
	}
	return s.gate.Wait(ctx, address)
}

// AdmitFrame does not wait, since a frame is a part of its page, as an image is.
func (s supervisor) AdmitFrame(ctx context.Context, address string) error {
	return s.gate.Allow(ctx, address)
}

func (s supervisor) BeforeNext(ctx context.Context, address string) error {
	return s.gate.Wait(ctx, address)
}

func (s supervisor) Reads(file browser.File) bool { return s.reads(file) }

func (s supervisor) WantsRaw() bool { return s.raw }

// openGate lets everything through at once.
type openGate struct{}

func (openGate) Allow(context.Context, string) error { return nil }
func (openGate) Wait(context.Context, string) error  { return nil }

// pausingGate is a Gate that also holds requests while a person has paused the session or taken it over.
type pausingGate struct {
	crawl.Gate
	session *session.Session
}

// Wait takes a new turn after a pause, or all the requests that were held would reach their host at once.
func (g pausingGate) Wait(ctx context.Context, address string) error {
	for {
		if err := g.session.AwaitRelease(ctx); err != nil {
			return err
		}
		if err := g.Gate.Wait(ctx, address); err != nil || !g.session.Hold().IsOn() {
			return err
		}
	}
}

// vagueTypes say nothing of what a file is.
var vagueTypes = []string{
	"", "application/octet-stream", "binary/octet-stream", "application/download", "application/x-download",
	"application/force-download",
}

// mayBePDF goes by a file's type, and by its name only where the type is vague.
func mayBePDF(file browser.File) bool {
	if !slices.Contains(vagueTypes, file.MediaType) {
		return strings.HasSuffix(file.MediaType, "pdf")
	}
	extension := strings.ToLower(path.Ext(file.Name))
	return slices.Contains([]string{".pdf", "", ".php", ".aspx", ".ashx", ".jsp"}, extension)
}
