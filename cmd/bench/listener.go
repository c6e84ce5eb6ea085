package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
)

// listener is our server on HTTP, with a client for each session that holds that session's own token.
type listener struct {
	cmd     *exec.Cmd
	clients []*session
}

// listen starts a server with so many sessions. The caller closes it.
func (b *bench) listen(ctx context.Context, count int) (*listener, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	tokens, err := writeSessions(dir, count)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, "stderr"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	l := &listener{cmd: b.ourCommand(dir, "--pace", "fast", "--listen", "127.0.0.1:0", "--config", "sessions.toml")}
	l.cmd.Stderr = log
	if err := l.cmd.Start(); err != nil {
		return nil, err
	}
	if err := l.connect(ctx, log.Name(), tokens); err != nil {
		closeErr := l.close()
		return nil, errors.Join(err, closeErr)
	}
	return l, nil
}

// writeSessions writes sessions.toml and the token files, and returns the tokens.
func writeSessions(dir string, count int) (tokens []string, err error) {
	var config []byte
	for i := range count {
		token := rand.Text()
		tokens = append(tokens, token)
		config = fmt.Appendf(config, "[sessions.s%d]\ntoken-file = \"token%[1]d\"\n", i)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint("token", i)), []byte(token), 0o600); err != nil {
			return nil, err
		}
	}
	return tokens, os.WriteFile(filepath.Join(dir, "sessions.toml"), config, 0o600)
}

func (l *listener) connect(ctx context.Context, logFile string, tokens []string) error {
	address, err := awaitAddress(logFile)
	if err != nil {
		return err
	}
	for _, token := range tokens {
		client := &session{dialect: dialects[ours], dir: filepath.Dir(logFile)}
		client.transport, err = transport.NewStreamableHTTP(address,
			transport.WithHTTPBasicClient(&http.Client{Transport: &http.Transport{}}),
			transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
		if err != nil {
			return err
		}
		l.clients = append(l.clients, client)
		if err := client.initialize(ctx); err != nil {
			return err
		}
	}
	return nil
}

// awaitAddress returns the address that the server logs once it is listening.
func awaitAddress(logFile string) (string, error) {
	announcement := regexp.MustCompile(`url=(\S+/mcp)`)
	poll := time.NewTicker(20 * time.Millisecond)
	defer poll.Stop()
	var log []byte
	for deadline := time.Now().Add(exitTimeout); time.Now().Before(deadline); <-poll.C {
		log, _ = os.ReadFile(logFile)
		if found := announcement.FindSubmatch(log); found != nil {
			return string(found[1]), nil
		}
	}
	return "", fmt.Errorf("the server did not listen; its log: %.2000s", log)
}

func (l *listener) close() error {
	for _, client := range l.clients {
		_ = client.transport.Close()
	}
	started := family(l.cmd.Process.Pid)
	_ = l.cmd.Process.Signal(os.Interrupt)
	err := awaitExit(started)
	_ = l.cmd.Wait()
	return err
}
