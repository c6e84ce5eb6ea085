// Package session holds one identity: its browser, secrets, journal, cursors and the person who may be asked.
// Sessions share nothing, so the package has no state of its own.
package session

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/challenge"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/har"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/watch"
)

// Config is what the operator has set for a session.
type Config struct {
	// Name is empty for the only session of a server, unless the operator has named it.
	Name    string
	Browser browser.Config
	Secrets *Secrets
	// AllHidden holds the secrets of all the server's sessions. A site may show one of them to another session.
	AllHidden []mask.Secret
	Journal   journal.Config
	// HARFile is where the traffic is written, or empty.
	HARFile string
	// CanBeTakenOver has the logs conceal what a person types.
	CanBeTakenOver bool
	// IdleTimeout closes the browser after that long without a call; 0 means never.
	IdleTimeout time.Duration
	// OnIdle, if set, runs in place of that. It must not wait for the session.
	OnIdle func()
}

// Session is one identity with one browser. It is safe for concurrent use.
type Session struct {
	// Config does not change after Open.
	Config  Config
	Browser *browser.Browser
	// Mask hides the secrets. Everything that leaves the session passes it.
	Mask    *mask.Masker
	Journal *journal.Journal
	Person  Person
	Typed   Typed
	Calls   Calls
	Watches watch.Set
	Solver  challenge.Solver
	// Texts holds the texts that cursors point into.
	Texts Store[*Text]
	// Batches holds the batches that stopped and can be resumed.
	Batches    Store[*Batch]
	Playwright PlaywrightState
	// Running counts the calls under way, without those that they make themselves.
	Running atomic.Int32

	har     *har.Writer
	idle    idleWatch
	held    holdState
	notices noticeQueue
}

// Open starts no browser; the first call that needs one does. Close releases the session.
func Open(config Config) (*Session, error) {
	s := &Session{Config: config, Mask: newMasker(config)}
	if config.CanBeTakenOver {
		config.Browser.Conceal = s.Typed.Conceal
		config.Journal.Conceal = s.Typed.Conceal
	}
	if err := s.openHAR(&config); err != nil {
		return nil, err
	}
	config.Browser.SecretHosts = config.Secrets.hosts()
	s.Browser = browser.New(config.Browser)
	s.Watches.Host = watch.Host{
		Mask:   func(text string) string { return s.Mask.Text(s.Typed.Conceal(text)) },
		IsHeld: s.IsWithPerson,
		Notify: s.Notify,
	}
	config.Journal.Notify = s.Notify
	config.Journal.SecretNames = s.SecretNames()
	var err error
	s.Journal, err = journal.Open(config.Journal, s.Browser, s.Mask)
	if err != nil {
		s.Browser.Close()
		return nil, errors.Join(err, s.har.Close())
	}
	s.idle.start(config.IdleTimeout, func() {
		if config.OnIdle != nil {
			config.OnIdle()
			return
		}
		closed := "The browser"
		if config.Browser.Attach != nil {
			closed = "The connection to the attached browser"
		}
		s.Browser.Stop(fmt.Sprintf("%s was closed after %v without a call", closed, config.IdleTimeout))
	})
	return s, nil
}

// openHAR starts the HAR file, if one is wanted, and has the browser report to it.
func (s *Session) openHAR(config *Config) (err error) {
	if config.HARFile == "" {
		return nil
	}
	var secrets []string
	for _, secret := range append(Hidden(config.Secrets, config.Browser), config.AllHidden...) {
		secrets = append(secrets, secret.Value)
	}
	s.har, err = har.Open(har.Config{
		Path:      config.HARFile,
		Version:   config.Journal.Version,
		Mask:      s.Mask,
		Secrets:   secrets,
		Notify:    s.Notify,
		Conceal:   config.Browser.Conceal,
		Headers:   config.Browser.Headers,
		Passwords: passwordsIn(config.Browser),
	})
	config.Browser.Archive = s.har
	return err
}

// Close shuts the browser down gracefully and closes the journal.
func (s *Session) Close() error {
	s.idle.stop()
	s.Watches.Close()
	s.Person.releaseAll()
	s.Browser.Close()
	journalErr := s.Journal.Close()
	return errors.Join(journalErr, s.har.Close())
}

// Busy keeps the idle timeout from closing the browser until done is called.
func (s *Session) Busy() (done func()) {
	return s.idle.busy()
}

// HandOver gives the browser to the user. Actions wait, and the browser stays open, until release is called or
// AnswerTimeout has passed. Calling release again does nothing.
func (s *Session) HandOver() (release func()) {
	done := s.Busy()
	return s.Person.hold(done)
}

// Render writes a page's content in a format. It masks first, since a format may escape a secret's characters and
// a cut may split it.
func (s *Session) Render(content browser.Content, format reader.Format, mainOnly bool) (string, error) {
	content.HTML = s.Mask.Markup(content.HTML)
	content.PDFText = s.Mask.Text(content.PDFText)
	return content.Render(format, mainOnly)
}
