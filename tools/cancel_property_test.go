package tools_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// cancelCase is a call that succeeds on the desk, the page in testdata/cancel.html.
type cancelCase struct {
	tool      string
	arguments args
	// prepare is a script that runs on the desk first.
	prepare string
}

// needsMoreThanADesk names the tools that need a person, ChromiumFish or a second session, and those of
// watches, whose notices would outlast their case.
var needsMoreThanADesk = []string{"ask_user", "run_task", "close_session", "watch_page", "unwatch"}

// cancelCases lists the calls that need arguments. Every other tool is called with none.
func cancelCases(other, upload string) []cancelCase {
	return []cancelCase{
		{tool: "open_page"},
		{tool: "open_page", arguments: args{"url": other}},
		{tool: "navigate", arguments: args{"url": other}},
		{tool: "select_page"},
		{tool: "find_elements", arguments: args{"text": "Go"}},
		{tool: "take_screenshot", arguments: args{"fullPage": true}},
		{tool: "take_screenshot", arguments: args{"target": "#far"}},
		{tool: "click", arguments: args{"target": "#go", "modifiers": []string{"Alt"}, "returnSnapshot": true}},
		{tool: "hover", arguments: args{"target": "#go"}},
		{tool: "click_at", arguments: args{"x": 20, "y": 18}},
		{tool: "drag", arguments: args{"target": "#card", "toTarget": "#zone"}},
		{tool: "drag", arguments: args{"target": "#chip", "toTarget": "#zone"}},
		{tool: "scroll", arguments: args{"deltaY": 200}},
		{tool: "type_text", arguments: args{"target": "#name", "text": "Ada LOVELACE"}},
		{tool: "fill_form", arguments: args{"fields": []args{
			{"target": "#name", "value": "Ada"}, {"target": "#agree", "value": "true"},
		}}},
		{tool: "select_option", arguments: args{"target": "select", "values": []string{"b"}}},
		{tool: "set_checked", arguments: args{"target": "#agree", "checked": true}},
		{tool: "press_key", arguments: args{"key": "Control+Shift+K"}},
		{tool: "upload_file", arguments: args{"target": "#file", "paths": []string{upload}}},
		{tool: "wait_for", arguments: args{"condition": args{"kind": "text", "text": "Far down"}}},
		{tool: "handle_dialog", arguments: args{"accept": true}, prepare: "alert('Sure?')"},
		{tool: "extract", arguments: args{
			"rows": "li", "fields": []args{{"name": "word"}}, "next": "#next", "maxRows": 3, "saveAs": "rows.csv",
		}},
		{tool: "verify_quote", arguments: args{"quote": "Far down"}},
		{tool: "evaluate", arguments: args{"expression": "touched = true; await fetch('/slow')"}},
		{tool: "read_pages", arguments: args{"urls": slices.Repeat([]string{other}, 2)}},
		{tool: "search_pages", arguments: args{"text": "Far"}},
		{tool: "save_asset", arguments: args{"target": "#asset"}},
		{tool: "batch", arguments: args{"steps": []args{
			{"tool": "click", "arguments": args{"target": "#agree"}},
			{"tool": "snapshot"},
			{"tool": "press_key", "arguments": args{"key": "A"}},
		}}},
		{tool: "set_cookies", arguments: args{"cookies": []args{{"name": "more", "value": "1", "url": other}}}},
		{tool: "clear_cookies", arguments: args{"name": "more"}},
		{tool: "save_storage_state", arguments: args{"path": "saved.json"}},
		{tool: "load_storage_state", arguments: args{"path": "given.json"}},
		{tool: "route", arguments: args{"pattern": "*/never-asked-for", "status": 500}},
		{tool: "get_request", arguments: args{"index": 1}},
	}
}

// desk cancels calls on one page, and checks what they leave.
type desk struct {
	*impatientClient
	site *browsertest.Site
	home string
}

// deskState is what the page has seen since its reset.
type deskState struct {
	Held, Faults []string
	Touched      bool
	View         string
}

type listedPage struct {
	PageID, URL string
	Current     bool
}

const assetSize = 700_000

