package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	pickerWait = 5 * time.Second
	// maxPickerFrames bounds the frames that are asked for an open popup.
	maxPickerFrames = 40
)

// Picker is a popup that the browser draws outside the page, so that no screencast shows it.
type Picker struct {
	// Kind is select, or the type of an input such as date or color.
	Kind string `json:"kind"`
	// Options are those of a select that can be chosen.
	Options []PickerOption `json:"options"`

	field element
}

// PickerOption is an option of a select.
type PickerOption struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Selected bool   `json:"selected,omitempty"`
}

// TakePicker closes the popup that a person's input has opened, and returns what it offered. It is nil if none is open.
func (c *Control) TakePicker(ctx context.Context, p *Page) *Picker {
	c.awaitInput(ctx)
	ctx, cancel := context.WithTimeout(ctx, pickerWait)
	defer cancel()
	// Each frame is asked, since a parent hears late that the focus has gone to a frame in another process.
	frames := locked(p.b, func() []*frame {
		return firstFew(slices.DeleteFunc(p.main.subtreeLocked(), (*frame).isChallengeLocked), maxPickerFrames)
	})
	answers := make(chan *Picker, len(frames))
	for _, f := range frames {
		p.b.spawn(func() { answers <- f.document().openPicker(ctx) }, func() { answers <- nil })
	}
	for range frames {
		if picker := <-answers; picker != nil {
			// The popup takes this key, and the page does not see it. If that fails, the next click closes the popup.
			_ = p.call(ctx, keyDown(knownChord("Escape")[0], 0), nil)
			return picker
		}
	}
	return nil
}

func (d *document) openPicker(ctx context.Context) *Picker {
	var found struct {
		Picker
		Node int
	}
	if err := d.run(ctx, &found, "openPicker"); err != nil || found.Node == 0 {
		return nil
	}
	found.field = element{doc: d, node: found.Node}
	return &found.Picker
}

// Pick chooses the option of a select that has this index.
func (c *Control) Pick(ctx context.Context, picker *Picker, index int) error {
	at := slices.IndexFunc(picker.Options, func(option PickerOption) bool { return option.Index == index })
	if at < 0 {
		return fault.Errorf(fault.OptionNotFound, "the list has no such option. Open it again")
	}
	if picker.Options[at].Selected {
		return nil
	}
	e := picker.field
	p := e.doc.page
	// changeSelection needs an action only for its page, so this one collects no events.
	a := &action{activity: &activity{page: p}}
	err := a.changeSelection(ctx, field{element: e}, []int{index})
	if isInterruption(err) {
		return nil
	}
	return err
}
