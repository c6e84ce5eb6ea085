package browser

import "testing"

func TestCompactStates(t *testing.T) {
	const sizes = `options=[{"value":"1","label":"Small"},{"value":"2","label":"Large"}]`
	const same = "as it was"
	for _, c := range []struct{ role, state, want string }{
		{"textbox", `type=text value=""`, ""},
		{"textbox", `type=email disabled value=""`, "type=email disabled"},
		{"textbox", `type=text value="a value=\"\" type=text "`, `value="a value=\"\" type=text "`},
		{"textbox", `value="selected=[] options=[{\"value\":1}]"`, same},
		{"checkbox", "type=checkbox unchecked", ""},
		{"checkbox", "type=checkbox checked", "checked"},
		{"checkbox", "type=checkbox disabled unchecked", "disabled unchecked"},
		{"switch", "type=checkbox unchecked", same},
		{"button", "type=reset", same},
		{"combobox", `disabled selected=["2"] ` + sizes + " optionsShown=20/24",
			`disabled selectedLabels=["Large"] labels=["Small","Large"] optionsShown=20/24`},
		{"listbox", "selected=[] " + sizes, `selectedLabels=[] labels=["Small","Large"]`},
		{"combobox", `selected=["23"] ` + sizes + " optionsShown=20/24", same},
		{"listbox", `selected=["1"] selectedShown=20/21 ` + sizes, same},
		{"combobox", `selected=["0"] options=[{"value":"0","label":"1"},{"value":"1","label":"2"}]`, same},
		{"combobox", `selected=["1"] options=[{"value":"1","label":"USA"},{"value":"1","label":"Canada"}]`, same},
		{"combobox", `selected=["a"] options=[{"value":"a","label":"Other"},{"value":"b","label":"Other"}]`, same},
	} {
		if c.want == same {
			c.want = c.state
		}
		if got := (control{Role: c.role, State: c.state}).compacted().State; got != c.want {
			t.Errorf("%s %s gives %s, not %s", c.role, c.state, got, c.want)
		}
	}
}
