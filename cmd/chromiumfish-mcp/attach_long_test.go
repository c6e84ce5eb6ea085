//go:build unix && long

package main

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestLongAttach(t *testing.T) {
	t.Parallel()
	s := newAttachScene(t)
	home := s.app + "/shared/home"

	t.Run("a shared tab behind another", func(t *testing.T) {
		c := s.serve(t, s.user.address())
		s.user.open(s.bank + "/in-front")
		c.OK("take_screenshot", nil)
		c.Go(s.app + "/shared/next")
		c.OK("navigate_back", nil).Is("url", home)
		c.Click(c.OK("snapshot", nil).Ref("Inner"))
		s.site.Told(1)
		c.OK("click", object{"target": "text=Fine", "button": "middle"}).Has("newPages")
		wantPages(t, c, home, s.app+"/popup")
	})

	t.Run("headers go with the agent's requests alone", func(t *testing.T) {
		c := s.serve(t, s.user.address(), "--header", "app.localhost=X-Key:agent")
		c.Click("text=Fine")
		s.private.visit(s.app + "/users")
		agents, users := s.site.Await("/popup").Header, s.site.Await("/users").Header
		if agents.Get("X-Key") != "agent" || users.Get("X-Key") != "" {
			t.Errorf("the agent's popup sent %v, and the user's tab %v", agents, users)
		}
	})

	t.Run("a form that fails after it has left the shared addresses", func(t *testing.T) {
		s.site.Page("/shared/form", `<select onchange="location = '/private'"><option>a<option>b</select>`)
		s.shared.visit(s.app + "/shared/form")
		c := s.serve(t, s.user.address())
		fields := []object{{"target": "select", "value": "b"}, {"target": "input", "value": "x"}}
		c.Fails("fill_form", object{"fields": fields}, "page_closed", "partial").Has("/private").Lacks("Balance")
		s.shared.visit(home)
	})

	t.Run("the last tab", func(t *testing.T) {
		c := s.serve(t, s.user.address())
		c.Go(s.app + "/own")
		filter := object{"filter": []object{{"type": "page"}}}
		for _, target := range s.user.call("", "Target.getTargets", filter).Get("targetInfos").Arr() {
			if target.Get("url").Str() != s.app+"/own" {
				s.user.call("", "Target.closeTarget", object{"targetId": target.Get("targetId").Str()})
			}
		}
		browsertest.Eventually(t, "the user's tabs to close", func() bool { return len(s.user.addresses()) == 1 })
		c.OK("close_page", nil)
		c.Go(s.app + "/own")
		c.Stop()
		s.user.awaitAddresses(t, "about:blank")
	})
}
