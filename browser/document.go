package browser

import (
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// document is one load of a frame, with the page script that runs in its isolated world.
type document struct {
	frame    *frame
	page     *Page
	session  wire.Session
	loaderID string

	// installing guards the script's handles, which are set once.
	installing chan struct{}
	contextID  proto.RuntimeExecutionContextID
	scriptID   string

	consent consentState

	// The Browser's mu guards these.

	// gone says that the document was replaced or removed, or that its renderer died.
	gone bool
	// failed marks the browser's error page.
	failed bool
	// ready and loaded follow the DOMContentLoaded and load events.
	ready, loaded bool
	// installed says that the page script has run.
	installed bool
	// moves counts navigations within the document.
	moves   int
	request *request
	// owners holds the node of each child frame's iframe element.
	owners map[*frame]int
	// listeners holds what the page script knows each node to listen for, by backend id.
	listeners map[int]string
	// hearsTyping says that the page has been seen to listen for keys or input.
	hearsTyping bool
	// globals holds the handles that pageGlobal has found, by name.
	globals map[string]proto.RuntimeRemoteObjectID
}

func newDocument(f *frame, session wire.Session, loaderID string) *document {
	return &document{
		frame:      f,
		page:       f.page,
		session:    session,
		loaderID:   loaderID,
		installing: make(chan struct{}, 1),
		globals:    map[string]proto.RuntimeRemoteObjectID{},
	}
}

func (f *frame) document() *document { return locked(f.page.b, func() *document { return f.doc }) }

func (p *Page) mainDocument() *document { return p.main.document() }

func (d *document) obstacleLocked() error {
	if err := d.page.obstacleLocked(); err != nil {
		return err
	}
	if d.gone {
		return errDocumentGone
	}
	return nil
}

// documentGoneSigns are the browser's words for a command that was sent to a document which is no longer there.
var documentGoneSigns = []string{
	"context", "navigated or closed", "No frame", "Frame with the given id", "Session with given id",
}

func (d *document) call(ctx context.Context, command proto.Request, out any) error {
	err := d.page.callOn(ctx, d.session, d.obstacleLocked, command, out)
	if refusal, ok := wire.Refusal(err); ok {
		for _, sign := range documentGoneSigns {
			if strings.Contains(refusal.Message, sign) {
				return errDocumentGone
			}
		}
	}
	return err
}

// read runs f on a frame's document, and again on the next one if a navigation cuts in.
func (p *Page) read(ctx context.Context, frameID string, f func(*document) error) error {
	return retry(ctx, 3*time.Second, []string{fault.PageChanged}, func() error {
		at, err := p.frame(frameID)
		if err != nil {
			return err
		}
		return f(at.document())
	})
}
