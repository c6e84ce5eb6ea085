package toolkit

import "github.com/chromiumfishmcp/chromiumfish-mcp/browser"

// AddRoute puts a route in force, which may run code only if the policy lets clients run any.
func (c *Call) AddRoute(route browser.Route) (Reply, error) {
	route.RunsCode = c.Policy.AllowEval
	note, err := c.Session.Browser.AddRoute(c.Ctx, route)
	if err != nil {
		return Reply{}, err
	}
	fields := Object{"routes": len(c.Session.Browser.Routes())}
	if note != "" {
		fields["note"] = note
	}
	return Completed(fields), nil
}
