package tools

import (
	"strconv"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

func routeTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: "route",
			About: "Answer or abort matching requests of all pages in place of the site, to try failures. " +
				"The newest matching route wins. Routed scripts run only with --allow-eval.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagDebug,
			Replay: toolkit.Replayed,
		}, addRoute),

		toolkit.Define(toolkit.Tool{
			Name:   "list_routes",
			About:  "List the routes, each with its count of hits.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagDebug,
		}, listRoutes),

		toolkit.Define(toolkit.Tool{
			Name:   "unroute",
			About:  "Remove routes, so that their requests reach the site again.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagDebug,
			Replay: toolkit.Replayed,
		}, removeRoutes),
	}
}

type routeArguments struct {
	Pattern     string         `json:"pattern" about:"The whole URL, where * is anything, as in */api/items*"`
	Method      string         `json:"method,omitempty" enum:"GET,HEAD,POST,PUT,PATCH,DELETE" about:"Default: any"`
	Status      int            `json:"status,omitempty" range:"200,599" about:"Default: 200"`
	Body        string         `json:"body,omitempty" range:"0,500000"`
	ContentType string         `json:"contentType,omitempty" about:"Default: guessed from body"`
	Headers     map[string]any `json:"headers,omitempty" about:"The answer's headers, as name: text"`
	Abort       bool           `json:"abort,omitempty" about:"Fail the request with a network error instead"`
	ByPath      bool           `json:"byPath,omitempty" listed:"no" about:"Read pattern as Playwright's glob"`
}

func addRoute(c *toolkit.Call, in routeArguments) (any, error) {
	headers := map[string]string{}
	for name, value := range in.Headers {
		switch value := value.(type) {
		case string:
			headers[name] = value
		case float64:
			headers[name] = strconv.FormatFloat(value, 'f', -1, 64)
		default:
			return nil, browser.Errorf(browser.CodeInvalidArgument,
				"the header %.100q needs a text as its value, as in {\"Retry-After\": \"5\"}", name)
		}
	}
	note, err := c.Session.Browser.AddRoute(c.Ctx, browser.Route{
		Pattern: in.Pattern, ByPath: in.ByPath, RunsCode: c.Policy.AllowEval, Method: in.Method, Abort: in.Abort,
		Status: in.Status, Body: in.Body, ContentType: in.ContentType, Headers: headers,
	})
	if err != nil {
		return nil, err
	}
	fields := object{"routes": len(c.Session.Browser.Routes())}
	if note != "" {
		fields["note"] = note
	}
	return toolkit.Completed(fields), nil
}

func listRoutes(c *toolkit.Call, _ nothing) (any, error) {
	return toolkit.Latest("routes", c.Session.Browser.Routes(), c.Policy.MaxTextChars), nil
}

type unrouteArguments struct {
	Pattern string `json:"pattern,omitempty" about:"As it was given to route. Default: all routes"`
}

func removeRoutes(c *toolkit.Call, in unrouteArguments) (any, error) {
	removed, err := c.Session.Browser.RemoveRoutes(c.Ctx, in.Pattern)
	if err != nil {
		return nil, err
	}
	return toolkit.Completed(toolkit.Latest("removed", removed, c.Policy.MaxTextChars)), nil
}
