package tools_test

import (
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

const fomantic = `<link rel="stylesheet" href="/fomantic-ui-css/components/dropdown.css">
	<link rel="stylesheet" href="/fomantic-ui-css/components/transition.css">
	<script src="/jquery/dist/jquery.min.js"></script><script src="/fomantic-ui-css/components/transition.js"></script>
	<script src="/fomantic-ui-css/components/dropdown.js"></script>
	<style>.ui.label > .delete::before { content: 'x' }</style><script>$.fn.dropdown.settings.duration = 20</script>`

// pickers has each library on a multiple select, and on a single one whose last option needs a search.
const pickers = fomantic + `<link rel="stylesheet" href="/choices.js/public/assets/styles/choices.css">
	<link rel="stylesheet" href="/tom-select/dist/css/tom-select.css">
	<link rel="stylesheet" href="/select2/dist/css/select2.css">
	<script src="/choices.js/public/assets/scripts/choices.min.js"></script>
	<script src="/tom-select/dist/js/tom-select.base.min.js"></script>
	<script src="/select2/dist/js/select2.js"></script>
	<style>body { width: 400px } .choices.is-open { z-index: 9 }</style>
	<div id="react"></div><script src="/bundle.js"></script><script>
	const libraries = {
		choices: (el) => new Choices(el, {renderChoiceLimit: el.multiple ? -1 : 2}),
		tom: (el) => new TomSelect(el, {maxOptions: el.multiple ? 9 : 2, maxItems: el.multiple ? 2 : 1}),
		select2: (el) => $(el).select2({width: '100%'}),
		fomantic: (el) => $(el).dropdown(),
	};
	for (const [name, start] of Object.entries(libraries)) {
		for (const kind of ['multiple', 'single']) {
			document.write('<div id="' + name + '-' + kind + '"><select class="search" ' + kind + '>' +
				'<option value="a" selected>Apple<option value="b">Banana<option value="c">Cherry</select></div>');
			start(document.querySelector('#' + name + '-' + kind + ' select'));
		}
	}
	var held = (target) => target === '#react' ? chosen :
		[...document.querySelector(target + ' select').selectedOptions].map((el) => el.value).sort().join()</script>`

func TestLongPickersHaveTheirSelectionReplaced(t *testing.T) {
	c, site := fresh(t)
	servePackages(t, site)
	serveBundle(t, site, "select.jsx")
	c.Go(site.Page("/", pickers))
	choose := func(target, want string, values ...string) {
		t.Helper()
		c.OK("select_option", args{"target": target, "values": values}).Is("unverified", nil)
		same(t, target+" "+script(c, "held('"+target+"')"), target+" "+want)
	}
	choose("#react", "b,c", "Banana", "Cherry")
	choose("#react", "c", "Cherry")
	for _, name := range []string{"#choices", "#tom", "#select2", "#fomantic"} {
		choose(name+"-multiple", "b,c", "Banana", "c")
		c.OK("fill_form", args{"fields": []args{{"target": name + "-multiple select", "value": "Cherry"}}}).
			Is("fields.0.value", "c")
		same(t, script(c, "held('"+name+"-multiple')"), "c")
		choose(name+"-single", "c", "c")
	}
	c.Fails("select_option", args{"target": "#tom-single", "values": []string{"a", "b"}}, "invalid_argument", "partial")
}

// labelPicker is built as Gitea's is: its items have no role, a class marks them, and closing it saves them.
const labelPicker = fomantic + `<div id="labels" class="ui dropdown" role="combobox" aria-controls="menu"
	aria-expanded="false"><a>Labels</a><div id="menu" class="menu" role="listbox"><div class="scrolling menu">
	<a class="item active" onclick="$('.item').removeClass('checked')">Clear labels</a>
	<a class="item checked" data-value="1"><span class="item-check-mark"></span>bug<div>It does not work</div></a>
	<a class="item" data-value="2"><span class="item-check-mark"></span>help wanted<div>Join in</div></a>
	<a class="item" data-value="3"><span class="item-check-mark"></span>wontfix</a>
	<a class="item" data-value="4" id="locked"><span class="item-check-mark"></span>locked</a></div></div></div><script>
	$('[data-value]:not(#locked)').on('click', (event) => event.currentTarget.classList.toggle('checked'));
	$(labels).dropdown({action: 'nothing', onHide() { tell($('.checked').get().map((el) => el.dataset.value)) }})
	</script>`

func TestLabelPicker(t *testing.T) {
	c, site := fresh(t)
	servePackages(t, site)
	c.Go(site.Page("/", labelPicker))
	choose := func(values ...string) args { return args{"target": "#labels", "values": values} }
	c.OK("select_option", choose("help wanted", "wontfix")).Is("selectedValues", []string{"2", "3"}).
		Is("unverified", nil)
	c.Click("#labels")
	c.OK("select_option", choose("bug", "3"))
	c.Fails("select_option", choose("help"), "option_not_found", "partial").Has("Its 5 options", "wontfix")
	c.Fails("select_option", choose("bug", "wontfix", "locked"), "value_mismatch", "partial").Has("locked")
	told(t, site, "2,3", "1,3", "1,3", "1,3")
}

const menus = `<button id="view" aria-haspopup="menu" aria-expanded="false"
	onclick="ariaExpanded = list.hidden; list.hidden = !list.hidden">View</button>
	<div id="list" role="menu" hidden
	onclick="view.click(); event.target.ariaChecked &&= event.target.ariaChecked < 't'">
	<p role="menuitemcheckbox" aria-checked="true">Grid<p role="menuitemcheckbox" aria-checked="false">Ruler
	<p role="menuitem" onclick="tell('reset')">Reset</div>`

func TestOptionsInAMenu(t *testing.T) {
	c, site := showing(t, menus)
	c.OK("select_option", args{"target": "#view", "values": "Ruler"}).Is("unverified", nil)
	same(t, script(c, "[...list.children].map((el) => el.ariaChecked) + list.hidden"), "false,true,true")
	c.OK("select_option", args{"target": "#view", "values": "Reset"}).Is("unverified", true)

	draft, _ := own(t, func(c *tools.Config) { c.Mode = "draft" })
	draft.Go(site.URL)
	draft.Fails("select_option", args{"target": "#view", "values": "Reset"}, "mode_refused", "partial")
	told(t, site, "reset")
}

func TestChipThatCannotBeRemovedIsAMismatch(t *testing.T) {
	page := strings.Replace(autocomplete, `<span id="chips">`, `<b class="chip">Owner</b><span id="chips">`, 1)
	c, _ := showing(t, page+`<script>list.ariaMultiSelectable = true</script>`)
	c.Fails("select_option", args{"target": "#box", "values": "Apple"}, "value_mismatch", "partial").Has("Owner")
}
