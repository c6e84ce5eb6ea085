package tools

import (
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

// effect is what a tool does to the world, as its annotations tell clients.
type effect int

const (
	reads effect = iota
	changes
	repeatable
	destroys
)

// pageUse is how a tool needs the page that its pageId names.
type pageUse int

const (
	noPage pageUse = iota
	// holdsPage takes the page's turn.
	holdsPage
	// loadsPage does too, and can go on after a crash.
	loadsPage
	// watchesPage leaves the turn to other calls.
	watchesPage
)

// replayUse is what a recording does with a tool's calls.
type replayUse int

const (
	notRecorded replayUse = iota
	replayed
	// printed is replayed, and its result is the replay's output.
	printed
)

// tool declares everything that the wrapper needs to know about a tool.
type tool struct {
	name, about string
	effect      effect
	// mode is the least mode that allows it.
	mode mode
	// flag is the flag that switches it on, such as --allow-eval or --caps debug, or empty.
	flag   string
	page   pageUse
	replay replayUse
	// uses names the tools that it runs on behalf of a call, so that --confirm can ask before any of them.
	uses func(*call) []step

	schema *schema.Schema
	run    func(*call) (any, error)
}

// define gives a tool its handler, whose input struct is the tool's schema.
func define[In any](t tool, handler func(*call, In) (any, error)) *tool {
	t.schema = schema.Of[In]()
	t.run = func(c *call) (any, error) {
		in, err := schema.Decode[In](c.arguments)
		if err != nil {
			return nil, err
		}
		return handler(c, in)
	}
	return &t
}

// allTools lists the server's own tools in the order that clients see.
func allTools() []*tool {
	return slices.Concat(pageTools(), navigationTools(), seeingTools(), pointerTools(), formTools(), waitTools(),
		challengeTools(), readingTools(), scriptTools(), statusTools(), automationTools(), batchTools(), storageTools(), debugTools(), humanTools())
}

func (t *tool) declaration() mcp.Tool {
	encoded, _ := json.Marshal(t.schema)
	declared := mcp.NewToolWithRawSchema(t.name, t.about, encoded)
	declared.Annotations = mcp.ToolAnnotation{ReadOnlyHint: new(t.effect == reads), DestructiveHint: new(t.effect == destroys)}
	if t.effect == repeatable {
		declared.Annotations.IdempotentHint = new(true)
	}
	return declared
}

// input declares a tool that sends input to the page.
func input(name string, least mode, e effect, about string) tool {
	return tool{name: name, about: about, effect: e, mode: least, page: holdsPage, replay: replayed}
}
