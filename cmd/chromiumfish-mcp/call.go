package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/background"
)

const (
	callUsage = "TOOL [JSON | - | --name value ...]"
	callAbout = "Run a tool in the background server, which it starts if need be, and print the result."
)

var callCommand = command{name: "call", usage: callUsage, about: callAbout, runRaw: call}

func call(ctx context.Context, words []string) error {
	name, words, err := cutTool(words)
	if err != nil {
		return err
	}
	input := standardInput(ctx)
	if len(words) > 0 && words[0] == "-" {
		// The server does not wait long for a request, so a slow pipe is read before connecting.
		if _, err := input(); err != nil {
			return err
		}
	}
	folder, err := background.Open()
	if err != nil {
		return err
	}
	client, err := folder.Dial(ctx)
	if errors.Is(err, background.ErrNotRunning) {
		// Help and mistakes start no server.
		if request, err := prepareCall(ctx, nil, name, words, input); request == nil {
			return err
		}
		client, err = startForCall(ctx, folder)
	}
	if err != nil {
		return err
	}
	defer client.Close()
	if client.Info.Version != programVersion() {
		warn("warning: the background server has version %s, and this is %s. Run stop to be rid of it.",
			client.Info.Version, programVersion())
	}
	request, err := prepareCall(ctx, client, name, words, input)
	if request == nil {
		return err
	}
	var result toolResult
	if err := client.Request(ctx, "tools/call", request, &result); err != nil {
		return err
	}
	if err := result.print(request.Name); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// cutTool returns the tool's name and the other words. The name is empty if only help is wanted.
func cutTool(words []string) (name string, rest []string, err error) {
	at := 0
	if len(words) > 0 && words[0] == "--session" {
		at = 2
	} else if len(words) > 0 && (strings.HasPrefix(words[0], "--session=") || isHelp(words[0])) {
		at = 1
	}
	switch {
	case at < len(words) && words[at] != "" && !strings.HasPrefix(words[at], "-"):
		return words[at], slices.Concat(words[:at], words[at+1:]), nil
	case slices.ContainsFunc(words, isHelp):
		return "", nil, nil
	}
	return "", nil, errors.New("name a tool first, as in: call navigate --url https://example.com. " +
		"call --help lists the tools, and the server's flags go to start")
}

// startForCall starts a server with the defaults or, if the last one has died, with that one's flags. A call that is
// meant for a proxy or an allowlist must never run without it.
func startForCall(ctx context.Context, folder background.Folder) (*background.Client, error) {
	last, err := folder.Recorded()
	if err != nil {
		return nil, err
	}
	if last.PID == 0 {
		client, started, err := folder.Start(ctx, []string{startName})
		if started {
			warn("started a background server with the defaults (pid %d). End it with stop.", client.Info.PID)
		}
		return client, err
	}
	client, started, err := folder.Restart(ctx, last)
	if err != nil {
		return nil, fmt.Errorf("the last background server ended without stop, and nothing was run, since %w\n"+
			"Run start with your flags, or stop to go on with the defaults", err)
	}
	if started {
		warn("the last background server ended without stop, and its pages are lost. Its log is %s. "+
			"Started another with the same flags (pid %d).", folder.PreviousLog(), client.Info.PID)
	}
	return client, nil
}

// toolRequest is the params of tools/call.
type toolRequest struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

// prepareCall returns the request that the words stand for. It returns none after an error, or when it has printed
// help. client is nil if no server runs.
func prepareCall(
	ctx context.Context, client *background.Client, name string, words []string, input inputReader,
) (*toolRequest, error) {
	catalog, err := newCatalog(ctx, client)
	if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, catalog.printHelp(ctx)
	}
	tool, err := catalog.find(ctx, name)
	if err != nil {
		return nil, err
	}
	arguments, err := parseArguments(tool, words, input)
	if errors.Is(err, errHelpWanted) {
		_, err = fmt.Print(tool.help())
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	if err := anchorPaths(arguments); err != nil {
		return nil, err
	}
	if client != nil {
		err = chooseSession(tool, arguments, client.Info.NamesSessions)
	}
	if err != nil {
		return nil, err
	}
	return &toolRequest{Name: tool.Name, Arguments: arguments}, nil
}

// chooseSession takes the session from the environment if the call names none. It refuses one that the server would
// ignore, since the call would then run under another identity.
func chooseSession(tool listedTool, arguments map[string]any, isNamed bool) error {
	session, isGiven := arguments[sessionArgument]
	variable := os.Getenv(environmentName(sessionArgument))
	switch {
	case isGiven && session == "":
		return errors.New("--session is empty. Give a session's name, or leave it out")
	case !isGiven && (variable == "" || strings.Contains(tool.Name, "_session")):
		return nil
	case !isNamed && tool.isOffered:
		return errors.New("the background server has no sessions to choose from. " +
			"Leave out --session, or run stop, and start with --config or --caps sessions")
	case !isGiven:
		arguments[sessionArgument] = variable
	}
	return nil
}

// anchorPaths makes the paths of files to upload start at this process's folder, which need not be the server's.
func anchorPaths(arguments map[string]any) error {
	steps, _ := arguments["steps"].([]any)
	for _, step := range steps {
		fields, _ := step.(map[string]any)
		inner, _ := fields["arguments"].(map[string]any)
		if err := anchorPaths(inner); err != nil {
			return err
		}
	}
	if one, isText := arguments["paths"].(string); isText {
		arguments["paths"], _ = (&valueSchema{Type: "string"}).parseItems(one)
	}
	paths, _ := arguments["paths"].([]any)
	for i, item := range paths {
		path, _ := item.(string)
		if path == "" || filepath.IsAbs(path) {
			continue
		}
		folder, err := os.Getwd()
		if err != nil {
			return err
		}
		// Join would drop "link/.." without following the link.
		paths[i] = folder + string(filepath.Separator) + path
	}
	return nil
}
