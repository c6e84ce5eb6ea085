package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// Zone is a browser's time zone.
type Zone struct {
	// Name is an IANA name, or empty for the host's own zone.
	Name string
	// Source says how it was chosen.
	Source string
}

// zoneMode defaults to auto, unless the browser is the user's own and goes out directly.
func (o *Options) zoneMode(build persona.Build) string {
	usersOwn := o.Path != "" || build.Engine == persona.Stock
	if o.Timezone == "" && o.Proxy.Upstream == nil && usersOwn {
		return "system"
	}
	return cmp.Or(o.Timezone, "auto")
}

// locate gives the connection its zone and, if that follows the country, its locale. One lookup serves both.
func (o *Options) locate(ctx context.Context, c *Connection, traits persona.Options, notify func(string)) (err error) {
	lookUp := sync.OnceValues(func() (persona.Place, error) { return o.lookUpPlace(ctx) })
	c.Zone = resolveZone(o.zoneMode(c.Build), lookUp, notify)
	if traits.FollowsCountry() {
		traits.Locale = resolveLocale(c.Build, lookUp, notify)
		c.Identity, err = persona.New(traits, c.Build)
	}
	return err
}

// lookUpPlace asks about the address that sites will see.
func (o *Options) lookUpPlace(ctx context.Context) (persona.Place, error) {
	client := o.Proxy.Upstream.ClientTrusting(Roots(o.Authorities))
	defer client.CloseIdleConnections()
	lookup := persona.Lookup{URL: o.LookupURL, Client: client, Database: o.Source.ZoneDatabase}
	return lookup.Place(ctx)
}

// resolveZone leaves the host's zone if the lookup fails.
func resolveZone(mode string, lookUp func() (persona.Place, error), notify func(string)) Zone {
	if mode == "system" {
		return Zone{Source: "system"}
	}
	if mode != "auto" {
		return Zone{Name: mode, Source: "flag"}
	}
	place, err := lookUp()
	if err != nil {
		notify(fmt.Sprintf("The time zone lookup failed, so the host's zone %s is used; --timezone sets one. (%v)",
			persona.HostZone(), err))
		return Zone{Source: "system, since the lookup failed"}
	}
	return Zone{Name: place.Zone, Source: "lookup"}
}

// resolveLocale returns "", which is the default, if the country is unknown or the engine can't have its locale.
func resolveLocale(build persona.Build, lookUp func() (persona.Place, error), notify func(string)) string {
	place, err := lookUp()
	if place.Locale == "" {
		if err == nil {
			err = errors.New("the reply names no country")
		}
		notify(fmt.Sprintf("The country lookup failed, so the locale en-US is used; --locale sets one. (%v)", err))
		return ""
	}
	if _, err := persona.New(persona.Options{Locale: place.Locale}, build); err != nil {
		notify(fmt.Sprintf("The locale stays en-US in spite of --locale auto, since %v.", err))
		return ""
	}
	return place.Locale
}
