package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// resizeWait is how long a page gets to take on the size of its window.
const resizeWait = 2 * time.Second

// leastViewport is the smallest that a desktop browser's window can be dragged to, with some height to spare.
var leastViewport = persona.Size{Width: 500, Height: 200}

// Media overrides CSS media queries. An empty value leaves its query to the persona.
type Media struct {
	Type          string `json:"media,omitempty"`
	ColorScheme   string `json:"colorScheme,omitempty"`
	ReducedMotion string `json:"reducedMotion,omitempty"`
	ForcedColors  string `json:"forcedColors,omitempty"`
	Contrast      string `json:"contrast,omitempty"`
}

// EmulateMedia replaces the overrides of the page and of the frames that it has now.
func (p *Page) EmulateMedia(ctx context.Context, m Media) error {
	if err := p.in.checkMedia(m); err != nil {
		return err
	}
	command := proto.EmulationSetEmulatedMedia{Media: m.Type, Features: []*proto.EmulationMediaFeature{
		{Name: "prefers-color-scheme", Value: m.ColorScheme},
		{Name: "prefers-reduced-motion", Value: m.ReducedMotion},
		{Name: "forced-colors", Value: m.ForcedColors},
		{Name: "prefers-contrast", Value: m.Contrast},
	}}
	if err := p.call(ctx, command, nil); err != nil {
		return err
	}
	for _, session := range locked(p.b, p.childSessionsLocked) {
		session.Post(command)
	}
	return nil
}

// checkMedia refuses the overrides that ChromiumFish accepts and ignores.
func (in *instance) checkMedia(m Media) error {
	if in.connection.Build.Engine != persona.ChromiumFish {
		return nil
	}
	for _, feature := range []struct{ name, asked, pinned string }{
		{"colorScheme", m.ColorScheme, "light"},
		{"reducedMotion", m.ReducedMotion, "no-preference"},
		{"forcedColors", m.ForcedColors, "none"},
		{"contrast", m.Contrast, "no-preference"},
	} {
		if feature.asked != "" && feature.asked != feature.pinned {
			return fault.Errorf(fault.Unsupported, "ChromiumFish pins %s to %s, so nothing was changed. "+
				"The user can start the server with --engine system", feature.name, feature.pinned)
		}
	}
	return nil
}

func (p *Page) childSessionsLocked() []wire.Session {
	var sessions []wire.Session
	for _, f := range p.main.subtreeLocked() {
		if f != p.main {
			sessions = append(sessions, f.doc.session)
		}
	}
	return sessions
}

// ResizeViewport sizes the real window around a viewport, as nearly as a window on the persona's screen can be.
// It returns the viewport that the page then has.
func (p *Page) ResizeViewport(ctx context.Context, wanted persona.Size) (persona.Size, error) {
	if p.in.isAttached() {
		return persona.Size{}, fault.Errorf(fault.Unsupported,
			"an attached browser's windows are the user's, so nothing was resized. Ask the user to do that")
	}
	if p.in.isPhone() {
		return persona.Size{}, fault.Invalidf(
			"a phone's window can't be resized. The user can start the server with another --persona-os")
	}
	inner, err := p.innerSize(ctx)
	if err != nil {
		return inner, err
	}
	expected, err := p.resizeWindow(ctx, inner, wanted)
	if err != nil {
		return inner, err
	}
	// A window manager may have its own idea of the size, so the wait may run out.
	err = poll(ctx, resizeWait, func() (bool, error) {
		size, err := p.innerSize(ctx)
		inner = size
		return size == expected, err
	})
	if err != nil {
		return inner, fault.From(err, Unknown)
	}
	return inner, nil
}

// resizeWindow takes the window from one viewport towards another, and keeps it on the screen.
// It returns the viewport that should result.
func (p *Page) resizeWindow(ctx context.Context, inner, wanted persona.Size) (persona.Size, error) {
	var screen persona.Size
	if err := p.mainDocument().run(ctx, &screen, "availableScreen"); err != nil {
		return persona.Size{}, err
	}
	var window struct {
		WindowID int
		Bounds   struct{ Left, Top, Width, Height int }
	}
	if err := p.call(ctx, proto.BrowserGetWindowForTarget{}, &window); err != nil {
		return persona.Size{}, err
	}

	border := persona.Size{Width: window.Bounds.Width - inner.Width, Height: window.Bounds.Height - inner.Height}
	resized := p.in.identity
	resized.Window = persona.Size{
		Width:  min(max(wanted.Width, leastViewport.Width)+border.Width, screen.Width),
		Height: min(max(wanted.Height, leastViewport.Height)+border.Height, screen.Height),
	}
	outer := resized.FitWindow(screen)
	corner := resized.WorkArea.Point
	params := wire.Params{"windowId": window.WindowID, "bounds": wire.Params{
		"width":  outer.Width,
		"height": outer.Height,
		"left":   min(window.Bounds.Left, corner.X+screen.Width-outer.Width),
		"top":    min(window.Bounds.Top, corner.Y+screen.Height-outer.Height),
	}}
	err := p.call(ctx, wire.Command{Method: "Browser.setWindowBounds", Params: params}, nil)
	return persona.Size{Width: outer.Width - border.Width, Height: outer.Height - border.Height}, err
}

func (p *Page) innerSize(ctx context.Context) (persona.Size, error) {
	view, err := p.viewport(ctx)
	return persona.Size{Width: int(view.Width), Height: int(view.Height)}, err
}
