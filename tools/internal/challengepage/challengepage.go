// Package challengepage shows a browser's page to package challenge, which knows no browser.
package challengepage

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/challenge"
)

// FrameWait is how long a page with little else to show gets to load its frames.
const FrameWait = 3 * time.Second

// Find looks for a challenge, twice where it must: a navigation ends before the page's frames have loaded. A survey
// that was just made, if there is one, serves for the first look.
func Find(ctx context.Context, page *browser.Page, fresh *browser.Survey) (challenge.Finding, error) {
	found, err := challenge.Find(ctx, Adapter{Page: page, survey: fresh})
	if err != nil || !found.MayBeLoading {
		return found, err
	}
	// A page that never finishes loading is judged as it is.
	_, _ = page.WaitFor(ctx, browser.Condition{Kind: "load", State: "load"}, FrameWait)
	return challenge.Find(ctx, Adapter{Page: page})
}

// Adapter is a page as package challenge needs it. It takes the page's turn for each input alone, so that a long
// wait holds up no other call.
type Adapter struct {
	Page *browser.Page
	// BeforeInput, if set, is asked before the page is scrolled or the pointer is used. An error stops that.
	BeforeInput func() error
	// survey, if set, is used in place of a look at the page.
	survey *browser.Survey
}

// View describes the page and its frames.
func (a Adapter) View(ctx context.Context) (challenge.View, error) {
	survey, err := a.look(ctx)
	view := challenge.View{
		URL:      survey.URL,
		Title:    survey.Title,
		Text:     survey.Text,
		Status:   survey.Status,
		Scripts:  survey.Scripts,
		Document: survey.Document,
	}
	for _, frame := range a.Page.Frames() {
		isMain := frame.ParentFrameID == ""
		view.Frames = append(view.Frames, challenge.Frame{ID: frame.FrameID, URL: frame.URL, Main: isMain})
	}
	return view, err
}

func (a Adapter) look(ctx context.Context) (browser.Survey, error) {
	if a.survey != nil {
		return *a.survey, nil
	}
	return a.Page.Survey(ctx)
}

// Tokens returns the values of the page's challenge response fields.
func (a Adapter) Tokens(ctx context.Context) ([]string, error) {
	return a.Page.ResponseTokens(ctx)
}

// FrameBox returns a frame's place in the viewport, and whether it has one.
func (a Adapter) FrameBox(ctx context.Context, frameID string, reveal bool) (challenge.Box, bool, error) {
	if reveal {
		if err := a.askForInput(); err != nil {
			return challenge.Box{}, false, err
		}
	}
	box, err := a.Page.FrameBox(ctx, frameID, reveal)
	if box == nil {
		return challenge.Box{}, false, err
	}
	return challenge.Box{X: box.X, Y: box.Y, Width: box.Width, Height: box.Height}, true, err
}

// MoveTo moves the pointer to a point of the viewport.
func (a Adapter) MoveTo(ctx context.Context, x, y float64) error {
	return a.inTurn(ctx, a.Page.MoveTo, browser.Point{X: x, Y: y})
}

// ClickAt clicks at a point of the viewport.
func (a Adapter) ClickAt(ctx context.Context, x, y float64) error {
	return a.inTurn(ctx, a.Page.PressAt, browser.Point{X: x, Y: y})
}

func (a Adapter) inTurn(ctx context.Context, send func(context.Context, browser.Point) error, at browser.Point) error {
	if err := a.askForInput(); err != nil {
		return err
	}
	unlock, err := a.Page.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return send(ctx, at)
}

func (a Adapter) askForInput() error {
	if a.BeforeInput == nil {
		return nil
	}
	return a.BeforeInput()
}
