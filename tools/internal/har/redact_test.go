package har

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

func TestHiding(t *testing.T) {
	r := newRedactor(Config{Conceal: strings.NewReplacer("persons", hidden).Replace, Passwords: []string{"proxyword"}})
	r.addPassword("a!")
	r.learnFrom(browser.Exchange{GotHeaders: map[string]string{"set-cookie": "a=1\nsid=ab/cd+ef12; Path=/"}})
	for text, want := range map[string]string{
		"x=a%21&y=a!b":                          "x=#&y=a!b",
		`{"x": "a!"}`:                           `{"x": "#"}`,
		"user%5Bpassword%5D=one&compass_id=2":   "user%5Bpassword%5D=#&compass_id=2",
		`{"access_token":"a\"b","tokens":"3"}`:  `{"access_token":"#","tokens":"3"}`,
		"name=\"password\"\r\n\r\ntwo\r\n--end": "name=\"password\"\r\n\r\n#\r\n--end",
		"/go?to=ab%2Fcd%2Bef12 proxyword":       "/go?to=# #",
		"http://me:pw@persons.test/?q=persons":  "http://persons.test/?q=#",
	} {
		if got := strings.ReplaceAll(r.current().address(text), hidden, "#"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestASecretIsHiddenAnywhereInBase64OrHex(t *testing.T) {
	const secret = "wh?t>>>s-ü~1"
	hide := newRedactor(Config{Secrets: []string{secret}}).current()
	for _, before := range []string{"", "a", "ab", "abc"} {
		plain := []byte(before + secret + "&more")
		standard := base64.StdEncoding.EncodeToString(plain)
		for _, text := range []string{
			standard, url.QueryEscape(standard), base64.RawURLEncoding.EncodeToString(plain), hex.EncodeToString(plain),
		} {
			if got := hide.text(text); !strings.Contains(got, hidden) {
				t.Errorf("%q was left as it is", got)
			}
		}
	}
}
