package browser

import (
	"fmt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// OffLimits is a site of the server's own that the browser may not load, and whose address no result may tell.
type OffLimits struct {
	Port int
	// IsHost says whether a host, in normal form and without its port, leads to the site.
	IsHost func(host string) bool
	// Header names a header that all of the site's answers have. It shows a document that came by another address,
	// such as a tunnel's.
	Header string
}

// offLimitsHost stands for the site's host in results.
const offLimitsHost = "(the server's own page)"

// covers says whether an address is the site's. A nil *OffLimits covers none.
func (o *OffLimits) covers(address string) bool {
	if o == nil {
		return false
	}
	host, port, ok := guard.HostAndPort(address)
	return ok && port == o.Port && o.IsHost(host)
}

// pattern matches each request that may be for the site.
func (o *OffLimits) pattern() wire.Params {
	if o.Port == 80 {
		return wire.Params{"urlPattern": "http://*"}
	}
	return wire.Params{"urlPattern": fmt.Sprintf("*:%d/*", o.Port)}
}
