package tools_test

import (
	"testing"
)

func TestRefOfANameWithHalfACharacterHolds(t *testing.T) {
	c, site := showing(t, `<button onclick="tell('hit')"></button><script>document.querySelector('button').textContent = 'Go \ud83d'</script>`)
	c.Click(c.OK("snapshot", nil).Ref("Go"))
	told(t, site, "hit")
}

func TestRefDoesNotPassToTheRowThatTakesItsPlace(t *testing.T) {
	c, site := fresh(t)
	for i, label := range []string{"'Delete'", "'Delete ' + name"} {
		c.Go(site.Page("/", `<ul><li><b></b> <button></button><li><b></b> <button></button></ul><script>
			const names = ['Ada', 'Bob', 'Cy'];
			const draw = () => document.querySelectorAll('li').forEach((li, i) => { const name = li.firstChild.textContent = names[i]; li.lastElementChild.textContent = `+label+` });
			draw(); onclick = () => { tell(names.shift()); draw() }</script>`))
		ada := c.OK("snapshot", nil).Ref("Ada")
		c.Click(ada)
		c.Fails("click", args{"target": ada}, "stale_ref", "not_started").Has("Bob")
		site.Told(i + 1)
	}
	told(t, site, "Ada", "Ada")
}

func TestRefIsConfirmedWhileItIsWaitedFor(t *testing.T) {
	c, site := fresh(t)
	for tool, control := range map[string]string{"click": "<button", "set_checked": `<input type="checkbox"`, "fill_form": "<input"} {
		c.Go(site.Page("/", control+` id="it" disabled aria-label="Save draft" onclick="tell('hit')" oninput="tell('hit')">`))
		field := args{"target": c.OK("snapshot", nil).Ref("Save draft"), "checked": true, "value": "x"}
		script(c, "setTimeout(() => Object.assign(it, {disabled: false, ariaLabel: 'Publish'}), 300)")
		if tool == "fill_form" {
			field = args{"fields": []args{field}}
		}
		c.Call(tool, field).Is("outcome", "not_started").Has("stale_ref", "Publish")
	}
	script(c, "tell('end')")
	told(t, site, "end")
}
