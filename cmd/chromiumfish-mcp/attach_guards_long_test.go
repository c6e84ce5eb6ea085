//go:build unix && long

package main

import (
	"fmt"
	"slices"
	"testing"
)

// A page goes on with its script once a dialog is answered, and that is the agent's doing as much as a click is.
func TestLongAttachGuardsWhatADialogReleases(t *testing.T) {
	t.Parallel()
	s := newAttachScene(t)
	const form = `<form onsubmit="event.preventDefault(); navigator.sendBeacon('/sent/%s')">
		<input aria-label=Note oninput="%s"></form>
		<script>const send = () => document.forms[0].requestSubmit()</script>`
	for name, script := range map[string]string{
		"alert":   "alert('Saved'); send()",
		"soon":    "alert('Saved'); setTimeout(send)",
		"later":   "alert('Saved'); setTimeout(send, 30)",
		"confirm": "confirm('Keep as a draft?') || setTimeout(send, 30)",
	} {
		t.Run(name, func(t *testing.T) {
			s.user.t = t
			s.site.Page("/shared/"+name, fmt.Sprintf(form, name, script))
			s.shared.visit(s.app + "/shared/" + name)
			c := s.serve(t, s.user.address(), "--mode", "draft")
			c.OK("type_text", object{"target": "input", "text": "x"}).Is("dialog.state", "open")
			c.OK("handle_dialog", object{"accept": name != "confirm"}).Has("submissionStopped")
			if len(s.site.Requests("/sent/"+name)) > 0 {
				t.Error("draft mode let the form through")
			}
			// The tab is the user's again.
			s.shared.run("send()")
			s.site.Await("/sent/" + name)
		})
	}

	t.Run("a tab for a forbidden host", func(t *testing.T) {
		s.user.t = t
		s.site.Page("/shared/opener", fmt.Sprintf(
			`<button onclick="alert('Off we go'); link.dispatchEvent(new MouseEvent('click', {ctrlKey: true}))">
			Go</button><a id=link href=%q></a>`,
			s.bank+"/forbidden"))
		s.shared.visit(s.app + "/shared/opener")
		c := s.serve(t, s.user.address(), "--allowed-host", "app.localhost")
		c.Click("button").Is("dialog.state", "open")
		c.Call("handle_dialog", object{"accept": true}).Has("bank.localhost")
		if len(s.site.Requests("/forbidden")) > 0 {
			t.Error("the forbidden host got a request")
		}
	})
}

func TestLongAttachLeavesATabInWorkingOrder(t *testing.T) {
	t.Parallel()
	s := newAttachScene(t)
	s.site.Page("/shared/closed", `<closed-form id=host></closed-form><script>
		onerror = (message) => tell(message);
		onkeydown = (event) => tell('key ' + event.key + ' ' + event.defaultPrevented);
		const root = host.attachShadow({mode: 'closed'});
		root.innerHTML = '<form><input aria-label=Note></form>';
		root.firstChild.onsubmit = (event) => { event.preventDefault(); navigator.sendBeacon('/sent') };
		root.firstChild.oninput = () => root.firstChild.requestSubmit();
	</script>`)
	s.shared.visit(s.app + "/shared/closed")
	c := s.serve(t, s.user.address(), "--mode", "draft")
	field := c.OK("snapshot", nil).Ref("Note")
	c.OK("type_text", object{"target": field, "text": "x"}).Has("submissionStopped")
	if len(s.site.Requests("/sent")) > 0 {
		t.Error("draft mode let the form through")
	}
	c.Stop()

	// The listeners that stay behind keep neither a key nor a form from the page.
	s.shared.call(s.shared.session, "Input.dispatchKeyEvent", object{"type": "keyDown", "key": "y", "text": "y"})
	s.site.Await("/sent")
	if told := s.site.Told(2); !slices.Equal(told, []string{"key x false", "key y false"}) {
		t.Errorf("the page saw %q", told)
	}
}
