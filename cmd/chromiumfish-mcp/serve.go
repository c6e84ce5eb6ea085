package main

import (
	"context"
	"os"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

var serveCommand = command{
	usage: "[FLAGS]",
	about: "Serve MCP on standard input and output, or with --listen over HTTP.",
	setUp: func(flags *flagGroup) runner {
		flags.title = "Serving"
		var listening listenOptions
		listening.declare(flags)
		isLazy := flags.Bool("lazy-start", false, "start no browser ahead of the first call that needs one")
		return func(ctx context.Context, in invocation) error {
			if err := in.noArguments(); err != nil {
				return err
			}
			if listening.address != "" {
				return listening.serve(ctx, in)
			}
			listening.warnIfUnused()
			return withServer(in.config, func(s *tools.Server) error {
				if !*isLazy {
					s.StartAhead()
				}
				answers := trimAfterWrites(os.Stdout)
				defer answers.stop()
				return s.Serve(ctx, os.Stdin, answers)
			})
		}
	},
	runsAllSessions: true,
}
