package browser

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// DownloadProgress says how far the download of ChromiumFish is.
type DownloadProgress struct {
	Bytes int64 `json:"bytes"`
	// Total and Percent are zero while the size is not known.
	Total   int64 `json:"total,omitempty"`
	Percent int64 `json:"percent,omitempty"`
}

// String gives the progress in megabytes.
func (p DownloadProgress) String() string {
	const megabyte = 1e6
	if p.Total == 0 {
		return fmt.Sprintf("%.1f MB", float64(p.Bytes)/megabyte)
	}
	return fmt.Sprintf("%.1f of %.1f MB (%d%%)", float64(p.Bytes)/megabyte, float64(p.Total)/megabyte, p.Percent)
}

// downloadLocked returns nil if there is no startup, or it has downloaded nothing.
func (s *startup) downloadLocked() *DownloadProgress {
	if s == nil || s.fetched == 0 {
		return nil
	}
	progress := &DownloadProgress{Bytes: s.fetched}
	if s.total > 0 {
		progress.Total = s.total
		progress.Percent = 100 * s.fetched / s.total
	}
	return progress
}

type startupLimitKey struct{}

// WithStartupLimit bounds how long the calls under ctx wait, in all, for a first start that may have to download
// ChromiumFish. Past that they fail with CodeNotReady, and the start goes on.
func WithStartupLimit(ctx context.Context, limit time.Duration) context.Context {
	deadline := sync.OnceValue(func() time.Time { return time.Now().Add(limit) })
	return context.WithValue(ctx, startupLimitKey{}, deadline)
}

// startupExpiry returns a channel that fires when a call has waited long enough, or nil if it waits to the end.
func (b *Browser) startupExpiry(ctx context.Context) <-chan time.Time {
	deadline, limited := ctx.Value(startupLimitKey{}).(func() time.Time)
	// Any other start is bounded by the launch's own timeout, whose error says more.
	mayDownload := b.config.Attach == nil && b.config.Path == "" && b.config.Engine != string(persona.Stock)
	isFirst := locked(b, func() bool { return b.latest == nil })
	if !limited || !mayDownload || !isFirst {
		return nil
	}
	return time.After(time.Until(deadline()))
}

// StartAhead gets the browser and a blank page ready in the background, unless that takes a download, a lookup, a
// kept profile or a window. If it fails, the first call tries again and hears why.
func (b *Browser) StartAhead() {
	if !b.launcher.Plan().Unobtrusive {
		return
	}
	b.update(func() { b.standby = true })
	_, starting, _ := b.ensureStarted()
	if starting == nil {
		return
	}
	b.spawn(func() {
		<-starting.done
		// A call that is already waiting opens its own page.
		in := locked(b, func() *instance { return b.running })
		isUnused := locked(b, func() bool { return b.standby })
		if in != nil && isUnused {
			_, _ = in.open(b.life, placeholderPage)
		}
	}, nil)
}

// instance returns the running browser, and starts one if there is none.
func (b *Browser) instance(ctx context.Context) (*instance, error) {
	b.update(func() { b.standby = false })
	for {
		in, starting, err := b.ensureStarted()
		if starting == nil {
			return in, err
		}
		if err := b.awaitStartup(ctx, starting); err != nil {
			return nil, err
		}
	}
}

// ensureStarted returns the running browser, or else the startup that is to bring one.
func (b *Browser) ensureStarted() (*instance, *startup, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.life.Err() != nil {
		return nil, nil, fault.Errorf(fault.ShuttingDown, "the server is shutting down")
	}
	// Otherwise a download that always fails late would be begun anew for ever, with no call hearing why.
	if failure := b.unheardFailure; failure != nil {
		b.unheardFailure = nil
		return nil, nil, failure
	}
	if b.running == nil && b.starting == nil {
		starting := &startup{done: make(chan struct{})}
		b.starting = starting
		b.spawn(func() { b.start(starting) }, nil)
	}
	return b.running, b.starting, nil
}

// awaitStartup waits for a startup's end, and meanwhile reports how its download is going.
func (b *Browser) awaitStartup(ctx context.Context, starting *startup) error {
	b.update(func() { starting.waiting++ })
	defer b.update(func() { starting.waiting-- })
	expiry := b.startupExpiry(ctx)
	ticks := time.NewTicker(500 * time.Millisecond)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-starting.done:
			return starting.err
		case <-expiry:
			b.update(func() { starting.postponed = true })
			return stillStarting(locked(b, starting.downloadLocked))
		case <-ticks.C:
			if now := locked(b, starting.downloadLocked); now != nil {
				ReportProgress(ctx, float64(now.Bytes), float64(now.Total), "Downloading ChromiumFish")
			}
		}
	}
}

// stillStarting is the answer to a call that can wait no longer. progress may be nil.
func stillStarting(progress *DownloadProgress) error {
	const advice = "That goes on in the background, so call again"
	if progress == nil {
		return fault.Errorf(fault.NotReady, "the browser is still being fetched or started. %s", advice)
	}
	state := "is still downloading"
	if progress.Bytes == progress.Total {
		state = "is being unpacked and started after its download"
	}
	failure := fault.Errorf(fault.NotReady, "ChromiumFish %s: %v. %s", state, *progress, advice)
	failure.Details = map[string]any{"download": progress}
	return failure
}
