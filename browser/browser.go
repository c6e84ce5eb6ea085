package browser

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/asynclog"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/route"
)

// Browser starts a browser when one is first needed, and again after it has exited.
type Browser struct {
	config   Config
	launcher launch.Launcher
	// forwarderPassword keeps other programs out of the local proxy. The browser gets it only over CDP.
	forwarderPassword string
	life              context.Context
	end               context.CancelFunc
	workers           sync.WaitGroup
	// lifecycle keeps a launch from overlapping the clean-up of the browser before it.
	lifecycle sync.Mutex
	routes    route.Table

	// mu guards the fields below, and all state of the instance, its pages and their frames.
	mu       sync.Mutex
	running  *instance
	starting *startup
	// standby says that the browser was started ahead, and that no call has needed it yet.
	standby bool
	// unheardFailure is why a startup failed after its calls were told to call again, until a call has reported it.
	unheardFailure error
	// latest is the browser that runs or ran last. Writing it takes both locks.
	latest  *instance
	waiters map[*waiter]struct{}
	// loss says what went with a browser that exited, until a call has reported it.
	loss    string
	notices []string
	// blocked holds the hosts that the allowlist has refused.
	blocked   []string
	downloads []*Download
	// takenOver is set while a person has Control.
	takenOver bool
	// demonstration is set while a person's steps are recorded.
	demonstration *Demonstration
	routeHits     routeHits
	backlog       backlog
	// The counters outlive any one browser, so that no id is used twice.
	refNumbers  refNumbers
	lastListing int
}

// startup is a start of the browser that is under way. It goes on when the call that began it is cancelled.
type startup struct {
	done chan struct{}
	// err is set before done is closed.
	err error

	// The Browser's mu guards the rest. fetched and total are the bytes of the browser's download, if it needs one.
	fetched, total int64
	// waiting counts the calls that wait for it, and postponed says that one has been told to call again.
	waiting   int
	postponed bool
	// connected says that a browser is there, and is being set up.
	connected bool
}

// spawn runs work on a goroutine that Close waits for. If work panics, the next result says so, and undo, which
// may be nil, runs with mu held to fail whatever depended on the work. spawn may be called with or without mu.
func (b *Browser) spawn(work, undo func()) {
	b.workers.Go(func() {
		err := catch(work)
		if err == nil {
			return
		}
		// catch has logged a panic in undo, and nothing more can be done about one.
		_ = catch(func() {
			b.update(func() {
				b.notifyLocked(fmt.Sprintf("Work in the background failed, as %v.", err))
				if undo != nil {
					undo()
				}
			})
		})
	})
}

// catch runs work, and returns an error if it panics.
func catch(work func()) error {
	return fault.Catch(func() error {
		work()
		return nil
	})
}

// forgetLocked drops an instance that has exited or is about to. Unless why is empty, the next call hears of it.
func (in *instance) forgetLocked(why string) {
	b := in.b
	in.gone = true
	in.archiveLocked(in.root, in.exchanges.Flush())
	if b.running != in {
		return
	}
	b.running = nil
	for _, d := range b.downloads {
		b.abandonDownloadLocked(d, downloadFailed)
	}
	var lost []string
	for _, p := range in.listedLocked() {
		lost = append(lost, fmt.Sprintf("%s (%.100s)", p.id, p.main.url))
	}
	if why == "" {
		return
	}
	if len(lost) == 0 {
		if in.isAttached() {
			b.notifyLocked(why + ".")
		}
		return
	}
	lost = lost[:min(len(lost), maxNamedLosses)]
	b.loss = fmt.Sprintf("%s. These pages and their refs are gone: %s.", why, strings.Join(lost, ", "))
	if b.config.ProfileDir == "" && !in.isAttached() {
		b.loss += " So are cookies and logins."
	}
}

const (
	maxNotices     = 5
	maxNamedLosses = 10
)

// notifyLocked queues something that the next result should say.
func (b *Browser) notifyLocked(notice string) {
	asynclog.Warn(notice)
	b.notices = bounded(b.notices, maxNotices, notice)
}

// TakeNotice returns what happened outside any call's own result, once.
func (b *Browser) TakeNotice() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	notice := strings.TrimSpace(b.loss + " " + strings.Join(b.notices, " "))
	b.loss = ""
	b.notices = nil
	return strings.TrimSpace(notice + " " + b.takeRouteNoticeLocked())
}
