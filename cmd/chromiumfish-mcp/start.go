package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/background"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

const startName = "start"

func startCommand() command {
	return command{
		name: startName, usage: "[FLAGS]",
		about:           "Start a server in the background with these flags, for call.",
		setUp:           func(*flagGroup) runner { return start },
		runsAllSessions: true,
	}
}

var stopCommand = plainCommand("stop", "End the background server, and wait until its browser has closed.", stop)

// plainCommand takes no flags, so that no variable or config file can keep it from running.
func plainCommand(name, about string, run func(context.Context) error) command {
	c := command{name: name, about: about}
	c.runRaw = func(ctx context.Context, args []string) error {
		switch {
		case len(args) == 0:
			return run(ctx)
		case slices.ContainsFunc(args, isHelp):
			fmt.Printf("Usage:\n  %s\n      %s\n", c.synopsis(), about)
			return nil
		}
		return fmt.Errorf("%s takes no flags or arguments", name)
	}
	return c
}

func isHelp(word string) bool { return word == "--help" || word == "-h" }

// start runs twice: for the user, and then with the same flags as the server.
func start(ctx context.Context, in invocation) error {
	if err := in.noArguments(); err != nil {
		return err
	}
	settings, err := settingsOf(in.words)
	if err != nil {
		return err
	}
	folder, err := background.Open()
	if err != nil {
		return err
	}
	if background.IsServer() {
		return serveInBackground(ctx, folder, in, settings)
	}
	client, started, err := folder.Start(ctx, slices.Concat([]string{startName}, in.words))
	if err != nil {
		return err
	}
	defer client.Close()
	running := client.Info
	if !started {
		return compareWithRunning(running, settings)
	}
	fmt.Printf("The background server has started (pid %d).\nSocket: %s\nLog: %s\n",
		running.PID, folder.Socket(), folder.Log())
	if slices.ContainsFunc(in.config.EachSession(), func(c tools.Config) bool { return len(c.Confirm) > 0 }) {
		warn("call can't ask for approval, so it will refuse the tools that --confirm names.")
	}
	return nil
}

// compareWithRunning fails unless the server that runs already is the one that was asked for.
func compareWithRunning(running background.Info, settings map[string]string) error {
	const next = "Nothing was changed. Run stop, and then start again"
	if running.Version != programVersion() {
		return fmt.Errorf("a background server of version %s is already running (pid %d), and this is %s. %s",
			running.Version, running.PID, programVersion(), next)
	}
	differing := slices.Concat(lacking(settings, running.Settings), lacking(running.Settings, settings))
	if len(differing) > 0 {
		slices.Sort(differing)
		return fmt.Errorf("a background server is already running (pid %d), and differs in %s. %s",
			running.PID, strings.Join(slices.Compact(differing), ", "), next)
	}
	fmt.Printf("The background server is already running with these flags (pid %d).\n", running.PID)
	return nil
}

// checkRestart fails if this server lacks a setting of the one that has died.
func checkRestart(folder background.Folder, settings map[string]string) error {
	dead, err := folder.Recorded()
	if err != nil {
		return err
	}
	if lost := lacking(dead.Settings, settings); len(lost) > 0 {
		return fmt.Errorf("it would not have the last one's %s", strings.Join(lost, ", "))
	}
	return nil
}

func serveInBackground(ctx context.Context, folder background.Folder, in invocation, settings map[string]string) error {
	if background.IsRestarted() {
		if err := checkRestart(folder, settings); err != nil {
			return err
		}
	}
	config := in.config
	server, err := tools.New(config)
	if err != nil {
		return err
	}
	opensCopies := func(group string) bool { return group == "sessions" || group == "all" }
	return folder.Serve(ctx, background.Service{
		Info: background.Info{
			PID:           os.Getpid(),
			Version:       programVersion(),
			Settings:      settings,
			NamesSessions: config.Name != "" || slices.ContainsFunc(config.Caps, opensCopies),
		},
		Args: restartArgs(in.words),
		Answer: func(ctx context.Context, request []byte) any {
			return server.MCP().HandleMessage(tools.ForShell(ctx), request)
		},
		Close: server.Close,
	})
}

func stop(ctx context.Context) error {
	folder, err := background.Open()
	if err != nil {
		return err
	}
	ending, err := folder.Stop(ctx)
	if err != nil {
		return err
	}
	switch ending {
	case background.Stopped:
		fmt.Println("The background server has stopped.")
	case background.Killed:
		fmt.Println("The background server did not answer, and was killed. A profile may lack its latest changes.")
	case background.NotRunning:
		fmt.Println("No background server was running.")
	}
	return nil
}
