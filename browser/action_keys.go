package browser

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/keys"
)

// PressKey presses a key or a chord, such as Enter or Control+a, wherever the focus is.
func (p *Page) PressKey(ctx context.Context, chord string) (Result, error) {
	pressed, err := keys.Parse(chord)
	if err != nil {
		return Result{}, fault.Invalidf("%w", err)
	}
	return p.act(ctx, func(a *action) error {
		if err := a.watch(ctx, p.mainDocument()); err != nil {
			return err
		}
		if err := p.checkChord(ctx, pressed); err != nil {
			return err
		}
		a.sending(lastInput)
		return p.pressChord(ctx, pressed)
	})
}
