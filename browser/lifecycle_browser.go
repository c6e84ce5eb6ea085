package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/asynclog"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
)

// New starts nothing yet. Close releases the Browser.
func New(config Config) *Browser {
	b := &Browser{config: config, forwarderPassword: rand.Text(), waiters: map[*waiter]struct{}{}}
	if b.config.MaxDownload == 0 {
		b.config.MaxDownload = 512 << 20
	}
	if b.config.Numbering == nil {
		b.config.Numbering = &Numbering{}
	}
	if b.config.Attach != nil {
		// A person may sit at that browser, so it is treated as one with a window.
		b.config.Persona.Headed = true
	}
	b.launcher = b.newLauncher()
	b.life, b.end = context.WithCancel(context.Background())
	b.spawn(func() { profile.Sweep(os.TempDir()) }, nil)
	return b
}

// Close shuts the browser down gracefully and waits for everything that b started.
func (b *Browser) Close() {
	b.end()
	if starting := locked(b, func() *startup { return b.starting }); starting != nil {
		<-starting.done
	}
	b.Stop("")
	b.workers.Wait()
	asynclog.Flush(time.Second)
}

// Stop shuts down the running browser, if any, and reports why to the next call. A later call starts a new one.
// An attached browser goes on running, without the tabs that we opened.
func (b *Browser) Stop(why string) {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	in := locked(b, func() *instance { return b.running })
	if in == nil {
		return
	}
	in.saveSessionCookies(context.Background())
	b.update(func() { in.forgetLocked(why) })
	in.closeOwnTabs()
	in.shutDown()
}

// start carries out a startup, and makes its browser the running one.
func (b *Browser) start(starting *startup) {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	onDownload := func(fetched, total int64) {
		if b.config.OnDownload != nil {
			b.config.OnDownload(fetched, total)
		}
		b.update(func() {
			starting.fetched = fetched
			starting.total = total
		})
	}
	var in *instance
	err := fault.Catch(func() (err error) {
		if b.latest != nil {
			b.latest.shutDown()
		}
		in, err = b.launch(b.life, onDownload)
		return err
	})

	b.mu.Lock()
	defer b.mu.Unlock()
	defer close(starting.done)
	b.starting = nil
	if err != nil {
		if _, coded := errors.AsType[*Error](err); !coded {
			err = fault.Errorf(fault.LaunchFailed, "%w", err)
		}
		starting.err = err
		if starting.postponed && starting.waiting == 0 {
			b.unheardFailure = err
		}
		return
	}
	b.latest = in
	if in.gone {
		starting.err = b.goneError()
	} else {
		b.running = in
	}
	cleanUp := func() {
		<-in.conn.Done()
		in.shutDown()
	}
	b.spawn(cleanUp, nil)
}
