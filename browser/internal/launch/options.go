package launch

import (
	"crypto/x509"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// The values of Options.Engine.
const (
	engineAuto         = "auto"
	engineChromiumFish = string(persona.ChromiumFish)
	engineSystem       = string(persona.Stock)
)

// Options says which browser a Starter starts, and how.
type Options struct {
	// Engine is auto (or empty), chromiumfish or system. Path, if set, is the binary to use.
	Engine string
	Path   string
	Source download.Source
	// Args are the user's own switches.
	Args []string

	Persona persona.Options
	// Timezone is an IANA name, system, auto, or empty for the default.
	Timezone  string
	LookupURL string
	// Proxy sets up the local forwarder. None is started unless it has an upstream or a filter.
	Proxy proxy.Config

	// ProfileDir is a profile to keep, or empty for a temporary one.
	ProfileDir string
	// LocalState holds preferences of the whole browser, by dotted path.
	LocalState map[string]any
	// Authorities are trusted besides the system's.
	Authorities []*x509.Certificate
	// Extensions lets the client load extensions.
	Extensions bool
	// Agent, if set, switches on ChromiumFish's native agent.
	Agent *Agent
	// Fast has that agent type as fast as it can.
	Fast bool
	// CanvasBridge, if set, has ChromiumFish's canvases drawn by another machine.
	CanvasBridge *CanvasBridge
}

// Agent holds the model endpoint of ChromiumFish's native agent.
type Agent struct {
	URL, Key, Model string
}
