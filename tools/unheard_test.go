package tools_test

import "testing"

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
