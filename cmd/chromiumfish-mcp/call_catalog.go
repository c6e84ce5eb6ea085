package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/background"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// listedTool is a tool as tools/list gives it.
type listedTool struct {
	Name        string
	Description string
	InputSchema *valueSchema
	// isOffered is false for a tool that needs other flags than the server has.
	isOffered bool
}

// valueSchema is the part of JSON Schema that the tools use.
type valueSchema struct {
	Type, Description    string
	Enum                 []string
	Default              any
	Minimum, Maximum     json.Number
	Items                *valueSchema
	Properties           map[string]*valueSchema
	Required             []string
	AdditionalProperties bool
}

type toolList struct{ Tools []listedTool }

// catalog holds the tools of the running server or, if there is none, of one with the defaults.
type catalog struct {
	offered   []listedTool
	isRunning bool
}

func newCatalog(ctx context.Context, client *background.Client) (catalog, error) {
	var list toolList
	var err error
	if client == nil {
		list.Tools, err = registered(ctx, tools.Config{})
	} else {
		err = client.Request(ctx, "tools/list", struct{}{}, &list)
	}
	for i := range list.Tools {
		list.Tools[i].isOffered = true
	}
	return catalog{offered: list.Tools, isRunning: client != nil}, err
}

// registered returns the tools that a configuration gives. It starts no browser.
func registered(ctx context.Context, config tools.Config) ([]listedTool, error) {
	var answer struct{ Result toolList }
	err := withServer(config, func(server *tools.Server) error {
		request := `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
		encoded, err := json.Marshal(server.MCP().HandleMessage(tools.ForShell(ctx), []byte(request)))
		if err != nil {
			return err
		}
		return json.Unmarshal(encoded, &answer)
	})
	return answer.Result.Tools, err
}

// others returns the tools of a toolset that other flags would add.
func (c catalog) others(ctx context.Context, toolset string) ([]listedTool, error) {
	all, err := registered(ctx, tools.Config{
		Toolset:        toolset,
		Caps:           []string{"all"},
		Uploads:        guard.Roots{"."},
		AllowEval:      true,
		AllowChallenge: true,
		AllowAgent:     true,
	})
	return slices.DeleteFunc(all, func(t listedTool) bool { return indexOfTool(c.offered, t.Name) >= 0 }), err
}

// find also returns a tool that is switched off, since the server's refusal of it names the flag that it needs.
func (c catalog) find(ctx context.Context, name string) (listedTool, error) {
	if at := indexOfTool(c.offered, name); at >= 0 {
		return c.offered[at], nil
	}
	own, ownErr := c.others(ctx, "default")
	translated, translatedErr := c.others(ctx, "playwright")
	if err := errors.Join(ownErr, translatedErr); err != nil {
		return listedTool{}, err
	}
	known := slices.Concat(c.offered, own, translated)
	if at := indexOfTool(known, name); at >= 0 {
		return known[at], nil
	}
	var names []string
	for _, tool := range known {
		names = append(names, kebab(tool.Name))
	}
	typed := leadingName.FindString(name)
	hint := strings.ReplaceAll(suggestion(kebab(typed), "", names), "-", "_")
	return listedTool{}, fmt.Errorf("there is no tool %.60q.%s See call --help", typed, hint)
}

func indexOfTool(list []listedTool, name string) int {
	return slices.IndexFunc(list, func(t listedTool) bool { return isSameName(t.Name, name) })
}

// isSameName takes pageId, page-id and page_id for one name.
func isSameName(a, b string) bool {
	letters := func(name string) string { return strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", "") }
	return strings.EqualFold(letters(a), letters(b))
}

// kebab writes pageId and page_id as page-id.
func kebab(name string) string {
	var out strings.Builder
	previous := '-'
	for _, r := range strings.ReplaceAll(name, "_", "-") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}
