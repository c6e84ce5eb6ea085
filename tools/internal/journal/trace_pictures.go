package journal

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

const (
	// maxTracePictures bounds the bytes of screenshots in a report; later calls are listed without one.
	maxTracePictures = 100 << 20
	pictureTimeout   = 2 * time.Second
)

// picture is a screenshot in the report.
type picture struct {
	jpeg    []byte
	caption string
	// mark is nil for a picture that shows no target.
	mark *mark
}

// mark is the place of a target, in percent of its picture.
type mark struct{ Left, Top, Width, Height float64 }

func (t *trace) hasRoomForPictures() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pictureBytes < maxTracePictures
}

// picturesOf shows a call's targets as they were just before its input, since that may remove them, and then the page.
func picturesOf(ctx context.Context, entry *Entry, answer Answer) (pictures []picture) {
	if entry.seen != nil {
		return entry.seen.pictures
	}
	if entry.Page == nil {
		return nil
	}
	if !entry.ReadOnly {
		for _, aim := range entry.Page.TakeAims() {
			pictures = append(pictures, picture{jpeg: aim.JPEG, caption: "The target", mark: markOf(aim)})
		}
	}
	if !entry.ReadOnly || answer.Failure != nil || answer.HasImages {
		pictures = append(pictures, takePicture(ctx, entry.Page, "Afterwards")...)
	}
	return pictures
}

// markOf marks the part of a target that is in the viewport.
func markOf(aim browser.Aim) *mark {
	percent := func(part, whole float64) float64 { return min(max(100*part/whole, 0), 100) }
	box := aim.Target
	left, top := percent(box.X, aim.Width), percent(box.Y, aim.Height)
	right, bottom := percent(box.X+box.Width, aim.Width), percent(box.Y+box.Height, aim.Height)
	return &mark{Left: left, Top: top, Width: right - left, Height: bottom - top}
}

// takePicture returns one small screenshot, or none if the page gives none in time.
func takePicture(ctx context.Context, page *browser.Page, caption string) []picture {
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	shot, err := page.Screenshot(ctx, browser.ShotOptions{Format: "jpeg", MaxSide: 900})
	if err != nil {
		return nil
	}
	return []picture{{jpeg: shot.Images[0], caption: caption}}
}
