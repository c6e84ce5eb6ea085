package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// prompt is a text with {name} for each argument.
type prompt struct {
	name      string
	about     string
	arguments []promptArgument
	text      string
	// playwright is the text in the words of Playwright's tool names.
	playwright string
}

type promptArgument struct {
	name  string
	about string
}

var prompts = []prompt{
	{
		name:      "scrape_list",
		about:     "Collect a list from a site, across its pages.",
		arguments: []promptArgument{{"url", "The list's first page"}, {"fields", "What to keep of each item"}},
		text: "Collect this for each item of the list at {url}: {fields}.\n" +
			"Navigate there, and use read_page with format html and a selector to find one row's markup. " +
			"Try extract with maxPages 1 and check unmatchedFields. " +
			"Then run it with next or scroll, and saveAs for a long list. " +
			"Report the number of rows, and whether complete was true.",
		playwright: "Collect this for each item of the list at {url}: {fields}.\n" +
			"Use browser_navigate, read the items from browser_snapshot, " +
			"and browser_click the next link until there is none. " +
			"Report the number of items, and whether you reached the end.",
	},
	{
		name:      "sign_in",
		about:     "Sign in to a site without seeing the password.",
		arguments: []promptArgument{{"url", "The sign-in page"}},
		text: "Sign in at {url}.\n" +
			"Navigate there with returnSnapshot. Fill the fields with fill_form, " +
			"giving {{secret:NAME}} for the secrets that get_status lists, and click the button. " +
			"Read changes for a rejection. " +
			"For an authenticator's code, type {{totp:NAME}}. " +
			"If there is no secret, or the site asks for another code or a puzzle, ask the user. " +
			"Never guess a password or try one twice.",
		playwright: "Sign in at {url}.\n" +
			"Use browser_navigate, then browser_fill_form with {{secret:NAME}} " +
			"for the secrets that the server's instructions list, and browser_click the button. " +
			"For an authenticator's code, type {{totp:NAME}}. " +
			"If there is no secret, or the site asks for another code or a puzzle, ask the user. " +
			"Never guess a password or try one twice.",
	},
	{
		name:      "research",
		about:     "Answer a question from the web, with verified quotes.",
		arguments: []promptArgument{{"question", "What to find out"}},
		text: "Answer this from primary sources: {question}\n" +
			"Read each source with read_page and mainOnly. " +
			"Support every claim with a short quote, and check it with verify_quote while its page is open. " +
			"Cite only quotes that are verified, each with its link. Say what you could not support.",
		playwright: "Answer this from primary sources: {question}\n" +
			"Read each source with browser_snapshot. " +
			"Support every claim with a short quote, and check it with browser_find while its page is open. " +
			"Cite only quotes that were found, each with its URL. Say what you could not support.",
	},
}

func (s *Server) addPrompts() {
	for _, p := range prompts {
		options := []mcp.PromptOption{mcp.WithPromptDescription(p.about)}
		for _, argument := range p.arguments {
			description := mcp.ArgumentDescription(argument.about)
			options = append(options, mcp.WithArgument(argument.name, description, mcp.RequiredArgument()))
		}
		if canBeSeveral(s.sessions.defined) {
			description := mcp.ArgumentDescription("The session to work in; default: the first")
			options = append(options, mcp.WithArgument(sessionArgument, description))
		}
		if s.toolset == playwrightToolset {
			p.text = p.playwright
		}
		s.mcp.AddPrompt(mcp.NewPrompt(p.name, options...), p.fillIn)
	}
}

func (p prompt) fillIn(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	var replacements []string
	for _, argument := range p.arguments {
		value := request.Params.Arguments[argument.name]
		if value == "" {
			return nil, fmt.Errorf("the prompt %s needs the argument %s", p.name, argument.name)
		}
		replacements = append(replacements, "{"+argument.name+"}", value)
	}
	text := strings.NewReplacer(replacements...).Replace(p.text)
	if name := request.Params.Arguments[sessionArgument]; name != "" {
		text += fmt.Sprintf("\nGive session %q in every call.", name)
	}
	message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))
	return mcp.NewGetPromptResult(p.about, []mcp.PromptMessage{message}), nil
}
