package tools

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/cookiefile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

func storageTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "list_cookies",
			About:  "List cookies. Values are hidden unless asked for.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagStorage,
		}, listCookies),

		toolkit.Define(toolkit.Tool{
			Name:   "set_cookies",
			About:  "Add or replace cookies.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagStorage,
		}, setCookies),

		toolkit.Define(toolkit.Tool{
			Name:   "clear_cookies",
			About:  "Delete cookies: all, or those of a domain or name.",
			Effect: toolkit.Destroys,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagStorage,
			Replay: toolkit.Replayed,
		}, clearCookies),

		toolkit.Define(toolkit.Tool{
			Name:   "save_storage_state",
			About:  "Save cookies, localStorage, IndexedDB and sessionStorage as Playwright's storageState JSON.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagStorage,
			Replay: toolkit.Replayed,
		}, saveState),

		toolkit.Define(toolkit.Tool{
			Name:   "load_storage_state",
			About:  "Add the cookies and storage of a storageState file, cookies.txt or JSON cookie export.",
			Effect: toolkit.Overwrites,
			Mode:   toolkit.Act,
			Flag:   toolkit.FlagStorage,
			Replay: toolkit.Replayed,
		}, loadState),
	}
}

type cookieFilter struct {
	Domain string `json:"domain,omitempty" about:"With its subdomains; default: all"`
	Name   string `json:"name,omitempty"`
}

func (f cookieFilter) matches(cookie browser.Cookie) bool {
	if f.Name != "" && f.Name != cookie.Name {
		return false
	}
	suffix := "." + strings.ToLower(strings.TrimPrefix(f.Domain, "."))
	return f.Domain == "" || strings.HasSuffix("."+cookie.Domain, suffix)
}

type listCookiesArguments struct {
	cookieFilter
	IncludeValues bool `json:"includeValues,omitempty"`
}

func listCookies(c *toolkit.Call, in listCookiesArguments) (any, error) {
	all, err := c.Session.Browser.Cookies(c.Ctx)
	if err != nil {
		return nil, err
	}
	cookies := []browser.Cookie{}
	for _, cookie := range all {
		if !in.IncludeValues {
			cookie.Value = "<hidden>"
		}
		if in.matches(cookie) {
			cookies = append(cookies, cookie)
		}
	}
	return toolkit.Listing("cookies", cookies, c.Policy.MaxTextChars), nil
}

type setCookiesArguments struct {
	Cookies []struct {
		Name     string  `json:"name"`
		Value    string  `json:"value" blank:"ok"`
		URL      string  `json:"url,omitempty" about:"Or give domain"`
		Domain   string  `json:"domain,omitempty"`
		Path     string  `json:"path,omitempty"`
		Expires  float64 `json:"expires,omitempty" about:"Unix seconds; default: no expiry"`
		HTTPOnly bool    `json:"httpOnly,omitempty"`
		Secure   bool    `json:"secure,omitempty"`
		SameSite string  `json:"sameSite,omitempty" enum:"Strict,Lax,None"`
	} `json:"cookies" range:"1,200"`
}

func setCookies(c *toolkit.Call, in setCookiesArguments) (any, error) {
	var state browser.StorageState
	for _, given := range in.Cookies {
		state.Cookies = append(state.Cookies, browser.Cookie{
			Name:     given.Name,
			Value:    given.Value,
			URL:      given.URL,
			Domain:   given.Domain,
			Path:     cmp.Or(given.Path, "/"),
			Expires:  given.Expires,
			HTTPOnly: given.HTTPOnly,
			Secure:   given.Secure,
			SameSite: given.SameSite,
		})
	}
	if err := c.Session.Browser.LoadState(c.Ctx, &state); err != nil {
		return nil, err
	}
	return stateSummary(&state), nil
}

func clearCookies(c *toolkit.Call, in cookieFilter) (any, error) {
	count, err := c.Session.Browser.ClearCookies(c.Ctx, in.matches)
	if err != nil {
		return nil, err
	}
	return object{"ok": true, "outcome": browser.Completed, "cleared": count}, nil
}

type stateArguments struct {
	Path string `json:"path" about:"Inside the output folder"`
}

type saveStateArguments struct {
	stateArguments
	IndexedDB      *bool `json:"indexedDB,omitempty" about:"Default: true"`
	SessionStorage *bool `json:"sessionStorage,omitempty" about:"Default: true"`
}

func saveState(c *toolkit.Call, in saveStateArguments) (any, error) {
	path, err := c.OutputPath(in.Path)
	if err != nil {
		return nil, err
	}
	existing, err := userfile.Read(path)
	if !errors.Is(err, os.ErrNotExist) && !cookiefile.IsStorageState(existing) {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"%s exists and is no storageState file, so it is not replaced. Choose another name", path)
	}
	state, err := c.Session.Browser.StateWith(c.Ctx, browser.StateOptions{
		NoIndexedDB:      in.IndexedDB != nil && !*in.IndexedDB,
		NoSessionStorage: in.SessionStorage != nil && !*in.SessionStorage,
	})
	if err != nil {
		return nil, err
	}
	if err := userfile.WriteJSON(path, jsontext.Encode(state)); err != nil {
		return nil, err
	}
	return toolkit.Reply{Fields: []any{stateSummary(&state), object{"path": path}}}, nil
}

func loadState(c *toolkit.Call, in stateArguments) (any, error) {
	path, err := c.OutputPath(in.Path)
	if err != nil {
		return nil, err
	}
	login, err := cookiefile.Read(path)
	if err != nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "%w", err)
	}
	if err := c.Session.Browser.LoadState(c.Ctx, login.State); err != nil {
		return nil, err
	}
	summary := stateSummary(login.State)
	if login.Expired > 0 {
		summary["expired"] = login.Expired
	}
	if warning := login.Warning(); warning != "" {
		summary["note"] = warning
	}
	return summary, nil
}

func stateSummary(state *browser.StorageState) object {
	summary := object{
		"ok":      true,
		"outcome": browser.Completed,
		"cookies": len(state.Cookies),
		"origins": len(state.Origins),
	}
	var databases, sessionItems int
	for _, origin := range state.Origins {
		databases += len(origin.IndexedDB)
		sessionItems += len(origin.SessionStorage)
	}
	if databases > 0 {
		summary["databases"] = databases
	}
	if sessionItems > 0 {
		summary["sessionItems"] = sessionItems
	}
	if len(state.NotCarried) > 0 {
		summary["notCarried"] = state.NotCarried
	}
	return summary
}