func TestLongCancellingLosesNothing(t *testing.T) {
	t.Parallel()
	cancelEveryTool(t, cancelPlan{pace: "fast", longest: time.Second, parts: 1, seed: 1})
}

// cancelPlan says when to cancel. Each call is first cancelled just after its answer, or once it has run for longest.
// That time is split into equal parts, and the call is then cancelled at a seeded moment of each.
type cancelPlan struct {
	pace    string
	longest time.Duration
	parts   int
	seed    uint64
}

func cancelEveryTool(t *testing.T, plan cancelPlan) {
	upload := write(t, filepath.Join(t.TempDir(), "upload.txt"), "text")
	site := browsertest.NewSite(t)
	site.Handle("/slow", after(20*time.Millisecond, text("done")))
	site.Handle("/asset.txt", text(strings.Repeat("x", assetSize)))
	d := desk{
		impatientClient: newImpatientClient(t,
			"--pace", plan.pace, "--allow-challenge", "--upload-dir", filepath.Dir(upload)),
		site: site,
		home: site.Page("/", content(t, "testdata/cancel.html")),
	}
	d.ok("navigate", args{"url": site.Page("/in", `<script>document.cookie = 'session=kept'</script>`)})

	random := rand.New(rand.NewPCG(plan.seed, 0))
	for _, c := range d.withOtherTools(cancelCases(site.At("b.localhost")+"/other", upload)) {
		took := d.try(c, plan.longest)
		for part := range plan.parts {
			share := (float64(part) + random.Float64()) / float64(plan.parts)
			d.try(c, time.Duration(share*float64(took)))
		}
	}
}

func (d desk) withOtherTools(cases []cancelCase) []cancelCase {
	for _, tool := range d.await(d.request("tools/list", args{})).Result.Tools {
		hasCase := slices.ContainsFunc(cases, func(c cancelCase) bool { return c.tool == tool.Name })
		if hasCase || slices.Contains(needsMoreThanADesk, tool.Name) {
			continue
		}
		if len(tool.InputSchema.Required) > 0 {
			d.t.Fatalf("%s needs an entry in cancelCases", tool.Name)
		}
		cases = append(cases, cancelCase{tool: tool.Name})
	}
	return cases
}

// try cancels a call after a delay, or as soon as it is answered. It returns how long it waited.
func (d desk) try(c cancelCase, delay time.Duration) time.Duration {
	page, before := d.tidy()
	arguments := d.prepare(c, page)
	requests := len(d.site.Requests("/other"))
	// Cancelling a call that has ended leaves a notice, which has to outlast the call under test.
	d.ok("select_page", args{"pageId": page.PageID})
	d.cancel(d.lastID)

	began := time.Now()
	id := d.begin(c.tool, arguments)
	d.awaitUpTo(id, delay)
	waited := time.Since(began)
	d.cancel(id)
	ping := d.request("ping", args{})
	next := d.begin("list_pages", nil)
	d.await(ping)
	inTime := d.answersTo(id)
	pages, notice := d.listed(d.await(next).text())

	var faults []string
	require := func(holds bool, fault string) {
		if !holds {
			faults = append(faults, fault)
		}
	}
	rest, kept := strings.CutPrefix(notice, "The cancelled call of select_page")
	require(kept, "the earlier notice is lost")
	isTold := strings.Contains(rest, "cancelled call of "+c.tool)
	require(len(inTime) == 0 || !inTime[0].Result.IsError, fmt.Sprint("the call failed: ", inTime))
	require(isTold || slices.Equal(pages, []listedPage{page}), fmt.Sprint("the pages became ", pages))
	require(isTold || c.tool == "read_pages" || len(d.site.Requests("/other")) == requests, "a request is untold")
	require(len(d.tabs()) == max(1, len(pages)), fmt.Sprint("the tabs are ", d.tabs()))
	if c.prepare != "" {
		answered := d.await(d.begin("handle_dialog", args{"accept": false})).Result.IsError
		require(isTold || !answered, "the answer to the dialog is untold")
	}
	if state, ok := d.stateAtRest(page); ok {
		require(len(state.Faults) == 0, fmt.Sprint(state.Faults))
		require(isTold || !state.Touched, "input is untold")
		require(isTold || state.View == before.View, "the view became "+state.View)
	}
	require(strings.Contains(d.ok("list_cookies", nil), `"session"`), "the session cookie is lost")
	d.checkFiles()
	require(len(d.answersTo(id)) == len(inTime), "it was answered after the cancellation")
	if len(faults) > 0 {
		d.t.Errorf("%s %v, cancelled after %v: %q. The notice is %q", c.tool, arguments, waited, faults, notice)
	}
	return waited
}

