package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

var personaCommand = command{
	name: "persona", usage: "SEED [FLAGS]",
	about: "Print the identity that a seed gives with these flags.",
	setUp: func(*flagGroup) runner {
		return func(ctx context.Context, in invocation) error {
			config := in.config.Browser
			if len(in.arguments) == 1 {
				config.Persona.Seed = in.arguments[0]
			}
			if len(in.arguments) > 1 || config.Persona.Seed == "" {
				return errors.New("give one seed, as in: persona alice")
			}
			b := browser.New(config)
			defer b.Close()
			identity, err := b.Identity(ctx)
			if err != nil {
				return err
			}
			return printJSON(identity)
		}
	},
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
