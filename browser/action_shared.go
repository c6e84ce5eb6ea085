package browser

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// leaseGuard keeps submit events from the handlers of a user's tab until the returned function is called. The
// listeners can't be taken out of a document if the server is killed, so they work only while they have a lease.
func (p *Page) leaseGuard(ctx context.Context) (end func(), err error) {
	if !p.in.config.NoSubmit || !p.IsShared() {
		return func() {}, nil
	}
	var undo []func()
	end = func() {
		for _, step := range undo {
			step()
		}
	}
	for _, session := range locked(p.b, p.distinctSessionsLocked) {
		remove, err := p.runInEveryFrame(ctx, session, leaseScript(turnTimeout))
		if _, refused := wire.Refusal(err); refused && session.ID != p.session.ID {
			// That frame is gone.
			continue
		}
		if err != nil {
			end()
			return nil, fault.From(err, NotStarted)
		}
		undo = append(undo, func() {
			remove()
			p.endLease(session)
		})
	}
	return end, nil
}

// leaseGuardBehindDialog is leaseGuard for a page that a dialog holds up. The lease takes effect as the page goes on.
// Its script can't be taken back without the page's answer, so the one that ends the lease stays registered after it.
func (p *Page) leaseGuardBehindDialog() (end func()) {
	if !p.in.config.NoSubmit || !p.IsShared() {
		return func() {}
	}
	sessions := locked(p.b, p.distinctSessionsLocked)
	for _, session := range sessions {
		session.Post(scriptForEveryFrame(leaseScript(turnTimeout)))
	}
	return func() {
		for _, session := range sessions {
			session.Post(scriptForEveryFrame(endLeaseScript))
		}
	}
}

const endLeaseScript = "if (typeof globalThis.leaseEnd === 'number') globalThis.leaseEnd = 0;"

func leaseScript(length time.Duration) string {
	return fmt.Sprintf("if (typeof globalThis.leaseEnd !== 'number') %s; globalThis.leaseEnd = Date.now() + %d;",
		js.NoSubmit, length.Milliseconds())
}

// endLease gives up at once on a page that can't answer. The command takes effect when the page goes on.
func (p *Page) endLease(session wire.Session) {
	if locked(p.b, func() bool { return p.obstacleLocked() != nil || p.main.pending != "" }) {
		session.Post(scriptForEveryFrame(endLeaseScript))
		return
	}
	if remove, err := p.runInEveryFrame(p.b.life, session, endLeaseScript); err == nil {
		remove()
	}
}

func scriptForEveryFrame(source string) proto.Request {
	return proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: worldName, RunImmediately: true}
}

// runInEveryFrame runs a script in a session's documents, and in its new ones until remove is called.
func (p *Page) runInEveryFrame(ctx context.Context, session wire.Session, source string) (remove func(), err error) {
	var added proto.PageAddScriptToEvaluateOnNewDocumentResult
	if err := p.callOn(ctx, session, p.obstacleLocked, scriptForEveryFrame(source), &added); err != nil {
		return nil, err
	}
	return func() { session.Post(proto.PageRemoveScriptToEvaluateOnNewDocument(added)) }, nil
}

func (p *Page) distinctSessionsLocked() []wire.Session {
	sessions := []wire.Session{p.session}
	for _, session := range p.childSessionsLocked() {
		if !slices.Contains(sessions, session) {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// finishUnshared is finish for an action that took a user's tab to an address which is not shared. It says nothing of
// what is there. That is why it replaces err, which may quote the page.
func (a *action) finishUnshared(err error) (Result, error) {
	result := locked(a.page.b, a.concludeLocked)
	result.Dialog = nil
	if err != nil {
		return Result{}, withAftermath(errUnshared.WithOutcome(Partial), result)
	}
	result.note = fault.Textf("That took the user's tab to an address which --share-tab does not share, so it "+
		"can't be read or used. %s opens a page of your own.", fault.Tool("open_page"))
	result.Note = result.note.String()
	return result, nil
}
