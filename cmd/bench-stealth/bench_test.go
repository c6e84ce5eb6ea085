package main

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/internal/coherence"
)

// A clean report on this server means something only if the same checks catch another driver.
func TestRodIsCaught(t *testing.T) {
	b := bench{chrome: browsertest.Chrome(t), scratch: t.TempDir()}
	withBinding := func(browser *rod.Browser) (*rod.Page, error) {
		page, err := plainPage(browser)
		if err == nil {
			err = proto.RuntimeEnable{}.Call(page)
		}
		if err == nil {
			err = proto.RuntimeAddBinding{Name: "__binding"}.Call(page)
		}
		return page, err
	}
	report, err := visit(t.Context(), b.rod(withBinding), browsertest.Bundle(t, "botd.js"), "")
	if err != nil {
		t.Fatal(err)
	}
	if !report.Verdict.Bot {
		t.Error("BotD does not see rod")
	}
	found := strings.Join(report.Lines(), "\n")
	for _, want := range []string{
		"contradiction: userAgent is", "contradiction: the User-Agent header", "geometry: the viewport",
		"headless: navigator.webdriver is true",
		"trace: a foreign script in the main world used", "querySelector", "trace: new globals: __binding",
		"trace: Runtime.enable is on",
		"input: untrusted events", "input: the pointer jumps", "input: a press has no pressure",
		"input: text arrives without its keys",
	} {
		if !strings.Contains(found, want) {
			t.Errorf("%q is missing from:\n%s", want, found)
		}
	}
}

func TestAnyContenderThatMustPassFailsTheBenchmark(t *testing.T) {
	judged := func(isBot bool) driver {
		return func(context.Context, *coherence.Site, string) (coherence.Report, error) {
			return coherence.Report{Verdict: coherence.Verdict{Bot: isBot}}, nil
		}
	}
	err := printDetection(t.Context(), []contender{
		{"headless", 1, judged(false), true}, {"headed", 1, judged(true), true}, {"other", 1, judged(true), false},
	}, "", 1, false)
	if fmt.Sprint(err) != "headed was detected" {
		t.Errorf("the benchmark ends with %v", err)
	}
}

func TestTableGivesRanges(t *testing.T) {
	caught := coherence.Report{
		Verdict: coherence.Verdict{Bot: true}, Findings: map[coherence.Kind][]string{coherence.Geometry: {"a", "b"}},
	}
	if got, want := table([]row{{"x", []coherence.Report{{}, caught}}}), "| x | 2 | 1 | 0 | 0 to 2 | 0 | 0 | 0 "+
		"| 0 |\n"; !strings.HasSuffix(got, want) {
		t.Errorf("the table is\n%swant its row to be\n%s", got, want)
	}
}

func TestKeysAreMeasured(t *testing.T) {
	var m measures
	m.addKeys([]event{
		{Type: "keydown", Code: "ShiftLeft", At: 20}, {Type: "keydown", Code: "KeyA", At: 100, Shift: true},
		{Type: "keyup", Code: "ShiftLeft", At: 150}, {Type: "keydown", Code: "KeyB", At: 300},
		{Type: "keyup", Code: "KeyA", At: 310}, {Type: "keyup", Code: "KeyB", At: 390},
	})
	got := fmt.Sprint(m.speed, m.interval, m.overlap, m.shiftLead, " ", spread(m.hold, 0))
	if want := "[60] [200] [50] [80] 150 (90, 210, 210)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
