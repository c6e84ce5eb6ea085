package tools_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestExtractReadsWhatFieldsHold(t *testing.T) {
	c, _ := showing(t, `<li><p>Status: <select><option>Open<option selected value=2>Paid</select></p>
		<select multiple id=days><option selected>Mon<option>Tue<option selected>Wed</select>
		<textarea>Old</textarea><script>document.querySelector('textarea').value = 'Ring twice'</script>`)
	c.OK("extract", args{"rows": "li", "fields": []args{
		{"name": "status", "selector": "option:checked"}, {"name": "line", "selector": "p"},
		{"name": "days", "selector": "#days"}, {"name": "note", "selector": "textarea"},
		{"name": "choices", "selector": "p option", "all": true},
	}}).Is("rows.0", args{
		"status": "Paid", "line": "Status: Paid", "days": "Mon Tue Wed", "note": "Ring twice",
		"choices": []string{"Open", "Paid"},
	})
}

func TestAProposalHasEachColumnThatHoldsText(t *testing.T) {
	table := "<table><tr><th>Name<th>Ordered<th>Shipped<th>Remark<th>Paid<th>Blank"
	for column := range 25 {
		table += fmt.Sprint("<th>Week ", column)
	}
	for row := range 42 {
		remark := map[int]string{41: "Late"}[row]
		table += fmt.Sprintf("<tr><td>Item %d<td>%[1]d<td>%[1]d<td>%s<td>✓<td>", row, remark)
		for column := range 25 {
			table += fmt.Sprintf("<td>%d.%d", row, column)
		}
	}
	c, _ := showing(t, table)
	recipe := c.OK("extract", nil).Lacks("blank", "name_2").Get("recipe").Val().(map[string]any)
	c.OK("extract", recipe).Is("complete", true).Is("rows.41.shipped", "41").Is("rows.41.remark", "Late").
		Is("rows.41.paid", "✓").Is("rows.41.week_24", "41.24")
}

func TestAProposalsNextBelongsToItsList(t *testing.T) {
	c, site := fresh(t)
	var list strings.Builder
	for i := range 5 {
		fmt.Fprintf(&list, `<article><h3><a href="/p%d">Lamp %[1]d</a></h3><b>$%[1]d.50</b></article>`, i)
	}
	const numbers = `<p><span>1</span> <a href="?p=2">2</a></p>`
	for after, want := range map[string]string{
		numbers + `<aside><button>Show more brands</button></aside>`:          "span + a",
		numbers + `<div><button>Show more brands</button></div>`:              "span + a",
		`<div class=filters><button class=load-more>Load more</button></div>`: "",
		`<aside><button>Show more</button></aside><a href=?2>More lamps</a>`:  "role=link[name=/^More lamps$/]",
		`<aside><a href="?p=2" rel=next>Next</a></aside>`:                     `a[rel~="next"]`,
	} {
		c.Go(site.Page("/", "<main>"+list.String()+"</main>"+after))
		got, _ := c.OK("extract", nil).Get("recipe.next").Val().(string)
		if got != want {
			t.Errorf("with %s, next is %q", after, got)
		}
	}
}
