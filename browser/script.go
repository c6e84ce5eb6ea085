package browser

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// worldName gets each frame's id added. In a shared world, a node that one frame's script has touched is no
// Element to the script of its own frame.
const worldName = "utility"

type remoteReply struct {
	Result struct {
		ObjectID string
		// Value is text, unless the script has thrown.
		Value any
	}
	ExceptionDetails *struct {
		Text      string
		Exception struct{ Description string }
	}
}

func (r remoteReply) failure() error {
	thrown := r.ExceptionDetails
	if thrown == nil {
		return nil
	}
	return fmt.Errorf("the page script failed: %s %.500s", thrown.Text, thrown.Exception.Description)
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
	createWorld := proto.PageCreateIsolatedWorld{
		FrameID:   proto.PageFrameID(d.frame.cdpID),
		WorldName: worldName + d.frame.cdpID,
	}
	var world proto.PageCreateIsolatedWorldResult
	if err := d.call(ctx, createWorld, &world); err != nil {
		return err
	}
	var reply remoteReply
	evaluate := func(expression string) error {
		return d.call(ctx, proto.RuntimeEvaluate{Expression: expression, ContextID: world.ExecutionContextID}, &reply)
	}
	if d.frame.parent == nil {
		// A main frame mostly has the script already, which saves sending it.
		if err := evaluate(js.Preloaded); err != nil {
			return err
		}
	}
	if reply.Result.ObjectID == "" {
		if err := evaluate(locked(d.page.b, d.page.scriptMarkLocked) + js.Page()); err != nil {
			return err
		}
	}
	d.contextID = world.ExecutionContextID
	d.scriptID = reply.Result.ObjectID
	d.page.b.update(func() { d.installed = true })
	return reply.failure()
}

// handle is a CDP object id, which a script argument passes by reference.
type handle string

// invoke calls a function with the page script's object as its this.
func (d *document) invoke(ctx context.Context, function string, byValue bool, args ...any) (remoteReply, error) {
	var reply remoteReply
	if err := d.install(ctx); err != nil {
		return reply, err
	}
	arguments := make([]wire.Params, len(args))
	for i, arg := range args {
		if id, ok := arg.(handle); ok {
			arguments[i] = wire.Params{"objectId": id}
		} else {
			arguments[i] = wire.Params{"value": arg}
		}
	}
	command := wire.Command{Method: "Runtime.callFunctionOn", Params: wire.Params{
		"objectId":            d.scriptID,
		"functionDeclaration": function,
		"arguments":           arguments,
		"returnByValue":       byValue,
		"awaitPromise":        byValue,
	}}
	if err := d.call(ctx, command, &reply); err != nil {
		return reply, err
	}
	return reply, reply.failure()
}

// scriptCall is a call of one of the page script's entry points. out, which may be nil, gets its result.
type scriptCall struct {
	out  any
	name string
	args []any
}

func (d *document) run(ctx context.Context, out any, name string, args ...any) error {
	return d.runAll(ctx, scriptCall{out, name, args})
}

// runAll makes calls in order, in one round trip, until one is refused.
func (d *document) runAll(ctx context.Context, calls ...scriptCall) error {
	if len(calls) == 0 {
		return nil
	}
	for range maxHostRounds {
		err := d.runWith(ctx, calls, nil, true)
		if !errors.Is(err, errUninspectedHosts) {
			return err
		}
		if err := d.shareClosedRoots(ctx); err != nil {
			return err
		}
	}
	return d.runWith(ctx, calls, nil, false)
}

// runWith adds nodes to the arguments of each call. All else goes both ways as JSON text: the browser compiles a
// script for each argument, and copies a result property by property. With mayAsk, the script may make no call and
// ask for closed shadow roots first.
func (d *document) runWith(ctx context.Context, calls []scriptCall, nodes []any, mayAsk bool) error {
	request := make([][]any, len(calls))
	for i, c := range calls {
		request[i] = append([]any{c.name}, c.args...)
	}
	text, err := json.Marshal(map[string]any{"calls": request, "mayAsk": mayAsk})
	if err != nil {
		return err
	}
	args := append([]any{string(text)}, nodes...)
	reply, err := d.invoke(ctx, "function(...args){return this.run(...args)}", true, args...)
	if err != nil {
		return err
	}
	encoded, _ := reply.Result.Value.(string)
	return decodeAnswer(encoded, calls)
}

// decodeAnswer gives each call that ran its result, and returns the refusal that stopped the rest, if one did.
func decodeAnswer(encoded string, calls []scriptCall) error {
	var answer struct {
		Values        []json.RawMessage
		Code, Message string
		NextStep      fault.NextStep
		HasHosts      bool
	}
	if err := json.Unmarshal([]byte(encoded), &answer); err != nil {
		return fmt.Errorf("the page script's answer to %s: %w", calls[0].name, err)
	}
	if answer.HasHosts {
		return errUninspectedHosts
	}
	for i, value := range answer.Values {
		if calls[i].out == nil {
			continue
		}
		if err := json.Unmarshal(value, calls[i].out); err != nil {
			return fmt.Errorf("the page script's answer to %s: %w", calls[i].name, err)
		}
	}
	if answer.Code != "" {
		return fault.Refused(answer.Code, answer.Message, answer.NextStep)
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
	objectGroup := rand.Text()
	defer d.session.Post(proto.RuntimeReleaseObjectGroup{ObjectGroup: objectGroup})
	handles := make([]handle, len(backendIDs))
	var group errgroup.Group
	group.SetLimit(32)
	for i, id := range backendIDs {
		resolve := func() (err error) {
			handles[i], err = d.resolveNode(ctx, id, objectGroup)
			return err
		}
		group.Go(func() error { return fault.Catch(resolve) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var nodes []any
	for _, h := range handles {
		if h != "" {
			nodes = append(nodes, h)
		}
	}
	if len(nodes) == 0 {
		return errStaleNode
	}
	return d.runWith(ctx, []scriptCall{{out, name, args}}, nodes, false)
}

// resolveNode returns the page script's handle to a node, or "" if the node is gone.
func (d *document) resolveNode(ctx context.Context, backendID int, objectGroup string) (handle, error) {
	command := proto.DOMResolveNode{
		BackendNodeID:      proto.DOMBackendNodeID(backendID),
		ExecutionContextID: d.contextID,
		ObjectGroup:        objectGroup,
	}
	var resolved struct{ Object struct{ ObjectID handle } }
	err := d.call(ctx, command, &resolved)
	if _, refused := wire.Refusal(err); refused {
		return "", nil
	}
	return resolved.Object.ObjectID, err
}

var errStaleNode = fault.Errorf(fault.StaleRef, "the element is no longer in the page")

// runInTime is runAll with a short limit for a child frame, which an action can do without.
func (d *document) runInTime(ctx context.Context, calls ...scriptCall) error {
	if d.frame.parent == nil {
		return d.runAll(ctx, calls...)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Second, errUnresponsive)
	defer cancel()
	return d.runAll(ctx, calls...)
}
