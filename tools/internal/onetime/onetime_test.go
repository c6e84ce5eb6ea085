package onetime

import (
	"encoding/base32"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// keyOf returns RFC 6238's test key of that many bytes.
func keyOf(length int) string {
	return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:length]))
}

const address = "otpauth://totp/Shop:ann%40example.com?issuer=Shop&secret="

func TestCodesAreThoseOfRFC6238(t *testing.T) {
	for text, want := range map[string]string{
		keyOf(20): "287082",
		"gezd gnbv gy3t qojq-gezd\u00a0gnbv gy3t qojq":               "287082",
		address + keyOf(20) + "&period=60":                           "755224",
		address + keyOf(32) + "&digits=8&algorithm=sha256":           "46119246",
		address + keyOf(64)[:103] + "&amp;digits=8&algorithm=SHA512": "90693936",
	} {
		key, err := Parse(text)
		expect.NoError(t, err)
		if code, _ := key.Code(time.Unix(59, 0)); code != want {
			t.Errorf("%q gives %s, want %s", text, code, want)
		}
	}
}

func TestBadKeysAreRefusedAndNotQuoted(t *testing.T) {
	key := keyOf(20)
	for text, cause := range map[string]string{
		"hunter2":                        "no base32 key",
		key + "01":                       "no base32 key",
		address:                          "no base32 key",
		"otpauth://hotp/x?secret=" + key: "hotp",
		"otpauth://totp/%?secret=" + key: "no valid address",
		address + key + "&digits=many":   "digits",
		address + key + "&period=0":      "period",
		address + key + "&algorithm=MD4": "algorithm",
	} {
		_, err := Parse(text)
		expect.Error(t, err, cause)
		if err != nil && strings.Contains(err.Error(), key[:6]) {
			t.Errorf("%v quotes the key", err)
		}
	}
}

func TestACodeThatIsAboutToExpireIsWaitedOut(t *testing.T) {
	key, err := Parse(keyOf(20))
	expect.NoError(t, err)
	for second, want := range map[int64]time.Duration{30: 0, 55: 0, 56: 4 * time.Second, 59: time.Second} {
		if got := key.Delay(time.Unix(second, 0)); got != want {
			t.Errorf("at %d s the delay is %v, want %v", second, got, want)
		}
	}
}
