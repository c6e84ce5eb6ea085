package browser

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// worldName gets each frame's id added. In a shared world, a node that one frame's script has touched is no
// Element to the script of its own frame.
const worldName = "utility"

// document is one load of a frame, with the page script that runs in its isolated world.
type document struct {
	frame    *frame
	page     *Page
	session  wire.Session
	loaderID string

	// installing guards the script's handles, which are set once.
	installing chan struct{}
	contextID  int
	scriptID   string

	// The Browser's mu guards these.
	gone, failed, ready, loaded, installed bool
	// moves counts navigations within the document.
	moves     int
	request   *request
	owners    map[*frame]int
	listeners map[int]bool
	root      proto.RuntimeRemoteObjectID
}

func newDocument(f *frame, session wire.Session, loaderID string) *document {
	return &document{frame: f, page: f.page, session: session, loaderID: loaderID, installing: make(chan struct{}, 1)}
}

func (f *frame) document() *document { return locked(f.page.b, func() *document { return f.doc }) }

func (p *Page) mainDocument() *document { return p.main.document() }

func (d *document) obstacle() error {
	if err := d.page.obstacle(); err != nil {
		return err
	}
	if d.gone {
		return errDocumentGone
	}
	return nil
}

func (d *document) call(ctx context.Context, command proto.Request, out any) error {
	err := d.page.callOn(ctx, d.session, d.obstacle, command, out)
	if refusal, ok := wire.Refusal(err); ok {
		for _, sign := range []string{"context", "navigated or closed", "No frame", "Frame with the given id", "Session with given id"} {
			if strings.Contains(refusal.Message, sign) {
				return errDocumentGone
			}
		}
	}
	return err
}

type remoteReply struct {
	Result struct {
		ObjectID string
		Value    json.RawMessage
	}
	ExceptionDetails *struct {
		Text      string
		Exception struct{ Description string }
	}
}

func (r remoteReply) failure() error {
	if r.ExceptionDetails == nil {
		return nil
	}
	return fmt.Errorf("the page script failed: %s %.500s", r.ExceptionDetails.Text, r.ExceptionDetails.Exception.Description)
}

// install runs the page script on first use. Calls then go to its object, whose id, unlike a context's,
// can never come to mean something in another process.
func (d *document) install(ctx context.Context) error {
	select {
	case d.installing <- struct{}{}:
		defer func() { <-d.installing }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if d.scriptID != "" {
		return nil
	}
	var world struct{ ExecutionContextID int }
	if err := d.call(ctx, proto.PageCreateIsolatedWorld{FrameID: proto.PageFrameID(d.frame.cdpID), WorldName: worldName + d.frame.cdpID}, &world); err != nil {
		return err
	}
	var reply remoteReply
	expressions := []string{js.Page}
	if d.frame.parent == nil {
		expressions = []string{js.Preloaded, js.Page}
	}
	for i := 0; i < len(expressions) && reply.Result.ObjectID == ""; i++ {
		if err := d.call(ctx, proto.RuntimeEvaluate{Expression: expressions[i], ContextID: proto.RuntimeExecutionContextID(world.ExecutionContextID)}, &reply); err != nil {
			return err
		}
	}
	d.contextID, d.scriptID = world.ExecutionContextID, reply.Result.ObjectID
	d.page.b.update(func() { d.installed = true })
	return reply.failure()
}

// handle is a CDP object id, which a script argument passes by reference.
type handle string

func (d *document) invoke(ctx context.Context, function string, byValue bool, args ...any) (remoteReply, error) {
	var reply remoteReply
	if err := d.install(ctx); err != nil {
		return reply, err
	}
	arguments := make([]wire.Params, len(args))
	for i, arg := range args {
		arguments[i] = wire.Params{"value": arg}
		if id, ok := arg.(handle); ok {
			arguments[i] = wire.Params{"objectId": id}
		}
	}
	err := d.call(ctx, wire.Command{Method: "Runtime.callFunctionOn", Params: wire.Params{
		"objectId": d.scriptID, "functionDeclaration": function, "arguments": arguments, "returnByValue": byValue, "awaitPromise": byValue,
	}}, &reply)
	if err != nil {
		return reply, err
	}
	return reply, reply.failure()
}

// run calls one of the page script's entry points and decodes its result into out, which may be nil.
func (d *document) run(ctx context.Context, out any, name string, args ...any) error {
	reply, err := d.invoke(ctx, "function(...args){return this.run(...args)}", true, append([]any{name}, args...)...)
	if err != nil {
		return err
	}
	answer := struct {
		Value         any
		Code, Message string
	}{Value: out}
	if err := json.Unmarshal(reply.Result.Value, &answer); err != nil {
		return fmt.Errorf("the page script's %s: %w", name, err)
	}
	if answer.Code != "" {
		return &Error{Code: answer.Code, Message: answer.Message}
	}
	return nil
}

// adopt passes nodes that CDP has named to an entry point, after args.
func (d *document) adopt(ctx context.Context, out any, name string, backendIDs []int, args ...any) error {
	if len(backendIDs) == 0 {
		return nil
	}
	if err := d.install(ctx); err != nil {
		return err
	}
	// Calls that overlap must not release each other's handles.
	scratchGroup := rand.Text()
	defer d.session.Post(proto.RuntimeReleaseObjectGroup{ObjectGroup: scratchGroup})
	handles := make([]any, len(backendIDs))
	var group errgroup.Group
	group.SetLimit(32)
	for i, id := range backendIDs {
		group.Go(func() error {
			var resolved struct{ Object struct{ ObjectID handle } }
			err := d.call(ctx, proto.DOMResolveNode{
				BackendNodeID: proto.DOMBackendNodeID(id), ExecutionContextID: proto.RuntimeExecutionContextID(d.contextID), ObjectGroup: scratchGroup,
			}, &resolved)
			if _, refused := wire.Refusal(err); refused {
				return nil
			}
			if resolved.Object.ObjectID != "" {
				handles[i] = resolved.Object.ObjectID
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if handles = slices.DeleteFunc(handles, func(h any) bool { return h == nil }); len(handles) == 0 {
		return errStaleNode
	}
	return d.run(ctx, out, name, append(args, handles...)...)
}

var errStaleNode = Errorf("stale_ref", "the element is no longer in the page")

// read runs f on a frame's document, and again on the next one if a navigation cuts in.
func (p *Page) read(ctx context.Context, frameID string, f func(*document) error) error {
	return retry(ctx, 3*time.Second, []string{errDocumentGone.Code}, func() error {
		at, err := p.frame(frameID)
		if err != nil {
			return err
		}
		return f(at.document())
	})
}

// owner returns the iframe element of a child frame, also inside a closed shadow root.
func (f *frame) owner(ctx context.Context) (element, error) {
	b, parent := f.page.b, f.parent.document()
	owner := element{doc: parent, node: locked(b, func() int { return parent.owners[f] })}
	if owner.node != 0 {
		return owner, nil
	}
	var found struct{ BackendNodeID int }
	err := parent.call(ctx, proto.DOMGetFrameOwner{FrameID: proto.PageFrameID(f.cdpID)}, &found)
	if _, refused := wire.Refusal(err); refused || errors.Is(err, errDocumentGone) {
		return owner, errStaleNode
	}
	if err == nil {
		err = parent.adopt(ctx, &owner.node, "adoptFrame", []int{found.BackendNodeID}, f.cdpID)
	}
	b.update(func() {
		kept := map[*frame]int{f: owner.node}
		for _, sibling := range f.parent.children {
			kept[sibling] = max(kept[sibling], parent.owners[sibling])
		}
		parent.owners = kept
	})
	return owner, err
}
