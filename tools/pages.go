package tools

func pageTools() []*tool {
	return []*tool{
		define(tool{name: "list_pages", about: "List the open pages. Does not start the browser."},
			func(c *call, _ nothing) (any, error) { return c.server.browser.List(c.ctx), nil }),

		define(tool{name: "open_page", about: "Open a new page, at a URL if given, and make it current.", effect: changes, replay: replayed},
			func(c *call, in struct {
				URL string `json:"url,omitempty"`
			},
			) (any, error) {
				return c.openPage(in.URL)
			}),

		define(tool{name: "select_page", about: "Make a page the current one.", effect: repeatable, replay: replayed},
			func(c *call, in struct {
				PageID string `json:"pageId"`
			},
			) (_ any, err error) {
				if c.page, err = c.server.browser.Find(in.PageID); err != nil {
					return nil, err
				}
				c.page.Select()
				return c.page.Info(c.ctx), nil
			}),

		define(tool{name: "close_page", about: "Close a page, even one that hangs, and list the rest.", effect: destroys, replay: replayed},
			func(c *call, in onPage) (any, error) {
				page, err := c.server.browser.Find(in.PageID)
				if err == nil {
					err = page.Close(c.ctx)
				}
				return c.server.browser.List(c.ctx), err
			}),

		define(tool{name: "list_frames", about: "List the page's frames, the main one first.", page: holdsPage},
			func(c *call, in struct {
				IncludeBox bool `json:"includeBox,omitempty" about:"Add each frame's place in the viewport"`
				onPage
			},
			) (_ any, err error) {
				frames := c.page.Frames()
				for i := 0; in.IncludeBox && i < len(frames) && err == nil; i++ {
					frames[i].Box, err = c.page.FrameBox(c.ctx, frames[i].FrameID, false)
				}
				return object{"frames": frames}, err
			}),
	}
}

func (c *call) openPage(address string) (_ any, err error) {
	if c.page, err = c.server.browser.Open(c.ctx); err != nil {
		return nil, err
	}
	if address == "" {
		return c.page.Info(c.ctx), nil
	}
	if err := c.hold(c.page); err != nil {
		return nil, err
	}
	result, err := c.page.Navigate(c.ctx, address)
	if err != nil {
		// The caller never learns the page's id, so it must not stay.
		_ = c.page.Close(c.ctx)
		return nil, err
	}
	info := c.page.Info(c.ctx)
	return action{result, object{"pageId": info.PageID, "current": info.Current}}, nil
}
