package tools_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func byLabel(target, label string) args {
	return args{"target": target, "values": label, "matchBy": "label"}
}

func TestOptionsThatShareAValue(t *testing.T) {
	const options = `<option value=1>USA<option value=1>Canada</select>`
	c, site := showing(t, `<select id=code onchange="tell(selectedIndex)">`+options+
		`<select id=stubborn onchange="selectedIndex = 0">`+options+
		`<select id=short onchange="selectedOptions[0].label = '+1'">`+options)
	c.OK("select_option", byLabel("#code", "Canada"))
	c.OK("select_option", args{"target": "#code", "values": "1"})
	told(t, site, "1")
	c.OK("select_option", byLabel("#short", "Canada")).Is("unverified", nil)
	c.Fails("select_option", byLabel("#stubborn", "Canada"), "value_mismatch", "partial").Has("USA")
}

func TestTextThatIsOneOptionsValueAndAnothersLabel(t *testing.T) {
	c, _ := showing(t, `<select id=guests><option value=0>1<option value=1>2<option value=2>3</select>
		<ul id=rooms role=listbox onclick="event.target.ariaSelected = true">
		<li role=option data-value=4>5<li role=option data-value=5>6</ul>`)
	fields := []args{{"target": "#guests", "value": "1"}, {"target": "#rooms", "value": "5"}}
	c.OK("fill_form", args{"fields": fields}).Is("fields.0.value", "1").
		Has(`labelled \"2\"`, `give \"0\"`, `labelled \"6\"`, `give \"4\"`)
	c.OK("select_option", args{"target": "#guests", "values": "2"}).Is("note", nil)
}

func TestFieldsThatLeaveAsTheyChange(t *testing.T) {
	const saves = ` onchange="tell(value); parentNode.innerHTML = 'Saved'"`
	const task = `<div><input type=checkbox name=done onchange="parentNode.remove()">Task</div>`
	c, site := showing(t, `<p><select`+saves+`><option>a<option>b</select>
		<p><input id=near type=range value=0`+saves+`><p><input id=far type=range value=0`+saves+`></p>`+task+task)
	c.OK("select_option", args{"target": "select", "values": "b"}).Is("unverified", true)
	c.OK("type_text", args{"target": "#near", "text": "1"}).Is("unverified", true)
	c.Fails("type_text", args{"target": "#far", "text": "3"}, "value_mismatch", "partial").Has(`\"1\"`)
	told(t, site, "b", "1", "1")
	c.OK("set_checked", args{"target": "[name=done]", "checked": true}).Is("unverified", true)
}

func TestSelectsThatOnlyLookSpecial(t *testing.T) {
	const options = ` onchange="tell(value)"><option>A<option>B<option>C</select>`
	c, site := showing(t, `<select id=keyless onkeydown="return false"`+options+
		`<div class=choices><select id=wrapped`+options+`</div><select id=styled class="ui dropdown"`+options)
	for _, step := range [][2]string{{"#keyless", "B"}, {"#keyless", "A"}, {"#wrapped", "C"}, {"#styled", "B"}} {
		c.OK("select_option", byLabel(step[0], step[1]))
	}
	told(t, site, "B", "A", "C", "B")
}

func TestComboboxThatShowsASimilarText(t *testing.T) {
	c, _ := showing(t, `<div id=box role=combobox aria-controls=list onclick="list.hidden = false"></div>
		<div id=list role=listbox hidden onclick="hidden = true; box.textContent = next">
		<p role=option>Virginia<p role=option>West Virginia<p role=option>Virginia Beach<p role=option>Approved</div>`)
	choose := func(label, before, after string) args {
		script(c, fmt.Sprintf("box.textContent = %q; window.next = %q", before, after))
		return byLabel("#box", label)
	}
	c.Fails("select_option", choose("Virginia", "West Virginia", "West Virginia"), "value_mismatch", "partial")
	c.OK("select_option", choose("Approved", "Not approved", "Not approved")).Is("unverified", true)
	c.OK("select_option", choose("Virginia", "State: West Virginia", "State: Virginia")).Is("unverified", nil)
	c.OK("select_option", choose("Virginia", "Virginia", "Virginia")).Is("unverified", nil)
	c.Fails("select_option", choose("Virginia Beach", "Virginia", "Virginia"), "value_mismatch", "partial")
}

func TestTextThatAnInputCannotReadIsCleared(t *testing.T) {
	c, _ := showing(t, `<input id=count type=number><input id=day type=date>`)
	c.Fails("type_text", args{"target": "#count", "text": "-"}, "value_mismatch", "partial")
	c.OK("type_text", args{"target": "#count", "text": "5"}).Is("value", "5")
	script(c, "day.focus()")
	c.OK("press_key", args{"key": "3"})
	same(t, script(c, "day.validity.badInput"), "true")
	c.OK("type_text", args{"target": "#day", "text": ""})
	same(t, script(c, "day.validity.badInput"), "false")
}

func TestLongRefusedDropFails(t *testing.T) {
	dir := t.TempDir()
	c, site := own(t, func(c *tools.Config) {
		c.Toolset = "playwright"
		c.Uploads = []string{dir}
	})
	zone := func(effect string) string {
		return fmt.Sprintf(`<p id=%[1]s ondragover="event.preventDefault(); event.dataTransfer.dropEffect = '%[1]s'"
			ondrop="tell(id)">Zone</p>`, effect)
	}
	page := zone("none") + zone("move") + zone("copy") + `<textarea oninput="tell(value)"></textarea>`
	c.OK("browser_navigate", args{"url": site.Page("/", page)})
	files := []string{write(t, filepath.Join(dir, "a.txt"), "a"), write(t, filepath.Join(dir, "b.txt"), "b")}
	c.OK("browser_drop", args{"target": "#copy", "paths": files})
	c.OK("browser_drop", args{"target": "textarea", "data": args{"text/plain": "words"}})
	for _, target := range []string{"#none", "#move"} {
		c.Fails("browser_drop", args{"target": target, "paths": files}, "wrong_element", "partial").
			Has("refused this drop")
	}
	told(t, site, "copy", "words")
}
