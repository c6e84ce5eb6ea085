package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// Status describes the browser that runs, or the one that would.
type Status struct {
	Running bool `json:"running"`
	// Engine is chromiumfish or system, or unknown for a binary that has never been started.
	Engine         string `json:"engine"`
	BrowserVersion string `json:"browserVersion,omitempty"`
	BrowserPath    string `json:"browserPath,omitempty"`
	// Reason says why this binary was chosen.
	Reason   string `json:"reason"`
	Fallback bool   `json:"fallback,omitempty"`
	PID      int    `json:"pid,omitempty"`
	// Persona holds only its seed until the engine is known.
	Persona        any      `json:"persona"`
	Timezone       string   `json:"timezone,omitempty"`
	TimezoneSource string   `json:"timezoneSource,omitempty"`
	BlockedHosts   []string `json:"blockedHosts,omitempty"`
	// Problem says why the browser can't start with these flags, where that is known beforehand.
	Problem string `json:"problem,omitempty"`
}

// Status never starts the browser.
func (b *Browser) Status() Status {
	b.mu.Lock()
	in, s := b.latest, Status{Running: b.running != nil, Engine: "unknown", BlockedHosts: slices.Clone(b.blocked)}
	b.mu.Unlock()
	if in != nil {
		s.describe(in.binary, in.build)
		s.Persona, s.Timezone, s.TimezoneSource = in.identity, cmp.Or(in.zone, persona.HostZone()), in.zoneSource
		if s.Running {
			s.PID = in.process.PID()
		}
		return s
	}
	options, engine, err := b.wanted()
	s.Persona = map[string]string{"seed": options.Seed}
	chosen, binaryErr := b.config.installedBinary(engine)
	if errors.Is(binaryErr, errNotInstalled) {
		s.Reason, binaryErr = binaryErr.Error(), nil
	} else if build, known := b.config.cachedBuild(chosen.path); known && err == nil {
		s.describe(chosen, build)
		var identity persona.Identity
		if identity, err = persona.New(options, build); err == nil {
			s.Persona = identity
		}
	} else {
		s.BrowserPath, s.Reason = chosen.path, chosen.reason
	}
	if err = cmp.Or(err, binaryErr); err != nil {
		s.Problem = err.Error()
	}
	return s
}

func (s *Status) describe(chosen binary, build persona.Build) {
	s.Engine, s.BrowserVersion, s.BrowserPath, s.Reason, s.Fallback = string(build.Engine), build.Version, chosen.path, chosen.reason, chosen.fallback
}

// Identity returns the persona that a launch would have. It probes the binary if need be, but downloads nothing.
func (b *Browser) Identity(ctx context.Context) (persona.Identity, error) {
	options, engine, err := b.wanted()
	if err != nil {
		return persona.Identity{}, err
	}
	chosen, err := b.config.installedBinary(engine)
	if errors.Is(err, errNotInstalled) {
		identity, err := persona.New(options, persona.Build{Engine: persona.ChromiumFish})
		identity.Notes = append(identity.Notes, "ChromiumFish is not downloaded. Where it can't be had, the identity is the one that --engine system prints.")
		return identity, err
	}
	if err != nil {
		return persona.Identity{}, err
	}
	build, known := b.config.cachedBuild(chosen.path)
	if !known {
		if build, err = b.config.probe(ctx, chosen.path); err != nil {
			return persona.Identity{}, err
		}
	}
	return persona.New(options, build)
}
