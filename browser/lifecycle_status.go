package browser

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// Status describes the browser that runs, or the one that would.
type Status struct {
	Running bool `json:"running"`
	// Standby says that the browser has been started ahead, and counts as running once a call has needed it.
	Standby bool `json:"standby,omitempty"`
	// Engine is chromiumfish or system, or unknown for a binary that has never been started.
	Engine         string `json:"engine"`
	BrowserVersion string `json:"browserVersion,omitempty"`
	BrowserPath    string `json:"browserPath,omitempty"`
	// Reason says why this binary was chosen.
	Reason   string `json:"reason"`
	Fallback bool   `json:"fallback,omitempty"`
	PID      int    `json:"pid,omitempty"`
	// Attach is the address of a browser that the user runs, and ShareTabs the patterns of the tabs that they share.
	Attach    string   `json:"attach,omitempty"`
	ShareTabs []string `json:"shareTabs,omitempty"`
	// Persona holds only its seed until the engine is known. An attached browser has none.
	Persona        any      `json:"persona"`
	Timezone       string   `json:"timezone,omitempty"`
	TimezoneSource string   `json:"timezoneSource,omitempty"`
	BlockedHosts   []string `json:"blockedHosts,omitempty"`
	// Problem says why the browser can't start with these flags, where that is known beforehand.
	Problem string `json:"problem,omitempty"`
	// Download is set while ChromiumFish is being downloaded.
	Download *DownloadProgress `json:"download,omitempty"`
}

// Status never starts the browser.
func (b *Browser) Status() Status {
	b.mu.Lock()
	latest := b.latest
	status := Status{Running: b.isInUseLocked(), Engine: "unknown", BlockedHosts: slices.Clone(b.blocked)}
	status.Standby = b.running != nil && b.standby
	status.Download = b.starting.downloadLocked()
	failure := b.unheardFailure
	b.mu.Unlock()
	if latest == nil {
		status.describePlan(b.launcher.Plan())
	} else {
		status.describeConnection(latest.connection)
	}
	if attach := b.config.Attach; attach != nil {
		status.describeAttach(attach)
	}
	if status.Download != nil && status.BrowserPath == "" {
		status.Reason = "ChromiumFish is not downloaded yet; the download is at " + status.Download.String()
	}
	if failure != nil {
		status.Problem = failure.Error()
	}
	return status
}

func (s *Status) describeConnection(connection *launch.Connection) {
	s.describeBinary(connection.Binary)
	s.describeBuild(connection.Build)
	s.Persona = connection.Identity
	s.Timezone = cmp.Or(connection.Zone.Name, persona.HostZone())
	s.TimezoneSource = connection.Zone.Source
	if s.Running || s.Standby {
		s.PID = connection.PID
	}
}

// describeAttach drops what only a browser of our own has.
func (s *Status) describeAttach(attach *Attach) {
	s.Attach = attach.String()
	s.ShareTabs = attach.Patterns()
	s.Persona = nil
	s.Timezone = ""
}

func (s *Status) describePlan(plan launch.Plan) {
	s.describeBinary(plan.Binary)
	if plan.Build != nil {
		s.describeBuild(*plan.Build)
	}
	if plan.Identity != nil {
		s.Persona = *plan.Identity
	} else {
		s.Persona = map[string]string{"seed": plan.Seed}
	}
	if plan.Problem != nil {
		s.Problem = plan.Problem.Error()
	}
}

func (s *Status) describeBinary(binary launch.Binary) {
	s.BrowserPath = binary.Path
	s.Reason = binary.Reason
	s.Fallback = binary.Fallback
}

func (s *Status) describeBuild(build persona.Build) {
	s.Engine = string(build.Engine)
	s.BrowserVersion = build.Version
}

// Identity returns the persona that a launch would have. It probes the binary if need be, but downloads nothing.
func (b *Browser) Identity(ctx context.Context) (persona.Identity, error) {
	return b.launcher.Identity(ctx)
}

// WithoutProfile returns a configuration for a temporary profile, with the persona and engine that ProfileDir has
// recorded. A browser may be using that folder.
func (c Config) WithoutProfile() (Config, error) {
	if c.ProfileDir == "" {
		return c, nil
	}
	var err error
	c.Persona, c.Engine, err = c.launchOptions().RecordedTraits()
	c.ProfileDir = ""
	return c, err
}

// InspectProfile returns the persona and engine that a launch would take from an existing ProfileDir, and why it
// would refuse that folder. It changes nothing.
func (c *Config) InspectProfile() (options persona.Options, engine string, err error) {
	return c.launchOptions().InspectProfile()
}
