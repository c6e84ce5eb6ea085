package tools

import (
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// The arguments that many tools share. The wrapper reads pageId and returnSnapshot itself.
type (
	onPage struct {
		PageID string `json:"pageId,omitempty"`
	}
	acting struct {
		ReturnSnapshot bool `json:"returnSnapshot,omitempty"`
		onPage
	}
	inFrame struct {
		FrameID string `json:"frameId,omitempty"`
	}
	targeted struct {
		Target string `json:"target" about:"Ref or selector"`
		inFrame
	}
	nothing struct{}
)

func (t targeted) target() browser.Target {
	return browser.Target{Selector: t.Target, FrameID: t.FrameID}
}

// echo adds the target to an action's result.
func (t targeted) echo(result browser.Result, err error) (any, error) {
	return action{result, object{"target": t.Target}}, err
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }
