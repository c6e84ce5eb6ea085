package tools

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/challenge"
)

type solveArguments struct {
	TimeoutMs int `json:"timeoutMs" default:"45000" range:"3000,180000"`
	MaxClicks int `json:"maxClicks" default:"6" range:"1,30"`
	onPage
}

func challengeTools() []*tool {
	return []*tool{
		define(tool{name: "find_challenge", about: "Say whether the page has a bot challenge, and whose. Changes nothing.", page: watchesPage},
			func(c *call, _ onPage) (any, error) { return findChallenge(c.ctx, c.page, nil) }),

		define(tool{
			name: "solve_challenge", effect: changes, mode: act, flag: "--allow-challenge", page: watchesPage, replay: replayed,
			about: "Wait for a challenge to clear, and tick its checkbox if it has one. A puzzle is left to the user.",
		}, func(c *call, in solveArguments) (any, error) {
			defer c.ticking(milliseconds(in.TimeoutMs), "Waiting for the challenge to clear")()
			result, err := c.server.solver.Solve(c.ctx, challengePage{page: c.page}, challenge.Limits{Timeout: milliseconds(in.TimeoutMs), MaxClicks: in.MaxClicks})
			if err != nil && result.InteractionPerformed {
				return nil, browser.AsError(err, browser.Unknown)
			}
			return result, err
		}),
	}
}

// frameWait is how long a page with little else to show gets to load its frames.
const frameWait = 3 * time.Second

// findChallenge looks twice where it must: a navigation ends before the page's frames have loaded. A survey
// that was just made, if there is one, serves for the first look.
func findChallenge(ctx context.Context, page *browser.Page, fresh *browser.Survey) (challenge.Finding, error) {
	found, err := challenge.Find(ctx, challengePage{page, fresh})
	if err != nil || !found.MayBeLoading {
		return found, err
	}
	// A page that never finishes loading is judged as it is.
	_, _ = page.WaitFor(ctx, browser.Condition{Kind: "load", State: "load"}, frameWait)
	return challenge.Find(ctx, challengePage{page: page})
}

// blockingChallenge returns the vendor of a challenge that stands in place of the page, or "".
func blockingChallenge(ctx context.Context, page *browser.Page, fresh *browser.Survey) string {
	if found, err := findChallenge(ctx, page, fresh); err == nil && found.Present && found.Blocking {
		return found.Vendor
	}
	return ""
}

// challengeNews returns the field that tells of a challenge on a page just reached, or nil.
func (c *call) challengeNews(fresh *browser.Survey) any {
	ctx, cancel := context.WithTimeout(c.ctx, frameWait+2*time.Second)
	defer cancel()
	found, err := findChallenge(ctx, c.page, fresh)
	if err != nil || !found.Present {
		return nil
	}
	return object{"challenge": object{"vendor": found.Vendor, "kind": found.Kind, "blocking": found.Blocking}}
}

// challengePage shows a page to package challenge. It takes the page's turn for each input alone, so that a long
// wait holds up no other call.
type challengePage struct {
	page *browser.Page
	// survey, if set, stands in for a look at the page.
	survey *browser.Survey
}

func (p challengePage) View(ctx context.Context) (_ challenge.View, err error) {
	var s browser.Survey
	if p.survey != nil {
		s = *p.survey
	} else {
		s, err = p.page.Survey(ctx)
	}
	view := challenge.View{URL: s.URL, Title: s.Title, Text: s.Text, Status: s.Status, Scripts: s.Scripts, Document: s.Document}
	for _, f := range p.page.Frames() {
		view.Frames = append(view.Frames, challenge.Frame{ID: f.FrameID, URL: f.URL, Main: f.ParentFrameID == ""})
	}
	return view, err
}

func (p challengePage) Tokens(ctx context.Context) ([]string, error) {
	return p.page.ResponseTokens(ctx)
}

func (p challengePage) FrameBox(ctx context.Context, frameID string, reveal bool) (challenge.Box, bool, error) {
	box, err := p.page.FrameBox(ctx, frameID, reveal)
	if box == nil {
		return challenge.Box{}, false, err
	}
	return challenge.Box{X: box.X, Y: box.Y, Width: box.Width, Height: box.Height}, true, err
}

func (p challengePage) MoveTo(ctx context.Context, x, y float64) error {
	return p.inTurn(ctx, p.page.MoveTo, browser.Point{X: x, Y: y})
}

func (p challengePage) ClickAt(ctx context.Context, x, y float64) error {
	return p.inTurn(ctx, p.page.PressAt, browser.Point{X: x, Y: y})
}

func (p challengePage) inTurn(ctx context.Context, send func(context.Context, browser.Point) error, at browser.Point) error {
	unlock, err := p.page.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return send(ctx, at)
}
