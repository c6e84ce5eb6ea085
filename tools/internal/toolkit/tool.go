// Package toolkit is what a tool is made of: its declaration, the Call that its handler gets, and the Reply.
//
// Define joins a Tool with a handler, whose input struct is the tool's schema. The handler works on its call's
// Session and Page, and reaches other tools only through Call.Run, so that they too pass the server's one wrapper.
package toolkit

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

// Effect is what a tool does to the world, as its annotations tell clients. The zero value is no effect declared.
type Effect int

// The effects.
const (
	Reads Effect = iota + 1
	// Changes only adds something, such as a tab or a new file, or moves the view.
	Changes
	// Repeatable is as Changes, but a second call changes nothing more.
	Repeatable
	// Overwrites replaces a value, and a second call changes nothing more.
	Overwrites
	// Destroys may delete or lose something. A click may press Delete, and leaving a page drops what was typed there.
	Destroys
)

// PageUse is how a tool needs the page that its pageId names.
type PageUse int

// The uses of a page.
const (
	NoPage PageUse = iota
	// HoldsPage takes the page's turn.
	HoldsPage
	// LoadsPage takes the page's turn, and can go on after a crash.
	LoadsPage
	// WatchesPage leaves the turn to other calls.
	WatchesPage
)

// ReplayUse is what a recording does with a tool's calls.
type ReplayUse int

// The uses in a recording.
const (
	NotRecorded ReplayUse = iota
	Replayed
	// Printed is replayed, and its result is the replay's output.
	Printed
)

// Tool declares everything that the wrapper needs to know about a tool. Effect and Mode are required.
type Tool struct {
	Name   string
	About  string
	Effect Effect
	// Mode is the least mode that allows the tool.
	Mode Mode
	// Flag is the flag that switches the tool on, or empty if it is always on.
	Flag   string
	Page   PageUse
	Replay ReplayUse
	// ManagesSessions marks a tool that works on the list of sessions. Its calls are detached.
	ManagesSessions bool
	// Uses names the tools that it runs on behalf of a call, so that --confirm can ask before any of them.
	Uses func(*Call) []Step
	// Reword, if set, puts each error of a call in the words of the tool's toolset.
	Reword func(*Call, *browser.Error) *browser.Error

	// Schema is set by Define.
	Schema *schema.Schema
	handle func(*Call) (any, error)
}

// Described is an input struct with descriptions that are too long for its about tags. The keys are the JSON names
// of arguments, with a dot before an inner one, as in fields.value.
type Described interface {
	Descriptions() map[string]string
}

// Define gives a tool its handler. The handler returns a Reply, an Action, a string, or a value whose JSON is an
// object. An incomplete declaration is a programming error and panics, so no server starts with one.
func Define[In any](t Tool, handler func(*Call, In) (any, error)) *Tool {
	if t.Mode < Read || t.Mode > Act {
		panic(fmt.Sprintf("the tool %s declares no mode", t.Name))
	}
	if t.Effect < Reads || t.Effect > Destroys {
		panic(fmt.Sprintf("the tool %s declares no effect", t.Name))
	}
	t.Schema = schema.Of[In]()
	var input In
	if described, ok := any(input).(Described); ok {
		for path, description := range described.Descriptions() {
			t.argument(path).Description = description
		}
	}
	t.handle = func(c *Call) (any, error) {
		in, err := schema.Decode[In](c.Arguments)
		if err != nil {
			return nil, err
		}
		return handler(c, in)
	}
	return &t
}

// argument returns the schema at a dotted path, and panics if there is none.
func (t *Tool) argument(path string) *schema.Schema {
	found := t.Schema
	for name := range strings.SplitSeq(path, ".") {
		if found.Items != nil {
			found = found.Items
		}
		found = found.Properties[name]
		if found == nil {
			panic(fmt.Sprintf("the tool %s describes %s, which is none of its arguments", t.Name, path))
		}
	}
	return found
}

// Handle runs the handler. It is for the wrapper alone, which has admitted the call and found its page.
func (t *Tool) Handle(c *Call) Reply {
	value, err := t.handle(c)
	if err != nil {
		return Failed(err)
	}
	switch value := value.(type) {
	case Reply:
		return value
	case string:
		return Reply{Text: &value}
	case Action:
		return c.ConcludeAction(value)
	}
	return Reply{Fields: []any{value}}
}

// Declaration is the tool as tools/list shows it.
func (t *Tool) Declaration() mcp.Tool {
	encoded, _ := json.Marshal(t.Schema.Listed())
	declared := mcp.NewToolWithRawSchema(t.Name, t.About, encoded)
	declared.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(t.Effect == Reads),
		DestructiveHint: new(t.Effect == Overwrites || t.Effect == Destroys),
	}
	if t.Effect == Repeatable || t.Effect == Overwrites {
		declared.Annotations.IdempotentHint = new(true)
	}
	return declared
}
