package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/background"
)

// inputReader reads standard input at its first call, and gives the same at later ones.
type inputReader func() ([]byte, error)

func standardInput(ctx context.Context) inputReader {
	return sync.OnceValues(func() ([]byte, error) { return readInput(ctx) })
}

func readInput(ctx context.Context) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	// A read can't be interrupted, so after Ctrl-C it is left to end with the program.
	go func() {
		var err error
		decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(encoding.Nop.NewDecoder()))
		text, err = io.ReadAll(io.LimitReader(decoded, background.MaxRequest))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("standard input: %w", err)
		}
	}
	switch {
	case len(text) == background.MaxRequest:
		return nil, errors.New("standard input is too large. Send less in one call")
	case !utf8.Valid(text):
		return nil, errors.New("standard input is not UTF-8 text. Convert it, for example with iconv")
	case strings.TrimSpace(string(text)) == "":
		return nil, errors.New("standard input is empty. Give it the arguments as a JSON object")
	}
	return text, nil
}
