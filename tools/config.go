package tools

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/challenge"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// Config is the server's policy, and that of its first session. Its zero value works.
type Config struct {
	Version string
	Browser browser.Config

	// MaxTextChars caps the text of a result; 0 means 50,000.
	MaxTextChars   int
	Uploads        guard.Roots
	AllowEval      bool
	AllowChallenge bool
	AllowAgent     bool
	// Caps names the groups of extra tools, or all.
	Caps []string
	// Mode is read, draft or act (or empty).
	Mode string
	// Toolset is default (or empty) or playwright.
	Toolset string
	Secrets *Secrets
	// Confirm names the tools whose every call the user must approve.
	Confirm []string

	AuditLog    string
	TraceDir    string
	RecordFile  string
	HARFile     string
	IdleTimeout time.Duration

	// LiveView is the address on which a person can watch and take over, or empty. LiveViewFile gets its URL. Both
	// count only in the first session.
	LiveView     string
	LiveViewFile string

	// Name names the session. It may be empty for the first.
	Name string
	// MoreSessions are the sessions after the first. Version, Toolset, MaxSessions and MoreSessions count only in
	// the first.
	MoreSessions []Config
	// MaxSessions bounds the throwaway sessions that are open at once; 0 means 8.
	MaxSessions int
}

const (
	defaultMaxTextChars = 50_000
	playwrightToolset   = "playwright"
)

// groupNames are the groups of --caps.
var groupNames = []string{"automation", "storage", "debug", "human", "sessions"}

// Check reports what is wrong with the policy, and touches nothing.
func (c Config) Check() error {
	_, err := newServer(c)
	return err
}

// Masked returns a writer for log lines that hides the secrets of all the sessions.
func (c Config) Masked(w io.Writer) io.Writer {
	return mask.New(c.hidden()).Writer(w)
}

// policy checks and returns the part of the configuration that says what clients may do.
func (c Config) policy() (*toolkit.Policy, error) {
	mode, ok := toolkit.ParseMode(cmp.Or(c.Mode, "act"))
	if !ok {
		return nil, fmt.Errorf("--mode is read, draft or act, not %q", c.Mode)
	}
	if !slices.Contains([]string{"", "default", playwrightToolset}, c.Toolset) {
		return nil, fmt.Errorf("--toolset is default or playwright, not %q", c.Toolset)
	}
	for _, group := range c.Caps {
		if group != "all" && !slices.Contains(groupNames, group) {
			return nil, fmt.Errorf(
				"--caps has no group %q. The groups are %s and all", group, strings.Join(groupNames, ", "))
		}
	}
	return &toolkit.Policy{
		Mode:           mode,
		MaxTextChars:   cmp.Or(c.MaxTextChars, defaultMaxTextChars),
		Uploads:        c.Uploads,
		AllowEval:      c.AllowEval,
		AllowChallenge: c.AllowChallenge,
		AllowAgent:     c.AllowAgent,
		Caps:           c.Caps,
		Confirm:        c.Confirm,
	}, nil
}

// session returns the part of the configuration that makes up an identity, with what the policy asks of its browser.
func (c Config) session(policy *toolkit.Policy) session.Config {
	b := c.Browser
	b.NoSubmit = policy.Mode < toolkit.Act
	b.IsChallengeFrame = challenge.IsFrame
	b.Debug = policy.SwitchedOn(toolkit.FlagDebug) || c.TraceDir != "" || c.Toolset == playwrightToolset
	return session.Config{
		Name:    c.Name,
		Browser: b,
		Secrets: c.Secrets,
		HARFile: c.HARFile,
		Journal: journal.Config{
			AuditLog:   c.AuditLog,
			TraceDir:   c.TraceDir,
			RecordFile: c.RecordFile,
			Version:    c.Version,
			Session:    c.Name,
		},
		IdleTimeout: c.IdleTimeout,
	}
}
