package journal

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

func TestAnAddressLosesOnlyItsPasswords(t *testing.T) {
	typed := typedSecrets{all: []mask.Secret{{Value: "admin", Label: "{{secret:PASSWORD}}"}}}
	for address, want := range map[string]string{
		"https://ada:sesame@a.test:8443/":             "https://ada@a.test:8443/",
		"https://a.test/?user=ada&pw=admin":           "https://a.test/?user=ada&pw={{secret:PASSWORD}}",
		"https://a.test/#search/from:bob@example.com": "https://a.test/#search/from:bob@example.com",
		"https://a.test:8443/people/acct:bob@b.test":  "https://a.test:8443/people/acct:bob@b.test",
		"https://a.test:8443?bob@b.test":              "https://a.test:8443?bob@b.test",
	} {
		if got := typed.concealAddress(address); got != want {
			t.Errorf("%s became %s, want %s", address, got, want)
		}
	}
}
