package browser

import (
	"fmt"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// OffLimits is a site of the server's own that the browser may not load, and whose address no result may tell.
type OffLimits struct {
	Port int
	// IsHost says whether a host, in normal form and without its port, leads to the site.
	IsHost func(host string) bool
	// Token is in each address that opens the site, and Header names a header that all of its answers have. They show
	// the site under another host and port, such as a tunnel's.
	Token, Header string
}

// offLimitsHost stands for the site's host in results.
const offLimitsHost = "(the server's own page)"

// covers says whether an address is the site's. A nil *OffLimits covers none.
func (o *OffLimits) covers(address string) bool {
	if o == nil {
		return false
	}
	host, port, ok := guard.HostAndPort(address)
	return strings.Contains(address, o.Token) || (ok && port == o.Port && o.IsHost(host))
}

// patterns match each request that may be for the site. A nil *OffLimits has none.
func (o *OffLimits) patterns() []wire.Params {
	if o == nil {
		return nil
	}
	byPort := fmt.Sprintf("*:%d/*", o.Port)
	if o.Port == 80 {
		byPort = "http://*"
	}
	return []wire.Params{{"urlPattern": byPort}, {"urlPattern": "*" + o.Token + "*"}}
}
