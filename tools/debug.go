package tools

import (
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

const debugging = "--caps debug"

var levels = []string{"debug", "info", "warning", "error"}

type consoleArguments struct {
	Level string `json:"level" default:"debug" enum:"debug,info,warning,error" about:"The least level to list"`
	onPage
}

type requestsArguments struct {
	Filter     string `json:"filter,omitempty" about:"Part of the URL"`
	FailedOnly bool   `json:"failedOnly,omitempty"`
	onPage
}

type requestArguments struct {
	Index    int `json:"index" about:"From list_requests"`
	MaxChars int `json:"maxChars" default:"10000" range:"100,100000" about:"For each body"`
	onPage
}

func debugTools() []*tool {
	return []*tool{
		define(tool{name: "list_console", about: "List the page's latest console messages and uncaught exceptions.", flag: debugging, page: watchesPage},
			func(c *call, in consoleArguments) (any, error) {
				return latest("messages", consoleFrom(c.page, in.Level), c.server.config.MaxTextChars), nil
			}),

		define(tool{name: "list_requests", about: "List the page's latest network requests.", flag: debugging, page: watchesPage},
			func(c *call, in requestsArguments) (any, error) {
				return latest("requests", slices.DeleteFunc(c.page.Requests(), func(r browser.RequestInfo) bool {
					return !strings.Contains(r.URL, in.Filter) || (in.FailedOnly && !r.Failed())
				}), c.server.config.MaxTextChars), nil
			}),

		define(tool{name: "get_request", about: "Show a request's headers and bodies. Cookies and authorization are hidden.", flag: debugging, page: watchesPage},
			func(c *call, in requestArguments) (any, error) {
				return c.page.Request(c.ctx, in.Index, min(in.MaxChars, c.server.config.MaxTextChars/2))
			}),
	}
}

// consoleFrom returns the lines of at least a level. console.log counts as info.
func consoleFrom(page *browser.Page, level string) []browser.ConsoleLine {
	return slices.DeleteFunc(page.Console(), func(line browser.ConsoleLine) bool {
		return slices.Index(levels, strings.Replace(line.Level, "log", "info", 1)) < slices.Index(levels, level)
	})
}
