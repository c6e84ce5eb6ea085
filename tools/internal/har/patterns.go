package har

import (
	"regexp"
	"sync"
)

// credentialWords end the name of a field that holds a credential.
const credentialWords = `(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|api[_-]?key|authorization|cookie|otp)` +
	`(?:[_-]?(?:\d|confirm(?:ation)?))?`

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	credentialHeader = lazily(`(?i)cookie|authorization|api-?key|token|secret|password|[cx]srf|session|(^|-)auth($|-)`)
	// credentialField captures what stands before the value of such a field: in a query or a form, in JSON, and in a
	// multipart form.
	credentialField = lazily(`(?i)((?:^|[?&#])[\w.%\[\]-]*` + credentialWords + `(?:\]|%5d)?=)[^&#\s"'<>]+` +
		`|(` + credentialWords + `"\s*:\s*")(?:[^"\\]|\\.)+` +
		`|(` + credentialWords + `\]?"\r\n\r\n)[^\r]+`)
	// fieldValue captures what stands before any field's value, and that value.
	fieldValue = lazily(`(=|:\s*"|\r\n\r\n)([^&"\r=]+)`)
	// originPattern captures the scheme and the host, without a login between them.
	originPattern = lazily(`(?i)^([a-z]+://)(?:[^/?#]*@)?([^/?#]*)`)
	// notInURI matches an escape, or else a character that needs one.
	notInURI = lazily(`%[[:xdigit:]]{2}|[^\w.~:/?@!$&'()*+,;=-]`)
)
