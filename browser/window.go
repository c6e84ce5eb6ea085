package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// personaScreen is the screen that ChromiumFish drew from the seed, which only a page can tell us.
type personaScreen struct {
	whole, available persona.Size
}

// usualPhone is the screen of most of ChromiumFish's phones.
var usualPhone = persona.Size{Width: 412, Height: 915}

func (in *instance) isPhone() bool { return in.identity.OS == "android" }

// fitWindow sizes the window to the screen that ChromiumFish drew from the seed.
func (p *Page) fitWindow(ctx context.Context) error {
	screen, err := p.learnScreen(ctx)
	if err != nil {
		return err
	}
	// A tab may have opened in a window that was minimised, which takes no size.
	if err := p.setWindow(ctx, wire.Params{"windowState": "normal"}); err != nil {
		return err
	}
	if err := p.setWindow(ctx, p.in.identity.FitWindow(screen.available)); err != nil {
		return err
	}
	if !p.in.isPhone() {
		return nil
	}
	return p.call(ctx, locked(p.b, p.in.ownViewportLocked), nil)
}

// learnScreen asks the instance's first page for the persona's screen, and gives a headless browser the same one.
func (p *Page) learnScreen(ctx context.Context) (personaScreen, error) {
	screen := locked(p.b, func() personaScreen { return p.in.screen })
	if screen != (personaScreen{}) {
		return screen, nil
	}
	if err := p.mainDocument().run(ctx, &screen.whole, "wholeScreen"); err != nil {
		return screen, err
	}
	if err := p.mainDocument().run(ctx, &screen.available, "availableScreen"); err != nil {
		return screen, err
	}
	p.b.update(func() { p.in.screen = screen })
	if p.in.config.Persona.Headed {
		return screen, nil
	}
	if err := p.matchScreen(ctx, screen); err != nil {
		notice := fmt.Sprintf("Media queries may see another screen than the persona's %s: %v.", screen.whole, err)
		p.b.update(func() { p.b.notifyLocked(notice) })
	}
	return screen, nil
}

// matchScreen has CSS see the persona's screen, or says why it does not.
func (p *Page) matchScreen(ctx context.Context, screen personaScreen) error {
	if !p.in.config.Persona.VirtualDisplay {
		return p.setHeadlessScreen(ctx, screen)
	}
	monitor, _ := p.in.identity.Monitor()
	size := persona.Size{Width: monitor.X, Height: monitor.Y}
	// A phone's screen comes with its viewport.
	if size == screen.whole || p.in.isPhone() {
		return nil
	}
	return fmt.Errorf("the virtual display is %s. Drop --virtual-display, or choose another --persona-seed", size)
}

// setHeadlessScreen resizes the virtual screen, which is the one that CSS sees in every frame.
func (p *Page) setHeadlessScreen(ctx context.Context, screen personaScreen) error {
	var listed struct{ ScreenInfos []struct{ ID string } }
	if err := p.call(ctx, wire.Command{Method: "Emulation.getScreenInfos"}, &listed); err != nil {
		return err
	}
	if len(listed.ScreenInfos) == 0 {
		return errors.New("the browser lists no screen")
	}
	return p.call(ctx, wire.Command{Method: "Emulation.updateScreen", Params: wire.Params{
		"screenId": listed.ScreenInfos[0].ID,
		"width":    screen.whole.Width,
		"height":   screen.whole.Height,
		"workAreaInsets": wire.Params{
			"right":  screen.whole.Width - screen.available.Width,
			"bottom": screen.whole.Height - screen.available.Height,
		},
	}}, nil)
}

// ownViewportLocked returns the command that gives a page the persona's viewport. That is its window's, except on a
// phone, since no window can be so narrow.
func (in *instance) ownViewportLocked() proto.Request {
	if !in.isPhone() {
		return proto.EmulationClearDeviceMetricsOverride{}
	}
	whole := cmp.Or(in.screen.whole, usualPhone)
	view := in.identity.FitWindow(cmp.Or(in.screen.available, usualPhone))
	return wire.Command{Method: "Emulation.setDeviceMetricsOverride", Params: wire.Params{
		"width":             view.Width,
		"height":            view.Height,
		"screenWidth":       whole.Width,
		"screenHeight":      whole.Height,
		"screenOrientation": wire.Params{"type": "portraitPrimary", "angle": 0},
		"scrollbarType":     "overlay",
		// The fork spoofs the pixel ratio. A mobile layout would zoom pages, and so move every point that we aim at.
		"deviceScaleFactor": 0,
		"mobile":            false,
	}}
}

// setWindow sets the outer size or the state of the page's window.
func (p *Page) setWindow(ctx context.Context, bounds any) error {
	var window struct{ WindowID int }
	if err := p.call(ctx, proto.BrowserGetWindowForTarget{}, &window); err != nil {
		return err
	}
	return p.call(ctx, wire.Command{
		Method: "Browser.setWindowBounds", Params: wire.Params{"windowId": window.WindowID, "bounds": bounds},
	}, nil)
}

// drawAtFullRate restores a background page's minimized window, which draws one frame a second.
func (p *Page) drawAtFullRate(ctx context.Context) error {
	isBackground := locked(p.b, func() bool { return p.background })
	if !isBackground || p.b.config.Persona.Headed {
		return nil
	}
	return p.setWindow(ctx, wire.Params{"windowState": "normal"})
}
