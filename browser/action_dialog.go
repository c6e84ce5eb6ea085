package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// HandleDialog answers the open dialog and reports what the page then did. A nil text keeps a prompt's default.
func (p *Page) HandleDialog(ctx context.Context, accept bool, text *string) (Result, error) {
	dialog := locked(p.b, func() *Dialog { return p.dialog })
	if dialog == nil {
		return Result{}, fault.Errorf(fault.NoDialog, "no dialog is open on this page. Go on with the next step")
	}
	if accept {
		if err := p.checkAccept(ctx, dialog); err != nil {
			return Result{}, err
		}
	}
	if text == nil {
		text = &dialog.DefaultPrompt
	}
	answered := *dialog
	answered.State = "dismissed"
	if accept {
		answered.State = "accepted"
	}

	// What the page's script does next is our doing, and gets the guards of any action.
	endLease := p.leaseGuardBehindDialog()
	defer endLease()
	endScreening := p.in.screenNewTabs()
	defer endScreening()

	// The action that the dialog cut short hands over its watch, so that its changes are reported here.
	suspended := locked(p.b, func() []watchedDocument { return p.suspended })
	a := p.newAction()
	defer a.end()
	a.watched = suspended
	p.b.update(func() {
		a.answered = &answered
		if accept && dialog.Type == "beforeunload" {
			p.main.requested = time.Now()
		}
	})
	a.sending(lastInput)
	err := p.answerDialog(ctx, dialog, accept, *text)
	return a.finish(ctx, err)
}

// answerDialog answers the open dialog and waits until it has closed.
func (p *Page) answerDialog(ctx context.Context, dialog *Dialog, accept bool, text string) error {
	answer := proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}
	if err := p.callOn(ctx, p.session, p.endedLocked, answer, nil); err != nil {
		return err
	}
	_, err := p.b.await(ctx, time.Second, func() bool { return p.dialog != dialog })
	return err
}
