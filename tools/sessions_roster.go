package tools

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/VictoriaMetrics/metrics"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/liveview"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// member is one of a server's sessions: one that the operator has defined, or a throwaway copy of such a one.
type member struct {
	config Config
	policy *toolkit.Policy
	// origin is the session that this one is a copy of, or nil.
	origin  *member
	session *session.Session
	// counters holds those of a defined session and its copies, for /metrics.
	counters *metrics.Set

	// life ends when the session is closed, and with it the session's calls.
	life context.Context
	end  context.CancelFunc
	// calls counts the requests that have been given the session.
	calls sync.WaitGroup
}

func (m *member) name() string { return m.config.Name }

// definition returns the defined session that m is, or is a copy of.
func (m *member) definition() *member {
	if m.origin != nil {
		return m.origin
	}
	return m
}

// roster holds a server's sessions. It is safe for concurrent use, and waits for no browser while it holds its lock.
type roster struct {
	// defined does not change once the server has started.
	defined   []*member
	maxCopies int
	// hidden holds the secrets of all the sessions.
	hidden    []mask.Secret
	numbering browser.Numbering
	// view is nil if there is no live view.
	view *liveview.View

	mu     sync.Mutex
	copies []*member
	closed bool
	// closing counts the copies that have left the list and are still shutting down.
	closing sync.WaitGroup
}

// openDefined starts no browser. After an error nothing is left open.
func (r *roster) openDefined() error {
	for _, m := range r.defined {
		if err := r.open(m); err != nil {
			closeErr := r.close()
			return errors.Join(inSession(m.name(), err), closeErr)
		}
	}
	return nil
}

func (r *roster) open(m *member) (err error) {
	config := m.config.session(m.policy)
	config.Browser.Numbering = &r.numbering
	config.AllHidden = r.hidden
	r.addLiveView(m, &config)
	if m.origin != nil {
		config.OnIdle = func() { r.retire(m) }
	}
	m.session, err = session.Open(config)
	if err != nil {
		return err
	}
	m.life, m.end = context.WithCancel(context.Background())
	return nil
}

// openCopy adds a throwaway copy of a defined session.
func (r *roster) openCopy(origin *member) (*member, error) {
	// A counter would give an old name, and its folder, to a new session once the server has been restarted.
	name := origin.name() + "-" + strings.ToLower(rand.Text()[:6])
	config, err := origin.config.throwaway(name)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, browser.Errorf(browser.CodeShuttingDown, "the server is shutting down")
	}
	if len(r.copies) >= r.maxCopies {
		return nil, browser.Errorf(browser.CodeLimit,
			"%d throwaway sessions are open, which is the limit (--max-sessions). End one with %s",
			r.maxCopies, browser.ToolName(closeSessionTool))
	}
	m := &member{config: config, policy: origin.policy, origin: origin}
	if err := r.open(m); err != nil {
		return nil, err
	}
	r.copies = append(r.copies, m)
	return m, nil
}

// retire takes a copy off the list and begins to shut it down. The channel is closed when that is over. It is nil if
// the copy was gone already.
func (r *roster) retire(m *member) <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.Index(r.copies, m)
	if at < 0 {
		return nil
	}
	r.copies = slices.Delete(r.copies, at, at+1)
	done := make(chan struct{})
	r.closing.Go(func() {
		defer close(done)
		if err := browser.Catch(m.closeCopy); err != nil {
			slog.Error("A session did not close cleanly.", "session", m.name(), "error", err)
		}
	})
	return done
}

// closeCopy ends the session's calls, and keeps its journal open until they have been written to it.
func (m *member) closeCopy() error {
	m.end()
	m.session.Browser.Stop("")
	m.calls.Wait()
	return m.session.Close()
}

// close shuts all the sessions down side by side, so that a browser which hangs delays no other's saving.
func (r *roster) close() error {
	r.view.Close()
	r.mu.Lock()
	r.closed = true
	copies := slices.Clone(r.copies)
	r.mu.Unlock()
	for _, m := range copies {
		r.retire(m)
	}
	failures := make([]error, len(r.defined))
	var closing sync.WaitGroup
	for i, m := range r.defined {
		if m.session != nil {
			closing.Go(func() { failures[i] = browser.Catch(m.session.Close) })
		}
	}
	closing.Wait()
	r.closing.Wait()
	return errors.Join(failures...)
}

type scopeKey struct{}

// withSessions restricts the requests that are served with the context to the defined sessions of these names, and
// to the copies opened from them. The first of them in the server's order is the default. To such a request, the
// other sessions do not exist.
func withSessions(ctx context.Context, names ...string) context.Context {
	return context.WithValue(ctx, scopeKey{}, slices.Clone(names))
}

// inScope returns those of the members that a request may use and see.
func inScope(ctx context.Context, members []*member) []*member {
	names, isRestricted := ctx.Value(scopeKey{}).([]string)
	return slices.DeleteFunc(slices.Clone(members), func(m *member) bool {
		return isRestricted && !slices.Contains(names, m.definition().name())
	})
}

// visible returns the sessions that a request may use. The first is its default.
func (r *roster) visible(ctx context.Context) []*member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.visibleLocked(ctx)
}

func (r *roster) visibleLocked(ctx context.Context) []*member {
	return inScope(ctx, slices.Concat(r.defined, r.copies))
}

var errNoSession = errors.New("this request may use none of the server's sessions")

// find returns a request's session of that name, or its default for "".
func (r *roster) find(ctx context.Context, name string) (*member, error) {
	return named(r.visible(ctx), name)
}

func named(visible []*member, name string) (*member, error) {
	if len(visible) == 0 {
		return nil, errNoSession
	}
	var names []string
	for _, m := range visible {
		if name == "" || m.name() == name {
			return m, nil
		}
		names = append(names, m.name())
	}
	failure := browser.Errorf(browser.CodeNoSuchSession,
		"there is no session %.80q. The sessions are %s", name, strings.Join(names, ", "))
	if canOpenCopies(visible) {
		return nil, failure.Extend(". A throwaway session ends with %s or after --idle-timeout; %s gives a new one",
			browser.ToolName(closeSessionTool), browser.ToolName(openSessionTool))
	}
	return nil, failure
}

// acquire returns a request's session of that name, or its default if there is none such. The session's journal
// stays open until the caller has called calls.Done.
func (r *roster) acquire(ctx context.Context, name string) (*member, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	visible := r.visibleLocked(ctx)
	if len(visible) == 0 {
		return nil, errNoSession
	}
	m, err := named(visible, name)
	if err != nil {
		m = visible[0]
	}
	m.calls.Add(1)
	return m, nil
}

func canOpenCopies(members []*member) bool {
	return slices.ContainsFunc(members, func(m *member) bool { return m.policy.SwitchedOn(toolkit.FlagSessions) })
}

// canBeSeveral reports whether a client of these defined sessions has to say which session it means.
func canBeSeveral(defined []*member) bool {
	return len(defined) > 1 || canOpenCopies(defined)
}
