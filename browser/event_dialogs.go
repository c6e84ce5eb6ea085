package browser

import (
	"cmp"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

func (p *Page) onDialogOpening(_ wire.Session, e struct{ Type, Message, DefaultPrompt string }) {
	dialog := &Dialog{
		PageID:        p.id,
		Type:          e.Type,
		Message:       Clip(e.Message, 1000),
		DefaultPrompt: Clip(e.DefaultPrompt, 200),
		State:         "open",
	}
	policy := p.dialogPolicyLocked(e.Type)
	if policy == "ask" {
		p.dialog = dialog
		return
	}
	p.session.Post(proto.PageHandleJavaScriptDialog{Accept: policy == "accept", PromptText: e.DefaultPrompt})
	dialog.State = policy + "ed"
	if e.Type == "beforeunload" && policy == "dismiss" {
		p.main.endNavigationLocked()
	}
	if p.action != nil {
		p.action.answered = dialog
	} else if !p.background {
		message := quote(Clip(dialog.Message, 200))
		p.b.notifyLocked(fmt.Sprintf("A dialog on %s was %s (%s: %s).", p.id, dialog.State, dialog.Type, message))
	}
}

// dialogPolicyLocked says what to do with a dialog of that type: ask, accept or dismiss.
func (p *Page) dialogPolicyLocked(dialogType string) string {
	unattended := p.background || p.discarded
	asksToLeave := dialogType == "beforeunload"
	switch {
	case p.isUsersTurnLocked() && !p.leaving:
		return "ask"
	case asksToLeave && (p.forced || unattended):
		return "accept"
	case !asksToLeave && (p.leaving || unattended):
		return "dismiss"
	case p.isPrivateLocked():
		return "ask"
	}
	return cmp.Or(p.in.config.Dialogs, "ask")
}

func (p *Page) onDialogClosed(_ wire.Session, e dialogClosedEvent) {
	p.demonstrationLocked().onDialogClosed(p, e)
	if p.asksToLeaveLocked() && !e.Result {
		p.main.endNavigationLocked()
	}
	p.dialog = nil
}

type fileChooserEvent struct {
	FrameID, Mode string
	BackendNodeID int
}

func (p *Page) onFileChooser(_ wire.Session, e fileChooserEvent) {
	f := p.in.frames[e.FrameID]
	if f == nil {
		return
	}
	p.demonstrationLocked().onFileChooser()
	p.chooser = &chooser{doc: f.doc, backendNodeID: e.BackendNodeID, multiple: e.Mode == "selectMultiple"}
	if p.action != nil {
		p.action.chooserOpened = true
	}
}

func (p *Page) onDragIntercepted(_ wire.Session, e struct{ Data map[string]any }) { p.drag = e.Data }
