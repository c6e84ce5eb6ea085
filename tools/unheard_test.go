package tools_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEveryKeyIsTypedWhereverThePageListens(t *testing.T) {
	c, site := fresh(t)
	for name, listen := range map[string]string{
		"window":   `addEventListener('keydown', count)`,
		"document": `document.addEventListener('input', count)`,
		"focus":    `field.onfocus = () => field.addEventListener('keyup', count)`,
		"shadow":   `root.addEventListener('beforeinput', count)`,
	} {
		c.Go(site.Page("/"+name, `<div id="host"></div><script>
			const root = host.attachShadow({mode: 'closed'});
			const field = root.appendChild(document.createElement('input'));
			var heard = 0;
			const count = () => heard++;`+listen+`</script>`))
		c.OK("type_text", args{"target": "input", "text": "herring"}).Is("value", "herring")
		same(t, name+" "+script(c, "heard"), name+" 7")
	}

	// The text's length still binds a field that gets it in one piece.
	c.Go(site.Page("/deaf", `<input maxlength="5">`))
	c.Fails("type_text", args{"target": "input", "text": "herring"}, "value_mismatch", "partial").Has(`herri`)
}

func TestChangesHoldWhatAnObserverDrawsForInsertedText(t *testing.T) {
	c, site := fresh(t)
	c.Go(site.Page("/", `<input style="field-sizing: content; min-width: 50px" onchange="tell(this.value)">
		<p id=note></p><button>Done</button><script>const field = document.querySelector('input');
		new ResizeObserver(() => note.textContent = 'Observed ' + field.value.length).observe(field)</script>`))
	last := 0
	// Whether a frame comes in time by itself is a matter of chance.
	for _, length := range []int{20, 21, 22, 23, 24, 25, 29, 29, 29, 29} {
		typed := c.OK("type_text", args{"target": "input", "text": strings.Repeat("x", length)})
		if length != last {
			typed.Has(fmt.Sprint("Observed ", length))
		}
		if strings.Contains(typed.Text, `"text":["Observed 0"`) {
			t.Errorf("the result is of the emptied field: %s", typed.Text)
		}
		last = length
	}
	c.Click("button")
	told(t, site, strings.Repeat("x", 29))
}