func (d desk) awaitUpTo(id int, limit time.Duration) {
	overdue := time.After(limit)
	for len(d.answersTo(id)) == 0 {
		select {
		case <-d.arrived:
		case <-overdue:
			return
		}
	}
}

func (d desk) listed(result string) (pages []listedPage, notice string) {
	var list struct {
		Pages  []listedPage
		Notice string
	}
	expect.NoError(d.t, json.Unmarshal([]byte(result), &list))
	return list.Pages, list.Notice
}

// tidy leaves one page open, which shows the desk as new.
func (d desk) tidy() (listedPage, deskState) {
	pages, _ := d.listed(d.ok("list_pages", nil))
	if len(pages) > 1 {
		d.ok("close_page", args{"pageId": pages[1].PageID})
		return d.tidy()
	}
	// A navigation that was cancelled may still be on its way, so that the desk is gone by the time of the reset.
	answer := d.await(d.begin("evaluate", args{"expression": "reset()"}))
	if answer.Result.IsError || len(pages) == 0 {
		d.ok("navigate", args{"url": d.home})
		return d.tidy()
	}
	var state deskState
	expect.NoError(d.t, json.Unmarshal([]byte(answer.Result.Content[0].Text), &state))
	return pages[0], state
}

// prepare sets up what a case needs, and returns its arguments.
func (d desk) prepare(c cancelCase, page listedPage) args {
	arguments := args{}
	maps.Copy(arguments, c.arguments)
	switch c.tool {
	case "select_page", "close_page":
		arguments["pageId"] = page.PageID
	case "navigate_forward":
		d.ok("navigate", args{"url": d.site.URL + "/ahead"})
		d.ok("navigate_back", nil)
	case "load_storage_state":
		write(d.t, filepath.Join(d.output, "given.json"), fmt.Sprintf(
			`{"cookies": [], "origins": [{"origin": %q, "localStorage": [{"name": "a", "value": "b"}]}]}`, d.site.URL))
	case "get_request":
		var log struct{ Requests []struct{ Index int } }
		expect.NoError(d.t, json.Unmarshal([]byte(d.ok("list_requests", nil)), &log))
		arguments["index"] = log.Requests[0].Index
	}
	if c.prepare != "" {
		// The dialog ends this call with an error.
		d.await(d.begin("evaluate", args{"expression": c.prepare}))
	}
	return arguments
}

// stateAtRest waits until no key or button is down. It says whether the page still shows the desk.
func (d desk) stateAtRest(page listedPage) (state deskState, shown bool) {
	browsertest.Eventually(d.t, "all keys and buttons to be up", func() bool {
		answer := d.await(d.begin("evaluate", args{"pageId": page.PageID, "expression": "state()"}))
		shown = !answer.Result.IsError
		if shown {
			expect.NoError(d.t, json.Unmarshal([]byte(answer.Result.Content[0].Text), &state))
		}
		return !shown || len(state.Held) == 0
	})
	return state, shown
}

// checkFiles waits until the output folder holds only whole files, and then empties it.
func (d desk) checkFiles() {
	isCut := func(name string) bool {
		data, _ := os.ReadFile(filepath.Join(d.output, name))
		switch filepath.Ext(name) {
		case ".txt":
			return len(data) != assetSize
		case ".json":
			return !json.Valid(data)
		case ".csv":
			return !strings.Contains(string(data), "Three")
		case ".pdf":
			return !strings.Contains(string(data), "%%EOF")
		}
		return true
	}
	browsertest.Eventually(d.t, "whole files", func() bool { return !slices.ContainsFunc(d.files(), isCut) })
	for _, name := range d.files() {
		expect.NoError(d.t, os.RemoveAll(filepath.Join(d.output, name)))
	}
}
