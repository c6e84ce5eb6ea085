package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// pageGlobal returns a handle of the page's own world to "document" or, in a main frame, to "window". The handle
// lasts as long as the document.
func (d *document) pageGlobal(ctx context.Context, name string) (proto.RuntimeRemoteObjectID, error) {
	if known := locked(d.page.b, func() proto.RuntimeRemoteObjectID { return d.globals[name] }); known != "" {
		return known, nil
	}
	id, err := d.findGlobal(ctx, name)
	d.page.b.update(func() { d.globals[name] = id })
	return id, err
}

func (d *document) findGlobal(ctx context.Context, name string) (proto.RuntimeRemoteObjectID, error) {
	if d.frame.parent == nil {
		// No page can redefine either name, so reading it runs none of the page's code.
		var reply remoteReply
		err := d.call(ctx, proto.RuntimeEvaluate{Expression: name}, &reply)
		return proto.RuntimeRemoteObjectID(reply.Result.ObjectID), err
	}
	// Without Runtime.enable, a child frame's own world has no id by which to evaluate in it.
	reply, err := d.invoke(ctx, "function(name){return globalThis[name]}", false, name)
	if err != nil {
		return "", err
	}
	return d.inPageWorld(ctx, proto.RuntimeRemoteObjectID(reply.Result.ObjectID), "")
}

// inPageWorld trades a handle of the isolated world for one of the page's own. It runs no script there.
func (d *document) inPageWorld(
	ctx context.Context, own proto.RuntimeRemoteObjectID, group string,
) (proto.RuntimeRemoteObjectID, error) {
	describe := wire.Command{Method: "DOM.describeNode", Params: wire.Params{"objectId": own, "depth": 0}}
	var described struct {
		Node struct{ BackendNodeID proto.DOMBackendNodeID }
	}
	if err := d.call(ctx, describe, &described); err != nil {
		return "", err
	}
	resolve := proto.DOMResolveNode{BackendNodeID: described.Node.BackendNodeID, ObjectGroup: group}
	var resolved struct {
		Object struct{ ObjectID proto.RuntimeRemoteObjectID }
	}
	err := d.call(ctx, resolve, &resolved)
	return resolved.Object.ObjectID, err
}
