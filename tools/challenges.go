package tools

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/challenge"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/challengepage"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

func challengeTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "find_challenge",
			About:  "Say whether the page has a bot challenge, and whose. Changes nothing.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.WatchesPage,
		}, findChallenge),

		toolkit.Define(toolkit.Tool{
			Name:   "solve_challenge",
			About:  "Wait for a challenge to clear, and tick its checkbox if it has one. A puzzle is left to the user.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagChallenge,
			Page:   toolkit.WatchesPage,
			Replay: toolkit.Replayed,
		}, solveChallenge),
	}
}

func findChallenge(c *toolkit.Call, _ onPage) (any, error) {
	return challengepage.Find(c.Ctx, c.Page, nil)
}

type solveArguments struct {
	TimeoutMs int `json:"timeoutMs" default:"45000" range:"3000,180000"`
	MaxClicks int `json:"maxClicks" default:"6" range:"1,30"`
	onPage
}

func solveChallenge(c *toolkit.Call, in solveArguments) (any, error) {
	limits := challenge.Limits{Timeout: milliseconds(in.TimeoutMs), MaxClicks: in.MaxClicks}
	stop := reportTime(c.Ctx, limits.Timeout, "Waiting for the challenge to clear")
	defer stop()
	// The solver tries again after an input that fails, so a pause has to end its context.
	ctx, cancel := context.WithCancel(c.Ctx)
	defer cancel()
	var paused error
	beforeInput := func() error {
		paused = yieldAndKeepPlace(c)
		if paused != nil {
			cancel()
		}
		return paused
	}
	result, err := c.Session.Solver.Solve(ctx, challengepage.Adapter{Page: c.Page, BeforeInput: beforeInput}, limits)
	if paused != nil {
		err = paused
	}
	if err != nil && result.InteractionPerformed {
		return nil, browser.AsError(err, browser.Unknown)
	}
	return result, err
}
