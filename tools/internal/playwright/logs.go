package playwright

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

type messagesArguments struct {
	Level string `json:"level" default:"info" enum:"error,warning,info,debug" about:"The least level to list"`
	All   bool   `json:"all,omitempty" about:"Include those from before the last navigation"`
	toFile
}

type requestsArguments struct {
	Static bool   `json:"static" default:"false"`
	Filter string `json:"filter,omitempty" about:"An RE2 pattern for the URL"`
	// All is on by default, unlike in Playwright MCP, because released programs rely on the whole list.
	All bool `json:"all" default:"true" about:"Include those from before the last browser_navigate"`
	toFile
}

func (requestsArguments) Descriptions() map[string]string {
	return map[string]string{"static": "Include documents, scripts, images and the like that loaded well"}
}

type requestArguments struct {
	Index int    `json:"index" about:"From browser_network_requests"`
	Part  string `json:"part,omitempty" enum:"request-headers,request-body,response-headers,response-body"`
	toFile
}

func (requestArguments) Descriptions() map[string]string {
	return map[string]string{"part": "Default: the status and both sets of headers"}
}

// logTools read the page's logs directly, since our own tools for them belong to --caps debug.
func logTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "browser_console_messages",
			About:  "List the tab's latest console messages and uncaught exceptions.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.WatchesPage,
			Uses:   confirmedAs("list_console"),
		}, listMessages),

		toolkit.Define(toolkit.Tool{
			Name:   "browser_network_requests",
			About:  "List the tab's latest network requests, each with its index.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.WatchesPage,
			Uses:   confirmedAs("list_requests"),
		}, listRequests),

		toolkit.Define(toolkit.Tool{
			Name:   "browser_network_request",
			About:  "Show a request's headers or one of its bodies. Cookies and authorization are hidden.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.WatchesPage,
			Uses:   confirmedAs("get_request"),
		}, showRequest),
	}
}

func sinceNavigation(lines []browser.ConsoleLine) []browser.ConsoleLine {
	return slices.DeleteFunc(lines, func(line browser.ConsoleLine) bool { return line.Earlier })
}

func countProblems(lines []browser.ConsoleLine) (failures, warnings int) {
	counts := map[string]int{}
	for _, line := range lines {
		counts[line.Level]++
	}
	return counts["error"], counts["warning"]
}

// answerLog keeps the newest lines where not all fit.
func answerLog(c *toolkit.Call, to toFile, head string, lines []string) (any, error) {
	if to.Filename == "" {
		room := c.Policy.MaxTextChars - len(head) - toolkit.Envelope
		kept := toolkit.Latest("lines", lines, room)["lines"].([]string)
		if len(kept) < len(lines) {
			head += fmt.Sprintf("\n[truncated to the latest %d. Give a filename for all]", len(kept))
			lines = kept
		}
	}
	text := strings.Join(append([]string{head}, lines...), "\n")
	return answerOrSave(c, to, func() (string, error) { return text, nil })
}

func listMessages(c *toolkit.Call, in messagesArguments) (any, error) {
	messages := toolkit.ConsoleFrom(c.Page, in.Level)
	if !in.All {
		messages = sinceNavigation(messages)
	}
	var lines []string
	for _, m := range messages {
		line := fmt.Sprintf("[%s] %s", strings.ToUpper(m.Level), m.Text)
		if m.Source != "" {
			line += " @ " + m.Source
		}
		lines = append(lines, line)
	}
	failures, warnings := countProblems(messages)
	head := fmt.Sprintf("Messages: %d (%d errors, %d warnings)", len(messages), failures, warnings)
	return answerLog(c, in.toFile, head, lines)
}

func listRequests(c *toolkit.Call, in requestsArguments) (any, error) {
	filter, err := compilePattern("filter", in.Filter)
	if err != nil {
		return nil, err
	}
	var lines []string
	var hidden, earlier int
	lastEarlier := c.Session.Playwright.LastEarlierRequest(c.Page)
	for _, request := range c.Page.Requests() {
		// Masking comes first, or a filter could guess at a secret.
		if !filter.MatchString(c.Session.Mask.Text(request.URL)) {
			continue
		}
		wanted := in.Static || request.Failed() || request.Type == "fetch" || request.Type == "xhr"
		inRange := in.All || request.Index > lastEarlier
		switch {
		case wanted && inRange:
			lines = append(lines, requestLine(request))
		case wanted:
			earlier++
		case inRange:
			hidden++
		}
	}
	head := fmt.Sprintf("Requests: %d", len(lines))
	if hidden > 0 {
		head += fmt.Sprintf(", and %d more that static lists", hidden)
	}
	if earlier > 0 {
		head += fmt.Sprintf(", and %d from before the last browser_navigate that all lists", earlier)
	}
	return answerLog(c, in.toFile, head, lines)
}

func requestLine(r browser.RequestInfo) string {
	status := strconv.Itoa(r.Status)
	switch {
	case r.Pending:
		status = "PENDING"
	case r.Status == 0:
		status = "FAILED"
	}
	if r.Routed {
		status += ", routed"
	}
	return strings.TrimSpace(fmt.Sprintf("%d. [%s] %s => [%s] %s", r.Index, r.Method, r.URL, status, r.Error))
}

func showRequest(c *toolkit.Call, in requestArguments) (any, error) {
	return answerOrSave(c, in.toFile, func() (string, error) {
		request, err := c.Page.Request(c.Ctx, in.Index, toolkit.MaxWholeText)
		if err != nil {
			return "", err
		}
		return requestPart(request, in.Part), nil
	})
}

func requestPart(r browser.RequestDetail, part string) string {
	switch part {
	case "request-headers":
		return headerLines(r.RequestHeaders)
	case "response-headers":
		return headerLines(r.ResponseHeaders)
	case "request-body":
		return r.RequestBody
	case "response-body":
		if r.Note != "" {
			return r.ResponseBody + "\n[" + r.Note + "]"
		}
		return r.ResponseBody
	default:
		return fmt.Sprintf("%s\ntype: %s\n\nRequest headers\n%s\n\nResponse headers\n%s",
			requestLine(r.RequestInfo), r.Type, headerLines(r.RequestHeaders), headerLines(r.ResponseHeaders))
	}
}

func headerLines(headers map[string]string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, strings.ToLower(name)+": "+headers[name])
	}
	return strings.Join(lines, "\n")
}
