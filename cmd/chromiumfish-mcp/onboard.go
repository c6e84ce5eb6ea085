package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/clients"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// clientTimeout outlasts run_task's default limit, and is the most that Zed accepts.
const clientTimeout = 10 * time.Minute

// onboardCommand is a function because it checks a config file, which needs the list of all commands.
func onboardCommand() command {
	return command{
		name: "onboard", usage: "[--clients NAMES] [--print] [--download] -- FLAGS...",
		about: "Add this server, with the flags after --, to MCP clients' configs.",
		setUp: setUpOnboard,
	}
}

func setUpOnboard(flags *flagGroup) runner {
	request := clients.Request{Timeout: clientTimeout}
	flags.StringSliceVar(&request.Clients, "clients", nil,
		"the `names` to set up: "+strings.Join(clients.Names(), ", ")+" (default: list those found)")
	flags.BoolVar(&request.Print, "print", false, "show the snippet and change nothing")
	download := flags.Bool("download", false,
		"download ChromiumFish without asking; --download=false neither asks nor downloads")
	return func(ctx context.Context, in invocation) error {
		configures := !request.Print && strings.TrimSpace(strings.Join(request.Clients, "")) != ""
		if *download && !configures {
			return errors.New("--download goes with --clients, and not with --print. To only download, run install")
		}
		server, err := writeConfigs(request, in)
		if err != nil || !configures {
			return err
		}
		missing := missingBuilds(server)
		if len(missing) == 0 {
			return nil
		}
		if !flags.Changed("download") {
			*download = offerDownload(ctx)
		}
		if !*download {
			return nil
		}
		return downloadAhead(ctx, missing, in.config.Browser.OnDownload)
	}
}

// writeConfigs returns the configuration that the clients' server will have.
func writeConfigs(request clients.Request, in invocation) (server tools.Config, err error) {
	if len(in.sharedFlags) > 0 {
		return server, fmt.Errorf("put --%s after --, so that it goes into the clients' configs", in.sharedFlags[0])
	}
	request.Args, server, err = serverArguments(in.arguments)
	if err != nil {
		return server, fmt.Errorf("the server would refuse these flags: %w", err)
	}
	request.Env = variablesToPass(server)
	request.Command, err = os.Executable()
	if err != nil {
		return server, err
	}
	if strings.Contains(filepath.ToSlash(request.Command), "/_npx/") {
		slog.Warn("This copy is in npx's cache, so the entry stops working when that is cleared. " +
			"Install the package with npm install --global, and run onboard from there.")
	}
	return server, clients.Onboard(os.Stdout, request)
}

// serverArguments checks the server's flags, and makes relative paths absolute: a client starts it in any folder.
func serverArguments(args []string) ([]string, tools.Config, error) {
	line := newCommandLine(serveCommand)
	in, err := line.parse(args)
	if err == nil {
		err = in.noArguments()
	}
	if err == nil && line.all.Changed("listen") {
		err = errors.New("onboard has a client start the server on standard input, so it can't take --listen. " +
			"Start the server yourself, and give the client its address and token")
	}
	proxy := in.config.Browser.Proxy
	hasProxyPassword := slices.Contains(in.sharedFlags, "proxy") && proxy != nil && len(proxy.Secrets()) > 0
	if hasProxyPassword || slices.Contains(in.sharedFlags, "http-auth") {
		slog.Warn("A password among the flags shows in the process list. " +
			"Set CHROMIUMFISH_MCP_PROXY or CHROMIUMFISH_MCP_HTTP_AUTH in the config's env instead.")
	}
	if slices.Contains(in.sharedFlags, "header") {
		slog.Warn("A header among the flags shows in the process list. If it is secret, use --config instead.")
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && err == nil; i++ {
		name, value, joined := strings.Cut(args[i], "=")
		flag := line.all.Lookup(strings.TrimPrefix(name, "--"))
		if flag == nil || flag.NoOptDefVal != "" {
			continue
		}
		prefix := name + "="
		if !joined {
			i++
			prefix, value = "", args[i]
		}
		if isPath(flag, value) && !strings.HasPrefix(value, "~") {
			value, err = filepath.Abs(value)
			args[i] = prefix + value
		}
	}
	return args, in.config, err
}
