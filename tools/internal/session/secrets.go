package session

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

// Secrets are values that a client can have typed without ever seeing them. A nil *Secrets has none.
type Secrets struct {
	byName map[string]secret
}

type secret struct {
	value         string
	hosts         guard.Hosts
	authenticator authenticator
}

var placeholder = regexp.MustCompile(`(?i)\{\{\s*(secret|totp)\s*:\s*([\w.]+)\s*\}\}`)

// HasPlaceholder reports whether a text asks for a secret, as {{secret:NAME}} and {{totp:NAME}} do.
func HasPlaceholder(text string) bool {
	return placeholder.MatchString(text)
}

// Placeholders returns each place where a text asks for a secret.
func Placeholders(text string) []string {
	return placeholder.FindAllString(text, -1)
}

func (s *Secrets) names() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.byName))
}

func (s *Secrets) hosts() (all []guard.Hosts) {
	for _, name := range s.names() {
		all = append(all, s.byName[name].hosts)
	}
	return all
}

// SecretNames lists the names of the session's secrets in order.
func (s *Session) SecretNames() []string {
	return s.Config.Secrets.names()
}

// TextToType prepares typed text, whose placeholders are filled in only for a frame on each secret's hosts.
func (s *Session) TextToType(typed string) (browser.Text, error) {
	text := browser.Text{Value: typed}
	names := s.SecretNames()
	for _, match := range placeholder.FindAllStringSubmatch(typed, -1) {
		name := strings.ToUpper(match[2])
		if !slices.Contains(names, name) {
			return text, browser.Errorf(browser.CodeUnknownSecret,
				"there is no secret %s; --secrets has %q", match[2], names)
		}
		if !asksForCode(match) {
			continue
		}
		if err := s.Config.Secrets.byName[name].authenticator.check(name); err != nil {
			return text, err
		}
		text.Delay = func() time.Duration { return s.Config.Secrets.delay(typed) }
	}
	if HasPlaceholder(typed) {
		text.Reveal = func(frameURL string) (string, error) { return s.Config.Secrets.reveal(typed, frameURL) }
	}
	return text, nil
}

// reveal fills in the placeholders of a text that is about to be typed in a frame.
func (s *Secrets) reveal(typed, frameURL string) (string, error) {
	var replacements []string
	for _, match := range placeholder.FindAllStringSubmatch(typed, -1) {
		name := match[2]
		wanted := s.byName[strings.ToUpper(name)]
		if !wanted.hosts.AllowsRaw(frameURL) {
			return "", browser.Errorf(browser.CodeSecretRefused,
				"the secret %s is only for %s, and this field is on %s. Check that this is the right site",
				name, strings.Join(wanted.hosts.Entries(), ", "), mask.BareURL(frameURL))
		}
		value := wanted.value
		if asksForCode(match) {
			code, err := wanted.authenticator.code()
			if err != nil {
				return "", err
			}
			value = code
		}
		replacements = append(replacements, match[0], value)
	}
	return strings.NewReplacer(replacements...).Replace(typed), nil
}

// hiddenLabel stands for a value that the session can't type.
const hiddenLabel = "{{hidden}}"

var tokenSchemes = []string{"basic", "bearer", "token"}

// newMasker returns the masker for a session's own secrets and, without their names, for those of the others.
func newMasker(config Config) *mask.Masker {
	hidden := Hidden(config.Secrets, config.Browser)
	for _, other := range config.AllHidden {
		isSame := func(own mask.Secret) bool { return own.Value == other.Value && own.Codes == other.Codes }
		if !slices.ContainsFunc(hidden, isSame) && (other.Codes != nil || mask.IsDistinctive(other.Value)) {
			hidden = append(hidden, mask.Secret{Value: other.Value, Codes: other.Codes, Label: hiddenLabel})
		}
	}
	return mask.New(hidden)
}

// Hidden returns a session's secrets and the passwords in its browser's configuration.
func Hidden(secrets *Secrets, config browser.Config) []mask.Secret {
	var hidden []mask.Secret
	for _, name := range secrets.names() {
		each := secrets.byName[name]
		hidden = append(hidden, mask.Secret{Value: each.value, Label: "{{secret:" + name + "}}"})
		hidden = append(hidden, each.authenticator.hidden(name, each.value)...)
	}
	for _, header := range config.Headers {
		// The scheme is no secret, and a page may show the token without it.
		token := header.Value
		if scheme, rest, _ := strings.Cut(token, " "); slices.Contains(tokenSchemes, strings.ToLower(scheme)) {
			token = strings.TrimSpace(rest)
		}
		if mask.IsToken(token) {
			hidden = append(hidden, mask.Secret{Value: token, Label: hiddenLabel})
		}
	}
	for _, password := range passwordsIn(config) {
		// These are never typed into a page. Masking one that is an everyday word would only spoil results.
		if mask.IsDistinctive(password) {
			hidden = append(hidden, mask.Secret{Value: password, Label: hiddenLabel})
		}
	}
	return hidden
}

func passwordsIn(config browser.Config) []string {
	var passwords []string
	if config.Proxy != nil {
		passwords = config.Proxy.Secrets()
	}
	for _, login := range config.Logins {
		passwords = append(passwords, login.Password)
	}
	if config.Agent != nil {
		passwords = append(passwords, config.Agent.Key)
	}
	if config.CanvasBridge != nil {
		_, secret, _ := strings.Cut(config.CanvasBridge.Auth, ":")
		passwords = append(passwords, secret)
	}
	return passwords
}
