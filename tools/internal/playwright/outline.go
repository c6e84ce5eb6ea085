package playwright

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// contextLines is how many lines browser_find shows on each side of a match.
const contextLines = 2

var pastOutlineLimit = fmt.Sprintf(
	"[truncated: an outline ends at about %d characters. Give browser_snapshot a target for the rest]",
	browser.MaxOutline)

type snapshotArguments struct {
	Target string `json:"target,omitempty" about:"Ref or selector: outline only this element"`
	toFile
	Depth int  `json:"depth,omitempty" range:"0,1000" about:"How many levels to show under the top one"`
	Boxes bool `json:"boxes,omitempty" about:"Add each element's [box=x,y,width,height] in the viewport"`
}

type findArguments struct {
	Text  string `json:"text,omitempty" about:"Part of a line, in any case"`
	Regex string `json:"regex,omitempty" about:"In place of text: an RE2 pattern, bare or as /pattern/i"`
	// MaxResults is 0 for no limit.
	MaxResults int `json:"maxResults,omitempty" range:"1,1000000000" about:"Show only the first so many matches"`
	toFile
}

func outlineTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "browser_snapshot",
			About:  "Outline the page and its frames, with text, states and refs to use as targets.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.HoldsPage,
			Uses:   confirmedAs("snapshot"),
		}, snapshot),

		toolkit.Define(toolkit.Tool{
			Name:   "browser_find",
			About:  "Search the whole outline, and return the matching lines under their ancestors, with refs.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Page:   toolkit.HoldsPage,
			Uses:   confirmedAs("find_elements"),
		}, find),
	}
}

func snapshot(c *toolkit.Call, in snapshotArguments) (any, error) {
	options := browser.OutlineOptions{Target: browser.Target{Selector: in.Target}, Depth: in.Depth, Boxes: in.Boxes}
	if in.Filename != "" {
		return answerOrSave(c, in.toFile, func() (string, error) {
			text, truncated, err := c.Page.Outline(c.Ctx, options)
			if truncated {
				text += "\n" + pastOutlineLimit
			}
			return text, err
		})
	}
	head := pageSections(c, c.Page) + "\n"
	options.Room = c.Policy.MaxTextChars - browser.Length(head)
	section, err := outlineSection(c, c.Page, options)
	if err != nil {
		return nil, err
	}
	return head + section, nil
}

func find(c *toolkit.Call, in findArguments) (any, error) {
	pattern, err := in.pattern()
	if err != nil {
		return nil, err
	}
	return answerOrSave(c, in.toFile, func() (string, error) {
		outline, truncated, err := c.Page.Outline(c.Ctx, browser.OutlineOptions{})
		if err != nil {
			return "", err
		}
		// Masking comes first, or a search could guess at a secret.
		lines := strings.Split(c.Session.Mask.Text(outline), "\n")
		matches := matchingLines(lines, pattern)
		head := []string{fmt.Sprintf("Matching lines: %d", len(matches))}
		if in.MaxResults > 0 && in.MaxResults < len(matches) {
			matches = matches[:in.MaxResults]
			head[0] += fmt.Sprintf(", of which maxResults shows the first %d", len(matches))
		}
		if truncated {
			head = append(head, pastOutlineLimit)
		}
		for _, line := range lines {
			// Only the notes on what the outline lacks begin with a bracket.
			if strings.HasPrefix(line, "(") {
				head = append(head, line)
			}
		}
		return strings.Join(append(head, excerpts(lines, matches)...), "\n"), nil
	})
}

// slashedPattern matches a pattern as JavaScript writes it. Of the flags, only i matters within a line.
var slashedPattern = regexp.MustCompile(`^/(.+)/([gimsu]*)$`)

func (in findArguments) pattern() (*regexp.Regexp, error) {
	if (in.Text == "") == (in.Regex == "") {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "give either text or regex")
	}
	if in.Text != "" {
		// The outline escapes the quotes and backslashes of a name or text that it puts in quotes.
		allowEscapes := strings.NewReplacer(`"`, `\\?"`, `\\`, `\\{1,2}`)
		return compilePattern("text", "(?i)"+allowEscapes.Replace(regexp.QuoteMeta(in.Text)))
	}
	parts := slashedPattern.FindStringSubmatch(in.Regex)
	if parts == nil {
		return compilePattern("regex", in.Regex)
	}
	source, flags := parts[1], parts[2]
	if strings.Contains(flags, "i") {
		source = "(?i)" + source
	}
	return compilePattern("regex", source)
}

func compilePattern(argument, source string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"%s: %.300w. Use RE2 syntax, which has no lookaround or backreference", argument, err)
	}
	return pattern, nil
}

func matchingLines(lines []string, pattern *regexp.Regexp) (indexes []int) {
	for i, line := range lines {
		if pattern.MatchString(line) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// excerpts keeps the lines at the indexes in matches, those around them, and the ancestors of all these.
func excerpts(lines []string, matches []int) (shown []string) {
	parents := parentLines(lines)
	kept := make([]bool, len(lines))
	for _, i := range matches {
		first := max(0, i-contextLines)
		last := min(len(lines)-1, i+contextLines)
		for near := first; near <= last; near++ {
			for at := near; at >= 0 && !kept[at]; at = parents[at] {
				kept[at] = true
			}
		}
	}
	for i, line := range lines {
		if kept[i] {
			shown = append(shown, line)
		}
	}
	return shown
}

// parentLines gives, for each line, the index of the nearest earlier line that is indented less, or -1.
func parentLines(lines []string) []int {
	parents := make([]int, len(lines))
	for i, line := range lines {
		parent := i - 1
		for parent >= 0 && indentOf(lines[parent]) >= indentOf(line) {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

func indentOf(line string) int {
	return len(line) - len(strings.TrimLeft(line, " "))
}
