package browser

import (
	"cmp"
	"context"
	"log/slog"
	"reflect"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const sessionCookieFile = "chromiumfish-mcp-cookies.json"

// Cookie has the fields of a cookie in Playwright's storageState. Expires is -1 for one with no expiry.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitempty"`
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path,omitempty"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site of a partitioned cookie.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor bool   `json:"_crHasCrossSiteAncestor,omitempty"`
}

// cdpCookie differs from Cookie where its own fields shadow the embedded ones.
type cdpCookie struct {
	Cookie
	Expires      float64       `json:"expires,omitempty"`
	PartitionKey *cdpPartition `json:"partitionKey,omitempty"`
}

type cdpPartition struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (c Cookie) toCDP() cdpCookie {
	converted := cdpCookie{Cookie: c, Expires: max(c.Expires, 0)}
	if c.PartitionKey != "" {
		converted.PartitionKey = &cdpPartition{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.CrossSiteAncestor}
	}
	return converted
}

func (c cdpCookie) toCookie() Cookie {
	converted := c.Cookie
	converted.Expires = c.Expires
	if c.PartitionKey != nil {
		converted.PartitionKey = c.PartitionKey.TopLevelSite
		converted.CrossSiteAncestor = c.PartitionKey.HasCrossSiteAncestor
	}
	return converted
}

// cookies returns the cookies that calls may see, by domain, name and path.
func (in *instance) cookies(ctx context.Context) ([]Cookie, error) {
	var reply struct{ Cookies []cdpCookie }
	if err := in.call(ctx, proto.StorageGetCookies{}, &reply); err != nil {
		return nil, err
	}
	cookies := make([]Cookie, len(reply.Cookies))
	for i, c := range reply.Cookies {
		cookies[i] = c.toCookie()
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return in.reachableCookies(cookies), nil
}

func (in *instance) setCookies(ctx context.Context, cookies []Cookie) error {
	params := make([]cdpCookie, len(cookies))
	for i, c := range cookies {
		params[i] = c.toCDP()
	}
	err := in.call(ctx, wire.Command{Method: "Storage.setCookies", Params: wire.Params{"cookies": params}}, nil)
	if refusal, refused := wire.Refusal(err); refused {
		return fault.Invalidf("the browser refused a cookie (%s). "+
			"Each needs a valid name and value, and a url or a domain; SameSite None needs secure", refusal.Message)
	}
	return err
}

// sessionCookies is the stored format of the cookies with no expiry, which Chromium drops when it exits.
type sessionCookies struct {
	Version int      `json:"version"`
	Cookies []Cookie `json:"cookies"`
}

func (in *instance) saveSessionCookies(ctx context.Context) {
	if in.config.ProfileDir == "" {
		return
	}
	in.cookieJar.Lock()
	defer in.cookieJar.Unlock()
	cookies, err := in.cookies(ctx)
	cookies = slices.DeleteFunc(cookies, func(c Cookie) bool { return c.Expires > 0 })
	if err != nil || reflect.DeepEqual(cookies, in.savedCookies) {
		return
	}
	if err := in.profile.WriteJSON(sessionCookieFile, sessionCookies{Version: 1, Cookies: cookies}); err != nil {
		slog.Warn("The session cookies could not be saved.", "error", err)
		return
	}
	in.savedCookies = cookies
}

func (in *instance) restoreSessionCookies(ctx context.Context) error {
	var saved sessionCookies
	if err := in.profile.ReadJSON(sessionCookieFile, &saved); err != nil {
		return fault.Errorf(fault.ProfileUnusable,
			"%w. Delete that file to go on without the cookies that have no expiry", err)
	}
	if len(saved.Cookies) == 0 {
		return nil
	}
	return in.setCookies(ctx, saved.Cookies)
}
