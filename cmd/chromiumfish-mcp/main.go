// Command chromiumfish-mcp serves a stealth browser to AI agents over MCP.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

const program = "chromiumfish-mcp"

// command is a subcommand, or with no name the server itself.
type command struct {
	name, usage, about string
	// setUp declares the command's own flags and returns what runs it.
	setUp func(*flagGroup) runner
	// runRaw, in place of setUp, is for a command that takes none of the shared flags and reads its words itself.
	runRaw func(ctx context.Context, words []string) error
	// reportsRefusal runs the command even with refused flags, which it then finds in invocation.refusal.
	reportsRefusal bool
	// runsAllSessions gives the command every session of the config file. Otherwise it gets the first.
	runsAllSessions bool
}

type runner func(context.Context, invocation) error

// invocation is a parsed command line.
type invocation struct {
	config    tools.Config
	arguments []string
	// words are the flags and arguments as they were given.
	words []string
	// sharedFlags names the flags given that are not the command's own.
	sharedFlags []string
	// tokenFiles holds the token-file of each session that has its own.
	tokenFiles map[string]string
	refusal    error
}

func commands() []command {
	return []command{
		serveCommand, scrapeCommand, recordCommand, replayCommand, installCommand, personaCommand, onboardCommand(),
		doctorCommand, callCommand, startCommand(), stopCommand, skillCommand, workerCommand,
	}
}

// exitError ends the program with a code and no message, as its cause has been printed.
type exitError int

func (e exitError) Error() string { return fmt.Sprint("exit code ", int(e)) }

func main() {
	collectOften()
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup, the end of the terminal is not meant to end the server.
	if !signal.Ignored(syscall.SIGHUP) {
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	// A client that closes our output must not kill us before the browser is closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := run(ctx, os.Args[1:])
	stop()
	if code, ok := errors.AsType[exitError](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		fmt.Fprintf(logOutput, "%s: %v\n", program, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	chosen, args, err := cutCommand(args)
	if err != nil {
		return err
	}
	if chosen.runRaw != nil {
		return chosen.runRaw(ctx, args)
	}
	line := newCommandLine(chosen)
	in, err := line.parse(args)
	err = errors.Join(err, mistypedVariables())
	switch {
	case line.help:
		fmt.Print(line.usage())
		return nil
	case line.version:
		fmt.Println(programVersion())
		return nil
	case err != nil && chosen.reportsRefusal:
		return line.run(ctx, invocation{refusal: err})
	case err != nil:
		return err
	}
	handler := slog.NewTextHandler(in.config.Masked(logOutput), &slog.HandlerOptions{Level: line.options.logLevel})
	slog.SetDefault(slog.New(handler))
	for _, warning := range line.warnings {
		slog.Warn(warning)
	}
	in.config.Browser.OnDownload = downloadProgress()
	for i := range in.config.MoreSessions {
		in.config.MoreSessions[i].Browser.OnDownload = downloadProgress()
	}
	in.words = args
	return line.run(ctx, in)
}

// cutCommand returns the command that args start with, or else the server, and the arguments that are left.
func cutCommand(args []string) (command, []string, error) {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return serveCommand, args, nil
	}
	var names []string
	for _, c := range commands() {
		if c.name == args[0] {
			return c, args[1:], nil
		}
		if c.name != "" {
			names = append(names, c.name)
		}
	}
	return command{}, nil, fmt.Errorf("there is no command %q.%s See --help", leadingName.FindString(args[0]),
		suggestion(args[0], "", names))
}

// withServer runs use with a server, and closes that afterwards.
func withServer(config tools.Config, use func(*tools.Server) error) error {
	server, err := tools.New(config)
	if err != nil {
		return err
	}
	err = use(server)
	return errors.Join(err, server.Close())
}

func (in invocation) noArguments() error {
	if len(in.arguments) > 0 {
		return fmt.Errorf("there is an argument too many after the flags (%d characters long). "+
			"Give each value its own flag; see --help", len(in.arguments[0]))
	}
	return nil
}

// warn writes a line to standard error.
func warn(format string, operands ...any) {
	fmt.Fprintf(logOutput, "%s: %s\n", program, fmt.Sprintf(format, operands...))
}
