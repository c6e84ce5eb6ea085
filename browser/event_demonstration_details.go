package browser

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// detailWait is how long the browser gets to tell a detail that a person's step can do without.
const detailWait = 2 * time.Second

// findDirection turns the step of a move through the history into back or forward, unless it skipped entries.
func (d *Demonstration) findDirection(step *PersonStep) {
	h, err := step.Page.history(d.b.life)
	if err != nil {
		return
	}
	isAt := func(i int, address any) bool {
		return i >= 0 && i < len(h.Entries) && keptURL(h.Entries[i].URL) == address
	}
	// The person may have moved on by now.
	for _, i := range []int{h.CurrentIndex, h.CurrentIndex + 1, h.CurrentIndex - 1} {
		switch {
		case !isAt(i, step.Arguments["url"]):
			continue
		case isAt(i+1, step.Before.URL):
			step.Tool = "navigate_back"
		case isAt(i-1, step.Before.URL):
			step.Tool = "navigate_forward"
		default:
			continue
		}
		step.Arguments = nil
		return
	}
}

func isNewTabPage(address string) bool { return strings.HasPrefix(address, "chrome://new") }

// dropNewTabPage withdraws a tab's first step if that is the browser's own start page. A search engine may serve
// this, and then only the tab's shown address tells it from one that the person has asked for.
func (d *Demonstration) dropNewTabPage(step *PersonStep) {
	ctx, cancel := context.WithTimeout(d.b.life, detailWait)
	defer cancel()
	var tab struct{ TargetInfo struct{ URL string } }
	err := step.Page.session.Call(ctx, proto.TargetGetTargetInfo{}, &tab)
	if err == nil && isNewTabPage(tab.TargetInfo.URL) {
		*step = PersonStep{Amends: true}
	}
}

// findPaths replaces the names of an upload's files with their paths, which no script is told.
func (d *Demonstration) findPaths(step *PersonStep, session wire.Session, world proto.RuntimeExecutionContextID) {
	ctx, cancel := context.WithTimeout(d.b.life, detailWait)
	defer cancel()
	paths, _ := step.Arguments["paths"].([]any)
	for i := range paths {
		var file remoteReply
		evaluate := proto.RuntimeEvaluate{Expression: fmt.Sprintf("chosenFiles[%d]", i), ContextID: world}
		if err := session.Call(ctx, evaluate, &file); err != nil {
			return
		}
		var info proto.DOMGetFileInfoResult
		ask := proto.DOMGetFileInfo{ObjectID: proto.RuntimeRemoteObjectID(file.Result.ObjectID)}
		if err := session.Call(ctx, ask, &info); err != nil || info.Path == "" {
			return
		}
		paths[i] = info.Path
	}
}
