package launch

import (
	"cmp"
	"errors"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/profile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// choice is the persona and the engine to launch with.
type choice struct {
	persona persona.Options
	engine  string
}

// wanted returns the choice of the next launch. It is filled in as far as possible even when there is an error.
func (s *Starter) wanted() (choice, error) {
	wanted, err := s.options.recorded()
	wanted.persona.Seed = cmp.Or(wanted.persona.Seed, s.randomSeed)
	return wanted, err
}

// recorded returns the choice of the options, filled in from a kept profile's record.
func (o *Options) recorded() (choice, error) {
	wanted := choice{persona: o.Persona, engine: cmp.Or(o.Engine, engineAuto)}
	if o.ProfileDir == "" {
		return wanted, nil
	}
	record, err := profile.ReadRecord(o.ProfileDir)
	if err != nil {
		return wanted, fault.Errorf(fault.ProfileUnusable, "%w", err)
	}
	if wanted.engine == engineAuto && record.Engine != "" {
		wanted.engine = record.Engine
	}
	wanted.persona.Seed = cmp.Or(wanted.persona.Seed, record.Seed)
	if record.Engine == engineChromiumFish {
		wanted.persona.OS = cmp.Or(wanted.persona.OS, record.OS)
	}
	asked := profile.Record{Seed: wanted.persona.Seed, Engine: wanted.engine, OS: wanted.persona.OS}
	return wanted, checkConflict(o.ProfileDir, record, asked)
}

// RecordedTraits returns the persona and engine that a launch would take from ProfileDir, without touching its lock.
func (o *Options) RecordedTraits() (traits persona.Options, engine string, err error) {
	wanted, err := o.recorded()
	return wanted.persona, wanted.engine, err
}

// InspectProfile returns the persona and engine that a launch would take from an existing ProfileDir, and why it
// would refuse that folder. It changes nothing.
func (o *Options) InspectProfile() (traits persona.Options, engine string, err error) {
	wanted, err := o.recorded()
	if err == nil {
		err = profile.Inspect(o.ProfileDir)
	}
	return wanted.persona, wanted.engine, err
}

// checkConflict refuses to run a kept profile under another identity than the recorded one.
func checkConflict(dir string, recorded, asked profile.Record) error {
	traits := []struct{ flag, recorded, asked string }{
		{"--persona-seed", recorded.Seed, asked.Seed},
		{"--engine", recorded.Engine, asked.Engine},
		{"--persona-os", recorded.OS, asked.OS},
	}
	for _, trait := range traits {
		if trait.recorded != "" && trait.asked != "" && trait.recorded != trait.asked {
			return fault.Errorf(fault.ProfileConflict,
				"the profile %s belongs to %s %q, not %q, and a change would alter the identity behind its logins. "+
					"Use the recorded value, or another --profile-dir", dir, trait.flag, trait.recorded, trait.asked)
		}
	}
	return nil
}

// openProfile gives the connection its profile, which it holds until it is closed.
func (o *Options) openProfile(c *Connection) error {
	opened, err := o.lockProfile(c.Snap)
	if err != nil {
		return err
	}
	c.Profile = opened
	c.onClose(opened.Release)
	if o.ProfileDir == "" {
		return nil
	}
	// The record is read again under the lock, since another server may have written it meanwhile.
	recorded, err := profile.ReadRecord(o.ProfileDir)
	if err != nil {
		return fault.Errorf(fault.ProfileUnusable, "%w", err)
	}
	c.recorded = recorded
	return checkConflict(o.ProfileDir, recorded, recordOf(c.Identity))
}

// writeRecord binds a kept profile to its identity. A fallback binds only the seed, since its cause may pass.
func (o *Options) writeRecord(c *Connection) error {
	if o.ProfileDir == "" {
		return nil
	}
	if c.Binary.Fallback && c.recorded.Engine == "" {
		return c.Profile.WriteRecord(profile.Record{Seed: c.Identity.Seed, Fallback: true})
	}
	return c.Profile.WriteRecord(recordOf(c.Identity))
}

// announceEngine tells of a fallback, and of a kept profile's move from one to ChromiumFish.
func (o *Options) announceEngine(c *Connection, notify func(string)) {
	switch {
	case c.Binary.Fallback && o.ProfileDir != "":
		notify(c.Binary.Reason + " The next server with this profile tries ChromiumFish again; " +
			"--engine system keeps the profile on this browser.")
	case c.Binary.Fallback:
		notify(c.Binary.Reason)
	case c.recorded.Fallback && c.Identity.Engine == persona.ChromiumFish:
		notify("This profile has moved from the system browser to ChromiumFish, so sites see another computer " +
			"and may ask for a new sign-in.")
	}
}

func (o *Options) lockProfile(snap *Snap) (*profile.Profile, error) {
	if o.ProfileDir == "" {
		return scratchFor(snap)
	}
	if err := snap.CheckVisible(o.ProfileDir); err != nil {
		return nil, fault.Errorf(fault.ProfileUnusable, "%w. Give --profile-dir a folder there", err)
	}
	kept, err := profile.Open(o.ProfileDir)
	if errors.Is(err, profile.ErrHeld) {
		return nil, fault.Errorf(fault.ProfileInUse, "%w", err)
	}
	if err != nil {
		return nil, fault.Errorf(fault.ProfileUnusable, "%w", err)
	}
	return kept, nil
}

func recordOf(identity persona.Identity) profile.Record {
	return profile.Record{Seed: identity.Seed, Engine: string(identity.Engine), OS: identity.OS}
}
