package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// prompt is a text with {name} for each argument. It has a second wording for Playwright's tool names.
type prompt struct {
	name, about      string
	arguments        [][2]string
	text, playwright string
}

var prompts = []prompt{
	{
		name: "scrape_list", about: "Collect a list from a site, across its pages.",
		arguments: [][2]string{{"url", "The list's first page"}, {"fields", "What to keep of each item"}},
		text: "Collect this for each item of the list at {url}: {fields}.\nNavigate there, and use read_page with format html and a selector to find " +
			"one row's markup. Try extract with maxPages 1 and check unmatchedFields. Then run it with next or scroll, and saveAs for a long list. " +
			"Report the number of rows, and whether complete was true.",
		playwright: "Collect this for each item of the list at {url}: {fields}.\nUse browser_navigate, read the items from browser_snapshot, and " +
			"browser_click the next link until there is none. Report the number of items, and whether you reached the end.",
	},
	{
		name: "sign_in", about: "Sign in to a site without seeing the password.",
		arguments: [][2]string{{"url", "The sign-in page"}},
		text: "Sign in at {url}.\nNavigate there with returnSnapshot. Fill the fields with fill_form, giving {{secret:NAME}} for the secrets that " +
			"get_status lists, and click the button. Read changes for a rejection. If there is no secret, or the site asks for a code or a puzzle, " +
			"ask the user. Never guess a password or try one twice.",
		playwright: "Sign in at {url}.\nUse browser_navigate, then browser_fill_form with {{secret:NAME}} for the secrets that the server's " +
			"instructions list, and browser_click the button. If there is no secret, or the site asks for a code or a puzzle, ask the user. " +
			"Never guess a password or try one twice.",
	},
	{
		name: "research", about: "Answer a question from the web, with verified quotes.",
		arguments: [][2]string{{"question", "What to find out"}},
		text: "Answer this from primary sources: {question}\nRead each source with read_page and mainOnly. Support every claim with a short quote, " +
			"and check it with verify_quote while its page is open. Cite only quotes that are verified, each with its link. Say what you could not support.",
		playwright: "Answer this from primary sources: {question}\nRead each source with browser_snapshot. Support every claim with a short quote, and " +
			"check it with browser_find while its page is open. Cite only quotes that were found, each with its URL. Say what you could not support.",
	},
}

func (s *Server) addPrompts() {
	for _, p := range prompts {
		options := []mcp.PromptOption{mcp.WithPromptDescription(p.about)}
		for _, argument := range p.arguments {
			options = append(options, mcp.WithArgument(argument[0], mcp.ArgumentDescription(argument[1]), mcp.RequiredArgument()))
		}
		if s.config.Toolset == "playwright" {
			p.text = p.playwright
		}
		s.mcp.AddPrompt(mcp.NewPrompt(p.name, options...), func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			var pairs []string
			for _, argument := range p.arguments {
				value := request.Params.Arguments[argument[0]]
				if value == "" {
					return nil, fmt.Errorf("the prompt %s needs the argument %s", p.name, argument[0])
				}
				pairs = append(pairs, "{"+argument[0]+"}", value)
			}
			text := strings.NewReplacer(pairs...).Replace(p.text)
			return mcp.NewGetPromptResult(p.about, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))}), nil
		})
	}
}
