package tools_test

import (
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func TestChangesListStatesRemovalsAndOrder(t *testing.T) {
	c, site := showing(t, `<input id="count" aria-label="Count" value="1"><button onclick="count.value++">More</button>
		<label><input id="gift" type="checkbox">Gift</label><button id="pay" disabled>Pay</button>
		<button onclick="gift.checked = true; pay.disabled = false">Agree</button>
		<button aria-pressed="false" onclick="ariaPressed = true">Bold</button>
		<button id="play" aria-label="Play" onclick="ariaLabel = 'Pause'">▶</button>
		<table><tbody id="rows"><tr><td>Pike<td>3 kg<tr><td>Cod<td>5 kg<tr><td>Eel<td>1 kg</table>
		<button onclick="rows.innerHTML = [...rows.rows].reverse().map((r) => r.outerHTML).join('')">Sort</button>
		<button onclick="rows.rows[0].remove()">Drop</button>
		<button onclick="menu.innerHTML = '<div style=cursor:pointer>Copy</div><div>Move</div><div>Hint</div>';
			menu.children[1].addEventListener('click', () => tell('moved'))">Menu</button><div id="menu"></div>`)
	c.Click("text=More").Is("changes", args{"states": []string{`textbox "Count": value "1" -> "2"`}}).Is("changed", nil)
	c.Click("text=Agree").
		Is("changes.states", []string{`checkbox "Gift": unchecked -> checked`, `button "Pay": disabled -> enabled`})
	c.Click("text=Bold").Is("changes.states", []string{`button "Bold": not pressed -> pressed`})
	c.Click("#play").Is("changes.states", []string{`button "Pause": name "Play" -> "Pause"`})
	c.Click("text=Sort").Is("changes", args{"order": []string{"Eel 1 kg", "Cod 5 kg", "Pike 3 kg"}})
	c.Click("text=Drop").Is("changes", args{"removed": []string{"Eel 1 kg"}})
	menu := c.Click("text=Menu").Is("changes.controls.2", nil)
	menu.Ref("Copy")
	c.Click(menu.Ref("Move"))
	told(t, site, "moved")
}

func TestChangedIsFalseOnlyIfNothingHappened(t *testing.T) {
	effects := map[string]string{
		"attribute": `box.className = 'on'`,
		"beacon":    `tell('sent')`,
		"image":     `new Image().src = '/pixel'`,
		"socket":    `new WebSocket('ws://' + location.host)`,
		"storage":   `localStorage.saved = 1`,
		"cookie":    `document.cookie = 'a=1'`,
		"hidden":    `token.value = 'x'`,
		"property":  `token.nextSibling.value = 'x'`,
		"title":     `document.title = 'New'`,
		"history":   `history.pushState(1, '')`,
		"scroll":    `pane.scrollTop = 50`,
		"glide":     `window.scrollBy({top: 9, behavior: 'smooth'})`,
		"focus":     `field.focus()`,
		"style":     `document.styleSheets[0].insertRule('p { color: red }')`,
		"shadow":    `host.shadowRoot.firstChild.className = 'on'`,
		"later":     `setTimeout(() => {}, 60000)`,
		"clipboard": `navigator.clipboard.writeText('copied')`,
	}
	page := `<style>body { height: 200vh } :hover { color: red }</style>
		<button id="dead">Dead</button><p id="box">Box</p>
		<button id="idle" onclick="Math.random()">Idle</button><input id="token" type="hidden"><input hidden>
		<input id="field"><div id="pane" style="height:20px;overflow:auto"><p style="height:99px">Pane</div>
		<p id="host"></p><script>host.attachShadow({mode: 'open'}).innerHTML = '<b>In</b>'</script>`
	for name, effect := range effects {
		page += `<button name="do-` + name + `" onclick="` + effect + `">` + name + `</button>`
	}
	c, site := showing(t, page)
	c.Click("#dead").Is("changed", false).Is("changes", nil)
	for name := range effects {
		if r := c.Click("[name=do-" + name + "]"); r.Get("changed").Val() != nil {
			t.Errorf("%s gave %s", name, r.Text)
		}
	}
	c.OK("reload", nil)
	c.Click("#idle").Is("changed", false)
	c.OK("press_key", args{"key": "F8"}).Is("changed", false)

	c.Go(site.Page("/framed", `<iframe srcdoc="<p>Old"></iframe><button id="dead">Dead</button>
		<button id="write" onclick="frames[0].document.body.append('More')">Write</button>`))
	c.Click("#write").Is("changed", nil)
	c.OK("snapshot", nil)
	c.Click("#dead").Is("changed", false)
	c.Click("#write").Is("changed", nil).Has("More")

	c.Go(site.Page("/closed", `<x-box id="host"></x-box><script>
		host.attachShadow({mode: 'closed'}).innerHTML = '<p onclick="this.className = 1">Hidden</p>'</script>`))
	c.Click("#host").Is("changed", nil)
}

func TestTextThatCameAndWentIsKept(t *testing.T) {
	c, site := showing(t, `<p id="toast"></p><p id="state"></p><button onclick="toast.textContent = 'Draft kept';
		setTimeout(() => toast.textContent = '', 700);
		fetch('/slow').then(() => state.textContent = 'Done')">Go</button>`)
	site.Handle("/slow", after(time.Second, text("ok")))
	c.Click("button").Is("changes", args{"text": []string{"Draft kept", "Done"}, "removed": []string{"Draft kept"}})
}

func TestChangesHidePasswords(t *testing.T) {
	c, _ := showing(t, `<input id="word" type="password" aria-label="Password">
		<input id="pin" style="-webkit-text-security:disc">
		<button onclick="word.value = pin.value = 'made-' + 'up'">Make</button>
		<button onclick="word.type = 'text'">Show</button><button onclick="word.value = ''">Clear</button>`)
	c.OK("type_text", args{"target": "#word", "text": "hunter2"}).Lacks("hunter2").Has("redacted")
	c.Click("text=Make").Lacks("hunter2", "made-up")
	c.Click("text=Show").Lacks("made-up")
	c.Click("text=Clear").Lacks("made-up").Has("redacted")
}

func TestChangesHoldNoPartOfASecret(t *testing.T) {
	secret := "s3cr3t" + strings.Repeat("-0123456789", 5)
	c, site := own(t, func(config *tools.Config) { config.Secrets = secrets(t, "KEY_HOSTS=localhost\nKEY="+secret) })
	c.Go(site.Page("/", `<p id="shown">`+strings.Repeat("word ", 16)+secret+`</p><input id="copy">
		<button onclick="copy.value = shown.textContent.slice(20); shown.remove()">Go</button>`))
	c.Click("button").Has("states", "removed").Lacks("s3cr3t", "01234")
}

func TestSeveralMatchesAreReported(t *testing.T) {
	c, site := showing(t, `<ul><li>Cod <button onclick="tell('cod')">Delete</button><li>Eel <button>Delete</button></ul>
		<input name="a"><input name="b"><textarea></textarea>`)
	c.Click("text=Delete").Is("matches", 2).Is("taken", `<button> "Delete" context="Cod"`)
	told(t, site, "cod")
	c.OK("take_screenshot", args{"target": "li"}).Has("first of 2 matches")
	c.Click("text=Delete >> nth=1").Is("matches", nil).Is("note", nil)
	c.OK("fill_form", args{"fields": []args{{"target": "textarea", "value": "x"}, {"target": "input", "value": "y"}}}).
		Is("fields.0.matches", nil).Is("fields.1.matches", 2)
}

func TestChangesHoldWhatAnObserverDraws(t *testing.T) {
	for _, observer := range []string{"IntersectionObserver", "ResizeObserver"} {
		c, _ := showing(t, `<button onclick="panel.hidden = false">Open</button><div id=panel hidden>Panel</div>
			<p id=note></p><script>new `+observer+`(() => note.textContent = panel.hidden ? '' : 'Observed')
			.observe(panel)</script>`)
		c.Click("button").Has("Observed")
	}
}

func TestChangesKeepTheEndOfAProgressText(t *testing.T) {
	c, site := showing(t, `<p id=state></p><p id=spinner></p><button>Save</button><script>
		let turn = 0;
		setInterval(() => spinner.textContent = 'Working' + '.'.repeat(turn++), 10);
		document.querySelector('button').onclick = async () => {
			await fetch('/step');
			for (let i = 0; i < 20; i++) await (state.textContent = i + '%');
			state.textContent = 'Failed: disk full';
		}</script>`)
	site.Handle("/step", text("ok"))
	script(c, `new Promise((done) => { const from = turn; setInterval(() => turn > from + 15 && done(), 10) })`)
	c.Click("button").Is("changes.text", []string{"Failed: disk full"})
}

func TestChangesLeaveOutFallbackText(t *testing.T) {
	c, _ := showing(t, `<button onclick="later.hidden = false">Show</button><div id=later hidden><p>Tour</p>
		<video>No video</video><canvas>No canvas</canvas><iframe>No frames</iframe></div>
		<style>video, canvas, iframe { display: block }</style>`)
	c.Click("button").Is("changes.text", []string{"Tour"})
}

func TestChangesSayWhatTheyLeaveOut(t *testing.T) {
	c, _ := showing(t, `<div id=out></div><script>
		const many = (count, tag) => Array.from({length: count}, (_, i) => tag + i).join('')</script>
		<button id=lines onclick="out.innerHTML = many(50, '<p>')">Lines</button>
		<button id=long onclick="out.append('word '.repeat(59) + 'unbroken')">Long</button>
		<button id=errors onclick="out.insertAdjacentHTML('beforeend', many(11, '<p class=error>E'))">Errors</button>`)
	c.Click("#lines").Is("changes.truncated", true)
	c.Click("#long").Is("changes.truncated", true).Lacks("unb").Has("word…")
	c.Click("#errors").Is("changes.truncated", true)
}

func TestConcealedValuesStayOutOfSnapshots(t *testing.T) {
	c, _ := showing(t, `<input id=pin value=hunter1 style="-webkit-text-security:disc">
		<input id=word type=password value=hunter2><input value=Oslo autocomplete=new-password>
		<button onclick="word.type = 'text'; pin.style = ''">Show</button>`)
	c.Click("button")
	c.OK("snapshot", nil).Lacks("hunter").Has("Oslo")
	c.OK("reload", nil)
	c.OK("snapshot", nil).Lacks("hunter")
}
