package session

import (
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/onetime"
)

// authenticator is a secret as {{totp:NAME}} uses it.
type authenticator struct {
	key onetime.Key
	// problem says why the secret is no key, which matters only once a code is asked for.
	problem error
	// typed is nil for a secret that is no key.
	typed *mask.Codes
}

func newAuthenticator(value string) authenticator {
	key, err := onetime.Parse(value)
	if err != nil {
		return authenticator{problem: err}
	}
	return authenticator{key: key, typed: &mask.Codes{}}
}

// asksForCode reports whether a match of placeholder is a {{totp:NAME}}.
func asksForCode(match []string) bool { return strings.EqualFold(match[1], "totp") }

func (a authenticator) check(name string) error {
	if a.problem == nil {
		return nil
	}
	return browser.Errorf(browser.CodeInvalidArgument, "the secret %s gives no one-time codes, as %w. "+
		"Ask the user to put the site's setup key or otpauth://totp address in --secrets", name, a.problem)
}

// code returns the current code, and has it masked.
func (a authenticator) code() (string, error) {
	code, err := a.key.Code(time.Now())
	if err != nil {
		return "", err
	}
	a.typed.Add(code)
	return code, nil
}

// hidden returns the codes, and the spellings of the key that differ from the secret's own.
func (a authenticator) hidden(name, value string) []mask.Secret {
	if a.typed == nil {
		return nil
	}
	hidden := []mask.Secret{{Codes: a.typed, Label: "{{totp:" + name + "}}"}}
	for _, spelling := range a.key.Spellings() {
		if !strings.EqualFold(spelling, value) {
			hidden = append(hidden, mask.Secret{Value: spelling, Label: "{{secret:" + name + "}}"})
		}
	}
	return hidden
}

// delay returns how long to wait so that no code in a text is about to expire.
func (s *Secrets) delay(typed string) (longest time.Duration) {
	for _, match := range placeholder.FindAllStringSubmatch(typed, -1) {
		if asksForCode(match) {
			longest = max(longest, s.byName[strings.ToUpper(match[2])].authenticator.key.Delay(time.Now()))
		}
	}
	return longest
}
