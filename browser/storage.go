package browser

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const (
	sessionCookieFile = "chromiumfish-mcp-cookies.json"
	maxOrigins        = 200
)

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

// StorageState is Playwright's storageState: cookies, and localStorage by origin.
type StorageState struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []originState `json:"origins"`
}

type originState struct {
	Origin       string `json:"origin"`
	LocalStorage []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"localStorage"`
}

// Check tidies a state that was read from a file, and reports what is wrong with it.
func (s *StorageState) Check() error {
	if s.Cookies == nil && s.Origins == nil {
		return invalid("it has neither cookies nor origins")
	}
	for i, c := range s.Cookies {
		if c.Domain == "" && c.URL == "" {
			return invalid("cookie %d has neither a domain nor a url", i+1)
		}
		// The browser would silently ignore any other spelling.
		sameSite, known := map[string]string{"": "", "strict": "Strict", "lax": "Lax", "none": "None"}[strings.ToLower(strings.TrimSpace(c.SameSite))]
		if s.Cookies[i].SameSite = sameSite; !known {
			return invalid("cookie %d has the sameSite %q. Write Strict, Lax or None", i+1, c.SameSite)
		}
	}
	for _, origin := range s.Origins {
		if _, err := guard.ParseURL(origin.Origin); err != nil {
			return invalid("one of its origins is not valid: %v", err)
		}
	}
	return nil
}

func (in *instance) call(ctx context.Context, command proto.Request, out any) error {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	return in.root.Call(ctx, command, out)
}

func (in *instance) cookies(ctx context.Context) ([]Cookie, error) {
	var reply struct{ Cookies []cdpCookie }
	err := in.call(ctx, proto.StorageGetCookies{}, &reply)
	cookies := make([]Cookie, len(reply.Cookies))
	for i, c := range reply.Cookies {
		if c.Cookie.Expires = c.Expires; c.PartitionKey != nil {
			c.Cookie.PartitionKey, c.CrossSiteAncestor = c.PartitionKey.TopLevelSite, c.PartitionKey.HasCrossSiteAncestor
		}
		cookies[i] = c.Cookie
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(strings.Compare(a.Domain, b.Domain), strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
	})
	return cookies, err
}

func (in *instance) setCookies(ctx context.Context, cookies []Cookie) error {
	params := make([]cdpCookie, len(cookies))
	for i, c := range cookies {
		if params[i] = (cdpCookie{Cookie: c, Expires: max(c.Expires, 0)}); c.PartitionKey != "" {
			params[i].PartitionKey = &cdpPartition{c.PartitionKey, c.CrossSiteAncestor}
		}
	}
	err := in.call(ctx, wire.Command{Method: "Storage.setCookies", Params: wire.Params{"cookies": params}}, nil)
	if refusal, refused := wire.Refusal(err); refused {
		return invalid("the browser refused a cookie (%s). Each needs a valid name and value, and a url or a domain; SameSite None needs secure", refusal.Message)
	}
	return err
}

// Cookies returns all cookies.
func (b *Browser) Cookies(ctx context.Context) ([]Cookie, error) {
	in, err := b.instance(ctx)
	if err != nil {
		return nil, err
	}
	return in.cookies(ctx)
}

// LoadState adds cookies and localStorage entries to those that the browser has.
func (b *Browser) LoadState(ctx context.Context, state *StorageState) error {
	in, err := b.instance(ctx)
	if err != nil {
		return err
	}
	defer in.saveSessionCookies(ctx)
	return in.loadState(ctx, state)
}

// ClearCookies deletes the cookies that match, and returns how many.
func (b *Browser) ClearCookies(ctx context.Context, matches func(Cookie) bool) (int, error) {
	cookies, err := b.Cookies(ctx)
	if err != nil {
		return 0, err
	}
	cookies = slices.DeleteFunc(cookies, func(c Cookie) bool { return !matches(c) })
	for i := range cookies {
		cookies[i].Expires = 1
	}
	return len(cookies), b.LoadState(ctx, &StorageState{Cookies: cookies})
}

func (in *instance) loadState(ctx context.Context, state *StorageState) error {
	if err := in.setCookies(ctx, state.Cookies); err != nil {
		return err
	}
	return in.inOrigins(ctx, state.Origins, func(d *document, origin *originState) error {
		return d.run(ctx, nil, "writeStorage", origin.LocalStorage)
	})
}

// State returns the cookies, and the localStorage of the origins that were visited or loaded in this run.
func (b *Browser) State(ctx context.Context) (state StorageState, err error) {
	in, err := b.instance(ctx)
	if err != nil {
		return state, err
	}
	if state.Cookies, err = in.cookies(ctx); err != nil {
		return state, err
	}
	for i := range state.Cookies {
		// Playwright requires the field, and this is how Chromium treats a cookie without it.
		state.Cookies[i].SameSite = cmp.Or(state.Cookies[i].SameSite, "Lax")
	}
	state.Origins = []originState{}
	for _, origin := range locked(b, func() []string { return slices.Clone(in.origins) }) {
		state.Origins = append(state.Origins, originState{Origin: origin})
	}
	err = in.inOrigins(ctx, state.Origins, func(d *document, origin *originState) error { return d.run(ctx, &origin.LocalStorage, "readStorage") })
	state.Origins = slices.DeleteFunc(state.Origins, func(origin originState) bool { return len(origin.LocalStorage) == 0 })
	return state, err
}

// noteOrigin remembers where there may be localStorage. The caller holds mu.
func (in *instance) noteOrigin(address string) {
	scheme, _, _ := strings.Cut(address, ":")
	if origin := scheme + "://" + hostOf(address); strings.HasPrefix(scheme, "http") && !slices.Contains(in.origins, origin) {
		in.origins = bounded(in.origins, maxOrigins, origin)
	}
}

// inOrigins runs f in an empty document of each origin. No request leaves the browser for that.
func (in *instance) inOrigins(ctx context.Context, origins []originState, f func(*document, *originState) error) error {
	if len(origins) == 0 {
		return nil
	}
	if err := in.call(ctx, in.interception(true), nil); err != nil {
		return err
	}
	p, err := in.openBackground(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = p.Close(context.WithoutCancel(ctx)) }()
	in.b.update(func() { p.standIn = true })
	p.session.Post(proto.NetworkSetBypassServiceWorker{Bypass: true})
	for i := range origins {
		if _, err = p.load(ctx, proto.PageNavigate{URL: origins[i].Origin}); err == nil {
			err = f(p.mainDocument(), &origins[i])
		}
		if err != nil {
			return AsError(fmt.Errorf("the storage of %s: %w", origins[i].Origin, err), Partial)
		}
	}
	return nil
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
		return Errorf("profile_unusable", "%v. Delete that file to go on without the cookies that have no expiry", err)
	}
	if len(saved.Cookies) == 0 {
		return nil
	}
	return in.setCookies(ctx, saved.Cookies)
}
