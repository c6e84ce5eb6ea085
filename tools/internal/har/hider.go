package har

import (
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

// hider masks the texts of one entry.
type hider struct {
	secrets, passwords *mask.Masker
	conceal            func(string) string
	tokens             *strings.Replacer
	short              []string
	headers            []browser.Header
}

func (h hider) text(text string) string {
	// Tokens go first, since a short secret inside one would keep the rest from matching.
	text = h.passwords.Text(h.secrets.Text(h.tokens.Replace(text)))
	if h.conceal != nil {
		text = h.conceal(text)
	}
	if len(h.short) > 0 {
		text = fieldValue().ReplaceAllStringFunc(text, h.hideShort)
	}
	return credentialField().ReplaceAllStringFunc(text, hideValue)
}

func (h hider) hideShort(field string) string {
	parts := fieldValue().FindStringSubmatch(field)
	if slices.Contains(h.short, parts[2]) || slices.Contains(h.short, unescaped(parts[2])) {
		return parts[1] + hidden
	}
	return field
}

// hideValue leaves a value alone that is a label and no more, which tells what secret it was.
func hideValue(field string) string {
	start := strings.Join(credentialField().FindStringSubmatch(field)[1:], "")
	value := field[len(start):]
	if strings.HasPrefix(value, "{{") && strings.Index(value, "}}") == len(value)-2 {
		return field
	}
	return start + hidden
}

// address drops a login, and leaves the host alone unless it holds a secret. A typed word would match it by chance.
func (h hider) address(address string) string {
	origin, rest := splitOrigin(address)
	if h.secrets.Text(origin) != origin {
		origin = "http://hidden.invalid"
	}
	return origin + h.text(rest)
}

func splitOrigin(address string) (origin, rest string) {
	parts := originPattern().FindStringSubmatch(address)
	if parts == nil {
		return "", address
	}
	return parts[1] + parts[2], address[len(parts[0]):]
}

func (h hider) header(header pair) string {
	isUsers := func(own browser.Header) bool { return strings.EqualFold(own.Name(), header.Name) }
	if credentialHeader().MatchString(header.Name) || slices.ContainsFunc(h.headers, isUsers) {
		return hidden
	}
	return h.address(header.Value)
}
