package tools_test

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func TestPointerKeepsToAnOpenMenu(t *testing.T) {
	c, site := own(t, func(config *tools.Config) { config.Browser.Fast = false })
	c.Go(site.Page("/", `<body style="margin:0"><div style="display:flex;height:30px">
		<button style="width:40px" onclick="menu.hidden = false">File</button>
		<button style="width:600px" onmouseenter="menu.hidden = true">Edit</button></div>
		<div id="menu" hidden style="position:absolute;width:600px" onmouseleave="hidden = true">
		<div role="menuitem" onclick="tell('new')">New</div></div>`))
	for range 3 {
		c.Click("text=File")
		c.Click("text=New")
	}
	told(t, site, "new", "new", "new")
}

func TestAnAppsFrameIsListedWithoutNoise(t *testing.T) {
	c, site := showing(t, `<div role="toolbar" aria-label="Tools" id="bar">
		<div id="root"><button>Run</button></div></div>
		<ul role="menu"><li aria-haspopup="true" tabindex="0">Recent<li role="menuitem">Quit</ul>
		<div style="position:absolute;opacity:0;pointer-events:none"><a href="/x">Faded</a></div>
		<div style="position:absolute;left:0;transform:translateX(-100%)">Drawer <a href="/y">Shut</a></div>
		<div style="position:absolute;transform:scale(0)">Shrunk</div>
		<div id="editor" contenteditable aria-label="Code"><div>a = 1</div></div>
		<h3><a href="/ann">Ann</a> wrote <a href="/1">today</a> at noon</h3><h4><a href="/2"><img alt="Logo"></a></h4>
		<script>const listen = (el, types) => types.split(' ').forEach((type) => el.addEventListener(type, () => {}))
		listen(bar, 'click')
		listen(root, 'click dblclick mousedown dragover keydown animationiteration')
		listen(editor, 'mousedown dragover')</script>`)
	sameLines(t, c.OK("snapshot", nil), `button "Run"
listitem "Recent" clickable
menuitem "Quit"
textbox "Code" value="a = 1"
heading "Ann wrote today at noon" level=3
link "Ann" -> `+site.URL+`/ann
link "today" -> `+site.URL+`/1
link "Logo" -> `+site.URL+`/2`)
}

func TestChangesNameEachNewControlOnce(t *testing.T) {
	c, site := showing(t, `<div id="menu"></div><button onclick="menu.innerHTML = items.innerHTML;
		menu.firstChild.addEventListener('click', () => {})">Open</button>
		<template id="items"><div>Move</div><a href="/help">Help</a>
		<div role="menuitem"><div>Save</div><div>Ctrl+S</div></div></template>`)
	opened := c.Click("button").Is("changes.text", []string{"Move"})
	same(t, opened.Str("changes.controls.0"), "["+opened.Ref("Move")+`] div "Move" clickable`)

	site.Page("/next", `<nav><a href="/">Home</a></nav><a href="/help">Help</a><button>Pay</button>`)
	c.Go(site.Page("/", `<a href="/next">Next</a><a href="/help">Help</a>`))
	next := c.Click("a")
	same(t, next.Str("changes.controls.0"), "["+next.Ref("Pay")+`] button "Pay"`)
	same(t, next.Str("changes.controls.1"), "["+next.Ref("Help")+`] link "Help" -> `+site.URL+"/help")
}
