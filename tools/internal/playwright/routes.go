package playwright

import (
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

type routeArguments struct {
	Pattern       string   `json:"pattern" about:"A glob for the URL, such as **/api/users or **/*.{png,jpg}"`
	Status        int      `json:"status,omitempty" range:"200,599" about:"Default: 200"`
	Body          string   `json:"body,omitempty" range:"0,500000"`
	ContentType   string   `json:"contentType,omitempty"`
	Headers       []string `json:"headers,omitempty" about:"Not supported"`
	RemoveHeaders string   `json:"removeHeaders,omitempty" about:"Not supported"`
}

type unrouteArguments struct {
	Pattern string `json:"pattern,omitempty" about:"Default: all routes"`
}

// routeTools belong to --caps debug, as our own do.
func routeTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		translated(toolkit.Tool{
			Name:   "browser_route",
			About:  "Answer matching requests in place of the site.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagDebug,
		}, routeSteps, addRoute),

		translated(toolkit.Tool{
			Name:   "browser_route_list",
			About:  "List the routes, each with its count of hits.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagDebug,
		}, func(*toolkit.Call, noArguments) []toolkit.Step {
			return oneStep("list_routes", toolkit.Object{})
		}, runPlainly),

		translated(toolkit.Tool{
			Name:   "browser_unroute",
			About:  "Remove routes, so that their requests reach the site again.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagDebug,
		}, func(_ *toolkit.Call, in unrouteArguments) []toolkit.Step {
			return oneStep("unroute", toolkit.Object{"pattern": in.Pattern})
		}, runPlainly),
	}
}

// runPlainly answers with the last step's own reply.
func runPlainly[In any](c *toolkit.Call, _ In, steps []toolkit.Step) (any, error) {
	return runSteps(c, steps), nil
}

func routeSteps(_ *toolkit.Call, in routeArguments) []toolkit.Step {
	arguments := toolkit.Object{"pattern": in.Pattern, "byPath": true, "body": in.Body, "contentType": in.ContentType}
	if in.Status != 0 {
		arguments["status"] = in.Status
	}
	return oneStep("route", arguments)
}

func addRoute(c *toolkit.Call, in routeArguments, steps []toolkit.Step) (any, error) {
	if len(in.Headers) > 0 || in.RemoveHeaders != "" || (in.Status == 0 && in.Body == "") {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "a route answers a request, and can't change its "+
			"headers. Give a status or a body, and no headers. The user can add one with --header")
	}
	return runSteps(c, steps), nil
}
