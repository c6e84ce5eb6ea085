package journal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

func TestFullRecordingSaysSo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "steps.json")
	b := browser.New(browser.Config{})
	defer b.Close()
	var notice string
	notify := func(notices ...string) { notice = notices[0] }
	j, err := Open(Config{RecordFile: path, Notify: notify}, b, nil)
	if err != nil {
		t.Fatal(err)
	}
	j.observers[0].(*recorder).steps = slices.Repeat([][]byte{[]byte(`{"tool": "reload"}`)}, maxRecordedSteps-1)
	record := func() (Recording, error) {
		entry := &Entry{Tool: "get_text", Recorded: true, Schema: &schema.Schema{}}
		entry.Arguments = map[string]any{"a": "{{b}}"}
		j.Before(t.Context(), entry)
		j.After(t.Context(), entry, Answer{Value: func() json.RawMessage { return nil }})
		data, _ := os.ReadFile(path)
		return ParseRecording(data)
	}

	whole, err := record()
	if err != nil || len(whole.Steps) != maxRecordedSteps || notice != "" || whole.Literal[0] != "b" {
		t.Errorf("at the limit there are %d steps (%v), and the header is %v", len(whole.Steps), err, whole.Header)
	}
	_, err = record()
	if !strings.Contains(notice, "10000") || err == nil {
		t.Errorf("past the limit the notice is %q, and reading gives %v", notice, err)
	}
}

func TestCancelledActionIsRecordedOrToldOf(t *testing.T) {
	b := browser.New(browser.Config{})
	defer b.Close()
	for outcome, want := range map[browser.Outcome]struct{ recorded, warned bool }{
		browser.Completed: {recorded: true}, browser.Unknown: {warned: true}, browser.NotStarted: {},
	} {
		path := filepath.Join(t.TempDir(), "steps.json")
		warned := false
		j, err := Open(Config{RecordFile: path, Notify: func(...string) { warned = true }}, b, nil)
		if err != nil {
			t.Fatal(err)
		}
		entry := &Entry{Tool: "click", Recorded: true, Schema: &schema.Schema{}, Arguments: map[string]any{}}
		j.Before(t.Context(), entry)
		failure := &browser.Error{Code: browser.CodeCancelled, Outcome: outcome}
		j.After(t.Context(), entry, Answer{Failure: failure, Value: func() json.RawMessage { return nil }})
		data, _ := os.ReadFile(path)
		text := string(data)
		recorded := strings.Contains(text, "click")
		if recorded != want.recorded || strings.Contains(text, "ledTo") || warned != want.warned {
			t.Errorf("%s: warned is %v, with %s", outcome, warned, text)
		}
	}
}

func TestAnOlderFileStaysUntilAStepIsWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "steps.json")
	expect.Write(t, path, "older")
	b := browser.New(browser.Config{})
	defer b.Close()
	j, err := Open(Config{RecordFile: path}, b, nil)
	expect.NoError(t, err)
	j.recorder().put(&taughtStep{PersonStep: browser.PersonStep{Tool: "press_key", Tentative: true}, place: -1})
	j.recorder().save()
	expect.Contains(t, expect.Read(t, path), "older")
}
