package browser

import (
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
)

// CheckURL refuses an address that may not be navigated to, and otherwise returns it as it will be loaded.
func (b *Browser) CheckURL(raw string) (string, error) {
	address, blockedHost, err := b.config.judgeURL(raw)
	if blockedHost != "" {
		b.update(func() { b.noteBlockedHostLocked(blockedHost) })
	}
	return address, err
}

// judgeURL is CheckURL that notes nothing. blockedHost is set if the allowlist is what refuses the address.
func (c *Config) judgeURL(raw string) (address, blockedHost string, err error) {
	parsed, err := guard.ParseURL(raw)
	switch {
	case err != nil:
		return "", "", fault.Errorf(fault.InvalidURL, "%w", err)
	case c.OffLimits.covers(parsed.String()):
		return "", "", c.blockedError(offLimitsHost)
	case !c.Hosts.Allows(parsed):
		return "", parsed.Host, c.blockedError(parsed.Host)
	}
	return parsed.String(), "", nil
}

func (c *Config) blockedError(host string) *Error {
	if host == offLimitsHost {
		return fault.Errorf(fault.HostBlocked,
			"that address is the server's own, which its browser may never open. Go on without it")
	}
	return fault.Errorf(fault.HostBlocked, "%s is blocked: the allowed hosts are %.500s. "+
		"Ask the user to add it with --allowed-host", host, strings.Join(c.Hosts.Entries(), ", "))
}

// forbids says whether there is an allowlist, and a URL that the browser reports is not on it.
func (c *Config) forbids(address string) bool { return !c.Hosts.Empty() && !c.Hosts.AllowsRaw(address) }

// guardsNavigations says whether each request for a document has to be checked.
func (c *Config) guardsNavigations() bool { return !c.Hosts.Empty() || c.NoSubmit }

const maxBlockedHosts = 200

func addHost(hosts []string, host string) []string {
	if slices.Contains(hosts, host) {
		return hosts
	}
	return bounded(hosts, maxBlockedHosts, host)
}

func (b *Browser) noteBlockedHostLocked(host string) { b.blocked = addHost(b.blocked, host) }

func (b *Browser) forwarderConfig() proxy.Config {
	c := &b.config
	config := proxy.Config{Upstream: c.Proxy, Password: b.forwarderPassword}
	if c.StrictHosts {
		config.Allow = c.allowsEgress
		config.Blocked = func(address string) {
			host := strings.TrimSuffix(strings.TrimSuffix(address, ":443"), ":80")
			b.update(func() { b.noteBlockedHostLocked(host) })
		}
	}
	return config
}

func (c *Config) allowsEgress(hostPort string) bool {
	return c.Hosts.AllowsAddress(hostPort) || (!c.AssetHosts.Empty() && c.AssetHosts.AllowsAddress(hostPort))
}
