package journal

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

// NeededSecret is a secret that a person has typed, and that a replay has to be given.
type NeededSecret struct {
	Name  string
	Hosts []string
}

// typedSecrets names the passwords and codes that a person has typed, and keeps them out of a recording.
type typedSecrets struct {
	// all holds each value with its placeholder, and needed those that --secrets does not have.
	all    []mask.Secret
	needed []NeededSecret
	// masker hides the values that are too odd to be anything else, wherever they are.
	masker *mask.Masker
}

var (
	wholePlaceholder = regexp.MustCompile(`^\{\{(secret|totp):[\w.]+\}\}$`)
	// queryValue is a value in a query or a fragment, with the = before it.
	queryValue = regexp.MustCompile(`=[^&#]+`)
	// loginWithPassword matches an address up to its host, and captures the part before the password.
	loginWithPassword = regexp.MustCompile(`^(\w+://[^/?#:]*):[^/?#]*@`)
)

// secretText returns the text of a step that must not be kept, or "".
func (s *taughtStep) secretText() string {
	if s.Secret == "" || s.isDropped {
		return ""
	}
	if s.draftOf != nil && s.draftOf.secretText() != "" {
		return s.draftOf.secretText()
	}
	text, _ := s.Arguments[s.textArgument()].(string)
	return text
}

func (s *taughtStep) textArgument() string {
	if s.Tool == "handle_dialog" {
		return "promptText"
	}
	return "text"
}

// learn names the secrets of the steps, and says whether any has changed. The same text gets the same name.
func (t *typedSecrets) learn(steps []*taughtStep, defined *mask.Masker, taken []string) bool {
	var all []mask.Secret
	t.needed = nil
	for _, step := range steps {
		text := step.secretText()
		if text == "" {
			continue
		}
		if !slices.ContainsFunc(all, func(known mask.Secret) bool { return known.Value == text }) {
			label := defined.Text(text)
			if !wholePlaceholder.MatchString(label) {
				name := freeName(step.Secret, taken)
				taken = append(slices.Clone(taken), name)
				t.needed = append(t.needed, NeededSecret{Name: name})
				label = "{{secret:" + name + "}}"
			}
			all = append(all, mask.Secret{Value: text, Label: label})
		}
		t.noteHost(labelOf(all, text), step)
	}
	if slices.Equal(all, t.all) {
		return false
	}
	t.all = all
	t.masker = mask.New(slices.DeleteFunc(slices.Clone(all), func(s mask.Secret) bool { return isEveryday(s.Value) }))
	return true
}

// isEveryday says that a text, such as admin or 123, may well be a user's name or a part of an address too.
func isEveryday(text string) bool {
	return len(text) < 6 || (len(text) < 12 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "")
}

func freeName(kind string, taken []string) string {
	name := kind
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(kind, "_", n)
	}
	return name
}

func labelOf(secrets []mask.Secret, text string) string {
	for _, secret := range secrets {
		if secret.Value == text {
			return secret.Label
		}
	}
	return ""
}

// noteHost adds the host of a step's frame to those on which a secret is typed.
func (t *typedSecrets) noteHost(label string, step *taughtStep) {
	address := step.Before.URL
	if frame := strings.TrimPrefix(step.Before.FrameID, "url="); strings.HasPrefix(frame, "http") {
		address = strings.ReplaceAll(frame, `\`, "")
	}
	parsed, err := url.Parse(mask.BareURL(address))
	for i, secret := range t.needed {
		if err == nil && label == "{{secret:"+secret.Name+"}}" {
			t.needed[i].Hosts = addOnce(secret.Hosts, parsed.Hostname())
		}
	}
}

// conceal puts placeholders into a copy of a step's arguments.
func (t *typedSecrets) conceal(step *taughtStep, arguments map[string]any) map[string]any {
	if text := step.secretText(); text != "" {
		arguments[step.textArgument()] = labelOf(t.all, text)
	}
	if address, ok := arguments["url"].(string); ok {
		arguments["url"] = t.concealAddress(address)
	}
	return arguments
}

// concealAddress drops a login's password. It hides even an everyday word, where a GET form has put it into an address.
func (t *typedSecrets) concealAddress(address string) string {
	address = loginWithPassword.ReplaceAllString(address, "$1@")
	return queryValue.ReplaceAllStringFunc(address, func(part string) string {
		value, err := url.QueryUnescape(part[1:])
		if label := labelOf(t.all, value); err == nil && label != "" {
			return "=" + label
		}
		return part
	})
}

// concealEffect returns a copy of what a step led to, in which no address or message repeats a secret.
func (t *typedSecrets) concealEffect(ledTo *effect.LedTo) *effect.LedTo {
	if ledTo == nil || len(t.all) == 0 {
		return ledTo
	}
	concealed := *ledTo
	concealed.URL = t.concealAddress(ledTo.URL)
	concealed.LaterURL = t.concealAddress(ledTo.LaterURL)
	concealed.Alerts = nil
	everySecret := mask.New(t.all)
	for _, alert := range ledTo.Alerts {
		concealed.Alerts = append(concealed.Alerts, everySecret.Text(alert))
	}
	return &concealed
}
