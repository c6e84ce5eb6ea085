package main

import (
	"fmt"
	"strings"
)

// appAgent is how a thrifty agent does the app's steps with one server's tools.
type appAgent struct {
	flags []string
	open  func(address string) []toolCall
	do    func(aimedStep) []toolCall
	// look is the server's shortest listing of a page's controls.
	look toolCall
}

// appStyles are the ways in which the servers are compared. DevTools MCP has no tool for a batch.
var appStyles = []struct {
	title  string
	agents map[string]appAgent
}{
	{"One action a call", map[string]appAgent{
		ours:         {nil, plainOpen(ours), ourStepWithSnapshot, ourLook},
		playwright:   {playwrightBrief, plainOpen(playwright), playwrightStep, dialects[playwright].snapshot},
		devtools:     {nil, plainOpen(devtools), devtoolsStep, dialects[devtools].snapshot},
		agentBrowser: {nil, plainOpen(agentBrowser), agentBrowserStep, agentBrowserLook},
	}},
	{"In batches", map[string]appAgent{
		ours:         {[]string{"--caps", "automation"}, ourBatchOpen, ourBatchStep, ourLook},
		playwright:   {playwrightBrief, playwrightCodeOpen, playwrightCodeStep, dialects[playwright].snapshot},
		agentBrowser: {[]string{"--tools", "all"}, agentBrowserBatchOpen, agentBrowserBatchStep, agentBrowserLook},
	}},
}

var (
	ourLook          = toolCall{"snapshot", object{"text": false, "compact": true}}
	agentBrowserLook = toolCall{"agent_browser_snapshot", object{"interactive": true, "compact": true}}
	// playwrightBrief leaves out the code of each action, and the link to a file with its snapshot.
	playwrightBrief = []string{"--codegen", "none", "--snapshot-mode", "none"}
)

func plainOpen(server string) func(string) []toolCall {
	return func(address string) []toolCall { return []toolCall{dialects[server].open(address)} }
}

// values pairs the refs of a step's fields with their texts.
func (s aimedStep) values(refKey string) (fields []object) {
	for i, ref := range s.fieldRefs {
		fields = append(fields, object{refKey: ref, "value": s.fields[i].value})
	}
	return fields
}

func ourStep(s aimedStep) []toolCall {
	click := dialects[ours].click(s.ref)
	switch len(s.fields) {
	case 0:
		return []toolCall{click}
	case 1:
		return []toolCall{{"type_text", object{"target": s.fieldRefs[0], "text": s.fields[0].value, "submit": true}}}
	}
	return []toolCall{{"fill_form", object{"fields": s.values("target")}}, click}
}

func ourStepWithSnapshot(s aimedStep) []toolCall {
	calls := ourStep(s)
	calls[len(calls)-1].arguments["returnSnapshot"] = true
	return calls
}

func ourBatch(calls []toolCall) []toolCall {
	var steps []object
	for _, c := range append(calls, ourLook) {
		steps = append(steps, object{"tool": c.name, "arguments": c.arguments})
	}
	return []toolCall{{"batch", object{"steps": steps}}}
}

func ourBatchOpen(address string) []toolCall { return ourBatch(plainOpen(ours)(address)) }

func ourBatchStep(s aimedStep) []toolCall { return ourBatch(ourStep(s)) }

func playwrightStep(s aimedStep) []toolCall {
	click := dialects[playwright].click(s.ref)
	switch len(s.fields) {
	case 0:
		return []toolCall{click}
	case 1:
		return []toolCall{{"browser_type", object{"target": s.fieldRefs[0], "text": s.fields[0].value, "submit": true}}}
	}
	fields := s.values("target")
	for i, field := range fields {
		field["name"] = s.fields[i].label
		field["type"] = "textbox"
	}
	return []toolCall{{"browser_fill_form", object{"fields": fields}}, click}
}

// playwrightCode runs statements, and returns the snapshot of the page that they lead to.
func playwrightCode(statements string) []toolCall {
	code := "async (page) => {" + statements + "await page.waitForLoadState(); return page.ariaSnapshot({mode: 'ai'});}"
	return []toolCall{{"browser_run_code_unsafe", object{"code": code}}}
}

func playwrightCodeOpen(address string) []toolCall {
	return playwrightCode(fmt.Sprintf("await page.goto(%q);", address))
}

func playwrightCodeStep(s aimedStep) []toolCall {
	var code strings.Builder
	for i, ref := range s.fieldRefs {
		fmt.Fprintf(&code, "await page.locator('aria-ref=%s').fill(%q);", ref, s.fields[i].value)
	}
	fmt.Fprintf(&code, "await page.locator('aria-ref=%s').click();", s.ref)
	return playwrightCode(code.String())
}

func devtoolsStep(s aimedStep) (calls []toolCall) {
	if len(s.fields) > 0 {
		calls = append(calls, toolCall{"fill_form", object{"pageId": 1, "elements": s.values("uid")}})
	}
	return append(calls, toolCall{"click", object{"pageId": 1, "uid": s.ref, "includeSnapshot": true}})
}

func agentBrowserStep(s aimedStep) (calls []toolCall) {
	for i, ref := range s.fieldRefs {
		calls = append(calls, dialects[agentBrowser].enter(ref, s.fields[i].value))
	}
	return append(calls, dialects[agentBrowser].click(s.ref))
}

func agentBrowserBatch(commands ...[]string) []toolCall {
	// Its wait for a load may end on the page that is being left.
	commands = append(commands, []string{"wait", "2000"}, []string{"snapshot", "-i", "-c"})
	return []toolCall{{"agent_browser_batch", object{"commands": commands, "bail": true, "omitCommand": true}}}
}

func agentBrowserBatchOpen(address string) []toolCall {
	return agentBrowserBatch([]string{"open", address})
}

func agentBrowserBatchStep(s aimedStep) []toolCall {
	var commands [][]string
	for i, ref := range s.fieldRefs {
		commands = append(commands, []string{"fill", "@" + ref, s.fields[i].value})
	}
	return agentBrowserBatch(append(commands, []string{"click", "@" + s.ref})...)
}
