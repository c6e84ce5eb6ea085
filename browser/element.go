package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
)

const findTimeout = 5 * time.Second

// Target names an element: a ref, or a selector to look up in a frame.
type Target struct {
	Selector string
	FrameID  string
}

// element is a node in the page script's table.
type element struct {
	doc  *document
	node int
	// ref is the ref that named it, if one did; matches is how many elements its selector found.
	ref     *ref
	matches int
}

// call is a call of an entry point that takes the element first.
func (e element) call(out any, name string, args ...any) scriptCall {
	return scriptCall{out, name, append([]any{e.node}, args...)}
}

func (e element) run(ctx context.Context, out any, name string, args ...any) error {
	return e.doc.runAll(ctx, e.call(out, name, args...))
}

func (e element) sibling(node int) element { return element{doc: e.doc, node: node} }

// withHandle lends use a CDP handle to the element.
func (e element) withHandle(ctx context.Context, use func(proto.RuntimeRemoteObjectID) error) error {
	reply, err := e.doc.invoke(ctx, "function(number){return this.elementAt(number)}", false, e.node)
	if reply.ExceptionDetails != nil {
		return errStaleNode
	}
	if err != nil {
		return err
	}
	id := proto.RuntimeRemoteObjectID(reply.Result.ObjectID)
	defer e.doc.session.Post(proto.RuntimeReleaseObject{ObjectID: id})
	return use(id)
}

// parseSelector returns nil steps for an empty selector.
func parseSelector(source string) ([]selector.Step, error) { return selector.ParseArgument(source) }

// locate finds a target. A selector gets that long to match.
func (p *Page) locate(ctx context.Context, t Target, wait time.Duration) (element, error) {
	e, err := p.find(ctx, t, wait)
	if err != nil {
		return e, err
	}
	return e, e.confirm(ctx)
}

// firstMatch is what the page script tells of a selector's matches.
type firstMatch struct {
	Node, Count int
	Taken       string
}

// find is locate for a caller that confirms the element itself, along with its own calls.
func (p *Page) find(ctx context.Context, t Target, wait time.Duration) (element, error) {
	return p.resolve(ctx, t, wait, p.noteAmbiguity)
}

// findWithoutTurn is find for a caller that does not have the page's turn. Any running action is another call's, and
// so is told nothing.
func (p *Page) findWithoutTurn(ctx context.Context, t Target) (element, error) {
	return p.resolve(ctx, t, 0, func(ambiguity) {})
}

// resolve looks a target up, and calls onAmbiguity if its selector has several matches.
func (p *Page) resolve(
	ctx context.Context, t Target, wait time.Duration, onAmbiguity func(ambiguity),
) (element, error) {
	if number, isRef := parseRef(t.Selector); isRef {
		return p.elementOf(number, t.FrameID)
	}
	steps, err := parseSelector(t.Selector)
	if err != nil {
		return element{}, err
	}
	var found element
	search := func(d *document) (err error) {
		if ctx.Value(exactTargetsKey{}) != nil {
			found, err = d.findExact(ctx, t.Selector, steps)
			return err
		}
		var first firstMatch
		if err := d.run(ctx, &first, "findFirst", steps); err != nil {
			return err
		}
		found = element{doc: d, node: first.Node, matches: first.Count}
		if first.Node == 0 {
			return fault.Errorf(fault.NotFound,
				"nothing matches %s. Take a snapshot and use a ref; an element in a child frame needs its %s",
				t.Selector, fault.Argument("frameId"))
		}
		if first.Count > 1 {
			onAmbiguity(ambiguity{selector: t.Selector, matches: first.Count, taken: first.Taken})
		}
		return nil
	}
	notYet := []string{fault.NotFound, fault.NoSuchFrame}
	err = retry(ctx, wait, notYet, func() error { return p.read(ctx, t.FrameID, search) })
	return found, err
}

// noteAmbiguity tells the running action, if there is one, that a selector had several matches.
func (p *Page) noteAmbiguity(found ambiguity) {
	p.b.update(func() {
		if p.action != nil {
			p.action.ambiguous = append(p.action.ambiguous, found)
		}
	})
}
