package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// observer hears of every call. before runs only for calls that are admitted, with the page held; after, for all.
// Calls may overlap.
type observer interface {
	before(*call)
	after(*call, reply)
	close() error
}

func (s *Server) openObservers() error {
	for _, wanted := range []struct {
		flag, path string
		open       func(*Server, string) (observer, error)
	}{{"--audit-log", s.config.AuditLog, openAudit}, {"--trace", s.config.TraceDir, openTrace}, {"--record", s.config.RecordFile, openRecorder}} {
		if wanted.path == "" {
			continue
		}
		o, err := wanted.open(s, wanted.path)
		if err != nil {
			return fmt.Errorf("%s: %w. Give a path that you can write", wanted.flag, err)
		}
		s.observers = append(s.observers, o)
	}
	return nil
}

func (s *Server) observe(c *call, r reply) {
	for _, o := range s.observers {
		o.after(c, r)
	}
}

func (s *Server) closeObservers() (err error) {
	for _, o := range s.observers {
		err = errors.Join(err, o.close())
	}
	return err
}

// appendTo opens a file for its owner alone. Each write to it is whole, also beside other writers.
func appendTo(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = file.Chmod(0o600)
	}
	return file, nil
}

// address is the URL that a call asked for, or else that of its page.
func (c *call) address() string {
	asked, _ := c.arguments["url"].(string)
	if c.page == nil {
		return asked
	}
	return cmp.Or(asked, c.page.URL())
}

var privateParts = regexp.MustCompile(`(?s)^([^:/?#]+:/+)?(?:[^/]*@)?([^?#]*).*$`)

var inlineScheme = regexp.MustCompile(`(?i)^\s*(data|javascript):`)

// bareURL drops credentials, query and fragment, and all but the scheme of an address that holds its own content.
func bareURL(address string) string {
	if scheme := inlineScheme.FindString(address); scheme != "" {
		return scheme
	}
	return browser.Clip(privateParts.ReplaceAllString(address, "$1$2"), 500)
}
