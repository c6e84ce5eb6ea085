package browser

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// childFrameTimeout is how long a child frame gets to answer before a reading leaves it out.
const childFrameTimeout = 2 * time.Second

// prepareListing tells the page script what it can't see for itself: which elements are frames, and which have
// listeners.
func (d *document) prepareListing(ctx context.Context) error {
	if err := d.adoptFrames(ctx); err != nil {
		return err
	}
	return d.shareListeners(ctx)
}

// inChild runs read in a child frame, unless that is a challenge. A frame that does not answer is added to silent.
// read must leave the frames inside that one for later, or one that hangs would use up its parent's time.
func (d *document) inChild(
	ctx context.Context, cdpID string, silent *[]string, read func(context.Context, *document) error,
) error {
	b := d.page.b
	child := locked(b, func() *document {
		f := d.page.in.frames[cdpID]
		if f == nil || f.isChallengeLocked() {
			return nil
		}
		return f.doc
	})
	if child == nil {
		return nil
	}
	limited, cancel := context.WithTimeoutCause(ctx, childFrameTimeout, errUnresponsive)
	defer cancel()
	err := read(limited, child)
	if ctx.Err() == nil && fault.HasCode(err, fault.PageUnresponsive, fault.NavigationPending, fault.PageChanged) {
		*silent = append(*silent, locked(b, child.frame.publicIDLocked))
		return nil
	}
	return err
}

// silentNote returns the line that names the frames which a reading has left out, or no line.
func silentNote(silent []string) []string {
	if len(silent) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("(Left out, still loading or not answering: %.200s)", strings.Join(silent, ", "))}
}
