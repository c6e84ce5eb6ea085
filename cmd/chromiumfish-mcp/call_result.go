package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// toolResult is the result of tools/call. The server has put the paths of files in place of any images.
type toolResult struct {
	Content []struct{ Text string }
	IsError bool
}

// print returns an error if the call has failed.
func (r toolResult) print(tool string) error {
	var out strings.Builder
	for _, block := range r.Content {
		out.WriteString(strings.TrimSuffix(block.Text, "\n") + "\n")
	}
	text := out.String()
	if term.IsTerminal(int(os.Stdout.Fd())) {
		text = strings.Map(harmless, text)
	}
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fmt.Errorf("%s was called, but its result could not be printed: %w", tool, err)
	}
	if !r.IsError {
		return nil
	}
	var failure struct{ Code string }
	if json.NewDecoder(strings.NewReader(text)).Decode(&failure) != nil || failure.Code == "" {
		return fmt.Errorf("%s failed", tool)
	}
	if failure.Code == "unknown_tool" {
		return fmt.Errorf("%s is not in the server's --toolset. call --help lists the tools that are", tool)
	}
	return fmt.Errorf("%s failed: %s", tool, failure.Code)
}

// harmless replaces a character with which a page could give commands to the terminal.
func harmless(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}
