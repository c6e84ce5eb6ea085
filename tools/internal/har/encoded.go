package har

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// minEncoded is the shortest value that is hidden inside base64 or hex. A shorter one would match by chance.
const minEncoded = 6

// encodedForms returns how a value looks inside a longer text that a page has put into base64 or hex.
func encodedForms(value string) (forms []string) {
	if len(value) < minEncoded {
		return nil
	}
	quoted := string(jsontext.Encode(value))
	for _, spelling := range []string{value, url.QueryEscape(value), quoted[1 : len(quoted)-1]} {
		digits := hex.EncodeToString([]byte(spelling))
		forms = append(forms, digits, strings.ToUpper(digits))
		for offset := range 3 {
			standard := innerBase64(base64.RawStdEncoding, spelling, offset)
			forms = append(forms, innerBase64(base64.RawURLEncoding, spelling, offset))
			forms = append(forms, escapedForms(standard)...)
		}
	}
	return forms
}

// innerBase64 returns the characters that depend on the text alone, when offset bytes come before it.
func innerBase64(encoding *base64.Encoding, text string, offset int) string {
	encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
	const byteBits, charBits = 8, 6
	first := (offset*byteBits + charBits - 1) / charBits
	end := (offset + len(text)) * byteBits / charBits
	return encoded[first:end]
}

// escapedForms returns a token as it is, and as an address or JSON may have it.
func escapedForms(token string) []string {
	return []string{token, url.QueryEscape(token), strings.ReplaceAll(token, "/", `\/`)}
}
