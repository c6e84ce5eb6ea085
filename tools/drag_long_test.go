//go:build long

package tools_test

import "testing"

// redrawnBoard draws all its columns anew after each drag. A card lands before the one that it is let go on.
const redrawnBoard = listStyle + `<style>i { float: left; width: 20px; height: 20px } * { user-select: none }</style>
	<div id=board style="display: flex"></div><script>
	const columns = [['Milk', 'Eggs'], ['Tea', 'Rice']];
	const card = (name) => '<li data-name=' + name + '><i></i><u>::</u> <b>' + name + '</b></li>';
	const draw = () => board.innerHTML = columns.map((c) => '<ul class=col>' + c.map(card).join('') + '</ul>').join('');
	let held;
	onmousedown = (e) => held = e.target.closest('li').dataset.name;
	onmouseup = (e) => {
		const onto = e.target.closest('li')?.dataset.name, of = (name) => columns.find((c) => c.includes(name));
		if (onto && onto !== held) {
			of(held).splice(of(held).indexOf(held), 1);
			of(onto).splice(of(onto).indexOf(onto), 0, held);
		}
		draw();
	};
	draw()</script>`

func TestLongDragInARedrawnList(t *testing.T) {
	c, _ := showing(t, redrawnBoard)
	c.OK("drag", args{"target": "[data-name=Milk]", "toTarget": "[data-name=Tea]"}).
		Is("moved", true).Has("to place 1 of 3")
	for _, part := range []string{"i", "u", "b"} {
		c.OK("drag", args{"target": "[data-name=Tea] " + part, "dx": 300}).Is("moved", false)
	}
	for _, move := range [][2]string{{"Rice] i", "Milk"}, {"Tea] u", "Rice"}, {"Milk] b", "Tea"}} {
		c.OK("drag", args{"target": "[data-name=" + move[0], "toTarget": "[data-name=" + move[1] + "]"}).
			Is("moved", true).Has("from place 3 to place 1 of 3")
	}
	same(t, script(c, "columns"), `[["Eggs"],["Milk","Tea","Rice"]]`)
}

func TestLongDragThatCannotBeTakenBackSaysSo(t *testing.T) {
	c, _ := showing(t, `<iframe srcdoc="<p style='cursor: grab; user-select: none'
		onmousemove='if (event.buttons) parent.lid.hidden = false'>Chip"></iframe><p id=bin>Bin</p>
		<div id=lid hidden style="position: fixed; inset: 0; background: red">Lid</div>`)
	chip := c.OK("snapshot", nil).Ref("Chip")
	c.Fails("drag", args{"target": chip, "toTarget": "#bin"}, "covered", "partial").
		Has("could not be taken back").Lacks("where it began")
}
