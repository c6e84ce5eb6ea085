package journal

import (
	"context"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// makeDurable rewrites the targets and frame ids of a call's arguments so that they hold in a later run. It reports
// whether the call types plain text into a password field.
func (r *recorder) makeDurable(ctx context.Context, page *browser.Page, arguments map[string]any) bool {
	if condition, ok := arguments["condition"].(map[string]any); ok {
		// What is waited for need not be there, so only a ref can be rewritten.
		rewriteTargets(ctx, page, condition, func(t browser.Target) (browser.Target, error) {
			return page.Durable(ctx, t)
		})
	}
	typesPassword := r.identifyTargets(ctx, page, arguments, true)
	fields, _ := arguments["fields"].([]any)
	for _, field := range fields {
		// A field may appear only once an earlier one is filled, so there is no use in waiting for it.
		if field, ok := field.(map[string]any); ok && r.identifyTargets(ctx, page, field, false) {
			typesPassword = true
		}
	}
	return typesPassword
}

func (r *recorder) identifyTargets(ctx context.Context, page *browser.Page, holder map[string]any, wait bool) bool {
	isPassword := false
	rewriteTargets(ctx, page, holder, func(t browser.Target) (browser.Target, error) {
		identity, err := page.Identify(ctx, t, wait)
		if err != nil {
			isPassword = strings.Contains(strings.ToLower(t.Selector), "password")
			return page.Durable(ctx, t)
		}
		isPassword = identity.IsPassword
		return identity.Target, nil
	})
	typed, isText := holder["text"].(string)
	if !isText {
		typed, _ = holder["value"].(string)
	}
	masked := strings.ToLower(r.mask.Text(typed))
	return isPassword && typed != "" && !strings.Contains(masked, "secret:") && !strings.Contains(masked, "totp:")
}

// rewriteTargets replaces the targets and the frame id in one object. A ref that fails here fails the call too.
func rewriteTargets(
	ctx context.Context, page *browser.Page, holder map[string]any,
	rewrite func(browser.Target) (browser.Target, error),
) {
	frameID, _ := holder["frameId"].(string)
	// A frame that is not there yet keeps the id that it was given.
	frame, _ := page.Durable(ctx, browser.Target{FrameID: frameID})
	for _, name := range []string{"toTarget", "target"} {
		given, _ := holder[name].(string)
		if given == "" {
			continue
		}
		if durable, err := rewrite(browser.Target{Selector: given, FrameID: frameID}); err == nil {
			holder[name] = durable.Selector
			frame = durable
		}
	}
	delete(holder, "frameId")
	if frame.FrameID != "" {
		holder["frameId"] = frame.FrameID
	}
}
