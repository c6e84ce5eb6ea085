package inflight

import "context"

type keyInContext struct{}

// KeyOf returns the key of the request that is being served with ctx and has that JSON-RPC id.
func KeyOf(ctx context.Context, id any) string {
	if key, ok := ctx.Value(keyInContext{}).(string); ok {
		return key
	}
	return Key(id)
}

// Follow takes note of a request that does not come on the streams, under a key that tells its client from others.
// The request is to be served with the returned context, which ends if it is cancelled. The caller must call end. If
// the key is in use, the earlier request keeps it.
func (r *Requests) Follow(ctx context.Context, key string) (_ context.Context, end func()) {
	r.awaitCancelled(key)
	ctx, stop := context.WithCancel(ctx)
	if !r.begin(key, stop) {
		return ctx, stop
	}
	return context.WithValue(ctx, keyInContext{}, key), func() {
		r.end(key)
		stop()
	}
}

// Abandon notes that the answer to the request of Follow's context has not reached its client.
func (r *Requests) Abandon(ctx context.Context) {
	if key, ok := ctx.Value(keyInContext{}).(string); ok {
		r.Cancel(key)
	}
}

// IsAnswer reports whether a message that mcp-go writes is the answer to a request.
func IsAnswer(message []byte) bool { return answerStart.Match(message) }
