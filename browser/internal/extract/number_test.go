package extract

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestNumbersAsSitesWriteThem(t *testing.T) {
	// A key may start with the decimal mark of the page's language and a bar. "" stands for null.
	for text, want := range map[string]string{
		"$1,299.00": "1299", "1.299,00 €": "1299", "1 299": "1299", "1\u202f299,50\u00a0€": "1299.5",
		"CHF 1'299.05": "1299.05", "Rs. 1,29,999": "129999", "Rs.500": "500", "$.99": "0.99", "12,-": "12",
		"12,– €": "12", "0,125": "0.125", "1.234.567": "1234567", "1234,567": "1234.567", "100": "100", "0.00": "0",
		"9007199254740993": "9007199254740993", "In stock (22 available)": "22", "(123)": "123", "15%": "15",
		"5 m": "5", "5 kg": "5", "5-star": "5", "SKU-123": "123", "3 Bedrooms": "3",
		"-5": "-5", "−1,5": "-1.5", "-$12.50": "-12.5", "$-12.50": "-12.5", "- 3,20 €": "-3.2", "Change: -2%": "-2",
		"($45.00)": "", "5.00-": "", "Price - $5": "",
		"$1,299": "1299", "1.299 €": "1299", "¥1,299": "1299", "1,299": "", "1.299": "", "1,799 €": "", "$3.459": "",
		".|1,299": "1299", ".|1.299": "1.299", ",|1.299": "1299", ",|1,250 kg": "1.25", ".|1.299 €": "1299",
		",|1,799 €": "", ",|19.99": "19.99",
		"": "", "Sold out": "", "$10 – $20": "", "4.5 out of 5": "", "$19 99": "", "12.05.2024": "", "1,23,4": "",
		"1.2k": "", "$3M": "", "2 million": "", "1½": "", "1 2345": "", "{{secret:KEY1}}": "",
	} {
		reader := numberReader{}
		written := text
		if local, rest, has := strings.Cut(text, "|"); has {
			reader.local, written = local, rest
		}
		if got, err := reader.read(written); string(got) != want || (err == nil) == (want == "") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestFieldsBecomeMatchesAndNumbers(t *testing.T) {
	hide := func(rows []map[string]any) {
		for _, row := range rows {
			row["v"] = strings.ReplaceAll(fmt.Sprint(row["v"]), "pin4821", "{{secret:PIN}}")
		}
	}
	for _, c := range []struct {
		field         RecipeField
		texts         []string
		want, warning string
	}{
		{RecipeField{Number: true}, []string{"1.299", "2,5", "n/a"}, `[1299,2.5,null]`, `"n/a" has no number`},
		{RecipeField{Number: true}, []string{"1.299", "2,5", "3.5"}, `[null,2.5,3.5]`, "decimal"},
		{RecipeField{Number: true, Decimal: ","}, []string{"1,299"}, `[1.299]`, ""},
		{RecipeField{Regex: `#(\d+)`}, []string{"Bug #12", "None"}, `["12",null]`, "does not match"},
		{RecipeField{Regex: `\d+ of`, Number: true}, []string{"4 of 5"}, `[4]`, ""},
		{RecipeField{Regex: `\d+`, Number: true, All: true}, []string{"4 of 5"}, `[[4,5]]`, ""},
		{RecipeField{Regex: `n(\d+)`}, []string{"pin4821"}, `[null]`, "{{secret:PIN}}"},
	} {
		c.field.Name = "v"
		recipe := Recipe{Rows: "li", Fields: []RecipeField{c.field}, MaxRows: 9, Mask: hide}
		got, err := Run(t.Context(), &pagedList{pages: [][]string{c.texts}}, recipe)
		var values []any
		for _, row := range got.Rows {
			values = append(values, row["v"])
		}
		encoded, _ := json.Marshal(values)
		warning := strings.Join(got.Warnings, "")
		if err != nil || string(encoded) != c.want || !strings.Contains(warning, c.warning) ||
			(warning == "") != (c.warning == "") {
			t.Errorf("%+v gives %s, %q and %v", c, encoded, warning, err)
		}
	}
}
