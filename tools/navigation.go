package tools

func navigationTools() []*tool {
	moving := func(name, about string) tool {
		return tool{name: name, about: about, effect: changes, page: holdsPage, replay: replayed}
	}
	return []*tool{
		define(tool{
			name: "navigate", about: "Load an http or https URL and report its HTTP status. Also recovers a crashed or hung page.",
			effect: changes, page: loadsPage, replay: replayed,
		},
			func(c *call, in struct {
				URL string `json:"url"`
				acting
			},
			) (any, error) {
				return acted(c.page.Navigate(c.ctx, in.URL))
			}),
		define(moving("navigate_back", "Go back in the page's history."),
			func(c *call, _ acting) (any, error) { return acted(c.page.Traverse(c.ctx, -1)) }),
		define(moving("navigate_forward", "Go forward in the page's history."),
			func(c *call, _ acting) (any, error) { return acted(c.page.Traverse(c.ctx, 1)) }),
		define(moving("reload", "Load the page again."),
			func(c *call, _ acting) (any, error) { return acted(c.page.Reload(c.ctx)) }),
	}
}
