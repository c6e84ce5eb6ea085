package har

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

const (
	hidden = "{{hidden}}"
	// minPassword is the shortest password that is hidden inside other text. A shorter one would match all over, so
	// it is hidden only as a field's whole value.
	minPassword    = 4
	maxPasswords   = 100
	maxTokens      = 500
	maxTokenLength = 8 << 10
)

// redactor gathers the values to hide besides the session's secrets. It is safe for concurrent use.
type redactor struct {
	config Config
	fixed  []string

	mu sync.Mutex
	// typed holds the latest passwords, and tokens the values of the latest cookies and credential headers.
	typed, tokens []string
	// passwords and tokenReplacer are made when they are needed, and are nil after each change.
	passwords     *mask.Masker
	tokenReplacer *strings.Replacer
}

func newRedactor(config Config) *redactor {
	r := &redactor{config: config, fixed: slices.Clone(config.Passwords)}
	for _, header := range config.Headers {
		r.fixed = append(r.fixed, header.Value)
	}
	return r
}

// remember moves a value to the end of a list that keeps the latest ones, and says whether it is new there.
func remember(list []string, limit int, value string) (_ []string, isNew bool) {
	at := slices.Index(list, value)
	if at >= 0 {
		list = slices.Delete(list, at, at+1)
	}
	return append(list[max(0, len(list)+1-limit):], value), at < 0
}

func (r *redactor) addPassword(password string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.typed, _ = remember(r.typed, maxPasswords, browser.Clip(password, 200))
	r.passwords = nil
	r.tokenReplacer = nil
}

// learnFrom notes an exchange's cookies and tokens, which a site may repeat in a body or an address.
func (r *redactor) learnFrom(e browser.Exchange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, header := range slices.Concat(linesOf(e.SentHeaders), linesOf(e.GotHeaders)) {
		for _, token := range tokensIn(header) {
			if len(token) > maxTokenLength || !mask.IsToken(token) {
				continue
			}
			var isNew bool
			r.tokens, isNew = remember(r.tokens, maxTokens, token)
			if isNew {
				r.tokenReplacer = nil
			}
		}
	}
}

func tokensIn(header pair) (tokens []string) {
	for _, cookie := range cookiesIn(header) {
		tokens = append(tokens, cookie.Value)
	}
	if tokens != nil || !credentialHeader().MatchString(header.Name) {
		return tokens
	}
	// What stands before a space is a scheme, such as Bearer.
	token := header.Value[strings.LastIndex(header.Value, " ")+1:]
	if !strings.HasPrefix(strings.ToLower(header.Value), "basic ") {
		return []string{token}
	}
	// A login that is no base64 leaves no password.
	login, _ := base64.StdEncoding.DecodeString(token)
	_, password, _ := strings.Cut(string(login), ":")
	return []string{token, password}
}

// current returns a hider for all that is known so far.
func (r *redactor) current() hider {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := hider{secrets: r.config.Mask, conceal: r.config.Conceal, headers: r.config.Headers}
	var long []mask.Secret
	for _, password := range slices.Concat(r.fixed, r.typed) {
		if len(password) >= minPassword {
			long = append(long, mask.Secret{Value: password, Label: hidden})
		} else if password != "" {
			h.short = append(h.short, password)
		}
	}
	if r.passwords == nil {
		r.passwords = mask.New(long)
	}
	if r.tokenReplacer == nil {
		r.tokenReplacer = replacerOf(r.tokens, slices.Concat(r.config.Secrets, r.fixed, r.typed))
	}
	h.passwords = r.passwords
	h.tokens = r.tokenReplacer
	return h
}

// replacerOf hides tokens with or without escapes, and passwords that are encoded. A pattern for hundreds of them would
// be too slow.
func replacerOf(tokens, passwords []string) *strings.Replacer {
	var forms []string
	for _, token := range tokens {
		forms = append(forms, escapedForms(token)...)
		forms = append(forms, unescaped(token))
	}
	for _, password := range passwords {
		forms = append(forms, encodedForms(password)...)
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var replacements []string
	for _, form := range slices.Compact(forms) {
		replacements = append(replacements, form, hidden)
	}
	return strings.NewReplacer(replacements...)
}
