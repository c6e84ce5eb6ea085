package launch

import (
	"context"
	"errors"

	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// Plan reads the profile's record and the cached probe, and starts nothing.
func (s *Starter) Plan() Plan {
	wanted, profileErr := s.wanted()
	plan := Plan{Seed: wanted.persona.Seed, Problem: profileErr}
	binary, err := s.options.installedBinary(wanted.engine)
	if errors.Is(err, errNotInstalled) {
		plan.Binary.Reason = err.Error()
		return plan
	}
	plan.Binary = binary
	if plan.Problem == nil {
		plan.Problem = err
	}
	plan.Unobtrusive = plan.Problem == nil && s.options.isUnobtrusive(wanted.persona, wanted.engine)
	build, cached := s.options.cachedBuild(binary.Path)
	if !cached || plan.Problem != nil {
		return plan
	}
	plan.Build = &build
	plan.Problem = s.options.checkBuild(binary.Path, build)
	identity, err := persona.New(wanted.persona, build)
	if err != nil {
		plan.Problem = err
		return plan
	}
	plan.Identity = &identity
	return plan
}

// isUnobtrusive says whether an installed browser starts with no lookup, no kept profile and no window.
func (o *Options) isUnobtrusive(traits persona.Options, engine string) bool {
	build := persona.Build{Engine: persona.ChromiumFish}
	if engine == engineSystem {
		build.Engine = persona.Stock
	}
	looksUp := o.zoneMode(build) == "auto" || traits.FollowsCountry()
	return !looksUp && o.ProfileDir == "" && !traits.Headed
}

// Identity takes a browser that is still to be downloaded for ChromiumFish.
func (s *Starter) Identity(ctx context.Context) (persona.Identity, error) {
	wanted, err := s.wanted()
	if err != nil {
		return persona.Identity{}, err
	}
	binary, err := s.options.installedBinary(wanted.engine)
	if errors.Is(err, errNotInstalled) {
		identity, err := persona.New(wanted.persona, persona.Build{Engine: persona.ChromiumFish})
		identity.Notes = append(identity.Notes, "ChromiumFish is not downloaded. "+
			"Where it can't be had, the identity is the one that --engine system prints.")
		return identity, err
	}
	if err != nil {
		return persona.Identity{}, err
	}
	build, cached := s.options.cachedBuild(binary.Path)
	if !cached {
		build, err = s.options.probe(ctx, binary.Path)
		if err != nil {
			return persona.Identity{}, err
		}
	}
	return persona.New(wanted.persona, build)
}
