package tools_test

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func TestClickThatARedrawSwallowsIsMissed(t *testing.T) {
	c, site := fresh(t)
	for _, page := range []string{
		`<input onblur="bar.innerHTML += ''"><div id=bar><button id=go onclick="tell('go')">Save</button></div>`,
		`<input onblur="go.innerHTML += ''"><button id=go onclick="tell('go')"><b>Save it all now</b></button>`,
		`<input onblur="note.hidden = false"><p id=note hidden style="height:90px">Too short</p>
		<div><label><input id=go type=checkbox hidden onchange="tell('go')">Agree</label></div>`,
	} {
		c.Go(site.Page("/", page+`<script>document.querySelector('input').focus()</script>`))
		c.Fails("click", args{"target": "#go"}, "missed", "partial")
		c.Click("#go")
	}
	told(t, site, "go", "go", "go")
}

func TestPressThatActsAndRedrawsIsNoMiss(t *testing.T) {
	c, site := showing(t, `<input id=first onblur="hints.remove()">
		<div id=hints><p id=hint onmousedown="tell('hint')">Oslo</div>
		<div><button id=item onpointerdown="tell('item'); this.remove()">Copy</button></div>
		<div id=tabs onmousedown="tell('tab'); this.innerHTML += ''"><button id=tab>Inbox</button></div>
		<div id=bar><button id=more onmousedown="tell('more'); setTimeout(() => bar.innerHTML += '')">+</button></div>
		<div><input id=swap onfocus="this.outerHTML = '<input id=swap>'; swap.focus()"></div>
		<script>first.focus()</script>`)
	for _, id := range []string{"hint", "item", "tab", "more", "swap"} {
		c.Click("#" + id)
	}
	told(t, site, "hint", "item", "tab", "more")
}

func TestClickOnACardSparesItsButton(t *testing.T) {
	c, site := showing(t, `<style>x-card, #plain { display: grid; place-items: center; width: 300px; height: 90px }
		x-button { display: block; text-align: center } #plain x-button { width: 120px }</style>
		<x-card id=card onclick="tell('card')"></x-card>
		<div id=plain onclick="tell('plain')"><x-button>Delete this report</x-button></div>
		<x-button id=lone>Save</x-button><script>
		const button = (text) => '<button style="width:120px;height:40px;padding:0;font-size:14px" ' +
			'onclick="event.stopPropagation(); tell(getRootNode().host.id)">' + text + '</button>';
		card.attachShadow({mode: 'open'}).innerHTML =
			'<b style="position:absolute;left:9px">Report</b>' + button('Delete').replace('tell(', 'tell(1 + ');
		for (const el of document.querySelectorAll('x-button')) {
			el.attachShadow({mode: 'open'}).innerHTML = button('<slot></slot>');
		}
		lone.style.width = '300px'</script>`)
	for _, id := range []string{"card", "plain", "lone"} {
		c.Click("#" + id)
	}
	told(t, site, "card", "plain", "lone")
}

func TestConfirmRiskyJudgesThePartUnderThePointer(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(config *tools.Config) { config.Confirm = []string{"risky"} })
	c.Go(site.Page("/", `<div role=treeitem><b id=open onclick="tell('open')">Quarterly report</b>
		<span id=tree onclick="tell('tree')">Delete</span></div>
		<div role=option>Yearly report <span id=option onclick="tell('option')">Delete</span></div>
		<button onclick="tell('button')">Pay for the order <span id=button onclick="">now</span></button>
		<div aria-label=Files style="height:40px;overflow:auto"><p style="height:99px">Notes on the meeting that we had
		<span id=pane>Delete</span></div>`))
	for _, id := range []string{"tree", "option", "button", "pane"} {
		c.Fails("click", args{"target": "#" + id}, "confirmation_unavailable", "not_started")
	}
	c.Click("#open")
	told(t, site, "open")
}

func TestLinkAroundAFloatedImageIsListed(t *testing.T) {
	c, site := showing(t, `<a href="#home" style="display:block" onclick="tell('home')"><picture>
		<svg aria-label=Home width=40 height=40 style="float:left"></svg></picture></a>
		<a href="#shut" style="display:block;height:0;overflow:hidden"><b style="float:left">Shut</b></a>`)
	c.Click(c.OK("snapshot", nil).Lacks("#shut").Ref("#home"))
	told(t, site, "home")
}
