package reader

import (
	"encoding/csv"
	"io"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestWriteRows(t *testing.T) {
	rows := []map[string]any{{"z": "<a>, \"b\"", "a": []string{"x", "y"}}, {"z": nil, "a": []string(nil)}}
	for name, want := range map[string]string{
		"out.NDJSON": `{"z":"<a>, \"b\"","a":["x","y"]}` + "\n" + `{"z":null,"a":[]}` + "\n",
		"out.Csv":    "z,a\n" + `"<a>, ""b""","[""x"",""y""]"` + "\n,[]\n",
	} {
		var out strings.Builder
		if err := WriteRows(&out, name, []string{"z", "a"}, rows); err != nil || out.String() != want {
			t.Errorf("%s = %q, %v", name, out.String(), err)
		}
		_, closed := io.Pipe()
		closed.Close()
		expect.Error(t, WriteRows(closed, name, []string{"z"}, rows), "cannot write")
	}
	expect.Error(t, CheckRowsFile("out.xlsx"), ".csv")
	expect.Error(t, WriteRows(io.Discard, "csv", nil, nil), ".jsonl")
}

func TestCSVCellsStayText(t *testing.T) {
	for prefix, cells := range map[string][]string{
		"'": {"=1+1", "+x", "-x", "@x", "\tx", "\rx", " =1", "-1+1", "--1", "-Inf", "-", "+1"},
		"":  {"-5", "-1,200.50", "-1e-3", "a=b", ""},
	} {
		for _, cell := range cells {
			var out strings.Builder
			if err := WriteRows(&out, "a.csv", []string{"=h"}, []map[string]any{{"=h": cell}}); err != nil {
				t.Fatal(err)
			}
			got, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
			if err != nil || len(got) != 2 || got[0][0] != "'=h" || got[1][0] != prefix+cell {
				t.Errorf("%q = %q, %v", cell, got, err)
			}
		}
	}
}
