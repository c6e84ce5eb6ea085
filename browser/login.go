package browser

import (
	"errors"
	"fmt"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

// Login answers HTTP authentication for one host.
type Login struct {
	host           guard.Hosts
	user, Password string
}

// ParseLogin reads HOST=USER:PASSWORD. Its errors never repeat the password.
func ParseLogin(text string) (Login, error) {
	host, credentials, hasHost := strings.Cut(text, "=")
	user, password, hasPassword := strings.Cut(credentials, ":")
	if !hasHost || !hasPassword || strings.Contains(host, "*") {
		return Login{}, errors.New("write it as HOST=USER:PASSWORD, with one exact host")
	}
	hosts, err := guard.ParseHosts([]string{host})
	if err != nil {
		return Login{}, fmt.Errorf("the host before = is not valid: %w", err)
	}
	return Login{host: hosts.Exact(), user: user, Password: password}, nil
}

// loginFor returns the login for an address's host, if there is one.
func (c *Config) loginFor(address string) (Login, bool) {
	for _, login := range c.Logins {
		if login.host.AllowsRaw(address) {
			return login, true
		}
	}
	return Login{}, false
}

// loginAdvice says what to do about an HTTP 401 from an address.
func (c *Config) loginAdvice(address string) string {
	if _, known := c.loginFor(address); known {
		return "The site refused the credentials from --http-auth (HTTP 401). Correct them."
	}
	return fmt.Sprintf(
		"The site needs credentials (HTTP 401). Sign in, or start the server with --http-auth %s=USER:PASSWORD.",
		hostOf(address))
}

// hasAnyLogin says whether the browser has a login to give, to a site or to the forwarder.
func (c *Config) hasAnyLogin() bool {
	return len(c.Logins) > 0 || c.Proxy != nil || c.StrictHosts
}

// authPreferences leaves a browser with no logins no scheme to answer in. Any 401 then goes to the page as it is,
// without our pausing every request to cancel a prompt.
func (c *Config) authPreferences() map[string]any {
	if len(c.Logins) == 0 {
		return map[string]any{"auth.schemes": ""}
	}
	return map[string]any{"auth.schemes": "basic,digest,ntlm"}
}
