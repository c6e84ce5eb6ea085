package main

import (
	"context"
	"errors"
	"os"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

var replayCommand = command{
	name: "replay", usage: "FILE [FLAGS]",
	about: "Run a recording with no model, and print what its reading steps return as JSON lines.",
	setUp: func(*flagGroup) runner {
		return func(ctx context.Context, in invocation) error {
			if len(in.arguments) != 1 {
				return errors.New("give one recording, as in: replay steps.json")
			}
			path, err := expandPath(in.arguments[0])
			if err != nil {
				return err
			}
			recording, err := tools.ReadFile(path)
			if err != nil {
				return err
			}
			if in.config.RecordFile == path {
				// The flags of the recorded run may be given again whole.
				in.config.RecordFile = ""
			}
			return withServer(in.config, func(s *tools.Server) error { return s.Replay(ctx, recording, os.Stdout) })
		}
	},
}
