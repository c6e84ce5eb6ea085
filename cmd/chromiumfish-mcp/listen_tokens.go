package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/configfile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

const (
	// tokenFileKey is the one key that means something else in a session's table than at the top, and is not inherited.
	tokenFileKey = "token-file"

	shortToken   = 16
	longestToken = 4096
	makeToken    = "Make one with: openssl rand -hex 32 > token"
)

// noteTokenFile remembers the token-file of a session's table, if it has one.
func (l *commandLine) noteTokenFile(file *configFile, table *configfile.Table) error {
	setting, isOwn := table.Find(tokenFileKey)
	if !isOwn {
		return nil
	}
	var path string
	own := newFlagGroup("")
	own.path(&path, tokenFileKey, "")
	if err := file.set(own.Lookup(tokenFileKey), setting); err != nil {
		return file.at(setting, err)
	}
	if l.tokenFiles == nil {
		l.tokenFiles = map[string]string{}
	}
	l.tokenFiles[table.Name] = path
	return nil
}

// readTokens reads the server's token, if serverFile is set, and those of the sessions.
func readTokens(serverFile string, in invocation) ([]tools.Token, error) {
	if serverFile == "" && len(in.tokenFiles) == 0 {
		return nil, errors.New(
			"--listen needs --token-file, a file with the token that clients must send. " + makeToken)
	}
	var tokens []tools.Token
	if serverFile != "" {
		value, err := readToken(serverFile)
		if err != nil {
			return nil, flagged(tokenFileKey, err)
		}
		tokens = append(tokens, tools.Token{Value: value})
	}
	for _, session := range in.config.EachSession() {
		path, hasOwn := in.tokenFiles[session.Name]
		if !hasOwn {
			if serverFile == "" {
				slog.Warn("No token opens this session. Give it or the server a token-file.", "session", session.Name)
			}
			continue
		}
		value, err := readToken(path)
		if err != nil {
			return nil, fmt.Errorf("session %s: %s: %w", session.Name, tokenFileKey, err)
		}
		tokens = append(tokens, tools.Token{Value: value, Session: session.Name})
	}
	return tokens, nil
}

// readToken reads a file that holds a token and nothing else. Its errors quote none of the file.
func readToken(path string) (string, error) {
	data, err := tools.ReadFile(path)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(string(data))
	switch {
	case token == "":
		return "", fmt.Errorf("%s is empty, and must hold a token. %s", path, makeToken)
	case strings.ContainsAny(token, " \t\r\n"):
		return "", fmt.Errorf("%s holds several words or lines. Leave only the token in it", path)
	case len(token) > longestToken || strings.ContainsFunc(token, func(r rune) bool { return r < '!' || r > '~' }):
		return "", fmt.Errorf("%s holds no token that fits in a header, which takes up to %d ASCII characters. %s",
			path, longestToken, makeToken)
	case len(token) < shortToken:
		slog.Warn("The token is short enough to guess. "+makeToken, "file", path)
	}
	return token, nil
}
