package browser

import (
	"crypto/x509"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/launch"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// Config says which browser to run and what it may do. Its zero value works.
type Config struct {
	// Attach, if set, is a running browser to use. None is started then, and it gets no persona.
	Attach *Attach
	// Engine is auto (or empty), chromiumfish or system. Path, if set, is the binary to use.
	Engine string
	Path   string
	Source download.Source
	Args   []string
	// OnDownload, if set, hears how the download of a browser is going.
	OnDownload download.Progress

	Persona   persona.Options
	StealthJS bool
	// Timezone is an IANA name, system, auto, or empty for the default.
	Timezone  string
	LookupURL string
	Proxy     *proxy.Upstream

	Hosts guard.Hosts
	// StrictHosts lets no request of any kind leave for a host outside Hosts and AssetHosts.
	StrictHosts bool
	AssetHosts  guard.Hosts
	// OffLimits, if set, is refused whatever the hosts allow.
	OffLimits *OffLimits
	// SecretHosts are where secrets may be typed. No route gives their pages a body or a header.
	SecretHosts []guard.Hosts
	// Block names kinds of resource not to load: images, fonts, media.
	Block []string
	// NoSubmit stops every form submission.
	NoSubmit bool
	Logins   []Login
	Headers  []Header
	// Authorities are trusted besides the system's.
	Authorities []*x509.Certificate
	Extensions  []Extension
	// IsChallengeFrame marks frames that are never read or addressed. It may be nil.
	IsChallengeFrame func(url string) bool

	ProfileDir string
	// StorageState is loaded into each browser that starts without a kept profile, and into the first with one.
	StorageState *StorageState
	OutputDir    string
	// MaxDownload is the most bytes that one saved file may have; 0 means 512 MiB.
	MaxDownload int64

	// Fast drops the human pacing of pointer and keys.
	Fast bool
	// Natural slows pointer and keys to a person's speed, in the persona's own rhythm. Fast overrides it.
	Natural bool
	SlowMo  time.Duration
	// Dialogs is ask (or empty), accept or dismiss.
	Dialogs string
	// Consent is off (or empty) or ConsentReject. The callers of Page.RejectConsent go by it.
	Consent string
	// Debug keeps console lines and request headers.
	Debug bool
	// Conceal, if set, hides what a person has typed in the requests and console lines that are read.
	Conceal func(string) string
	// Archive, if set, gets all the traffic.
	Archive Archive
	// Agent, if set, switches on ChromiumFish's native agent.
	Agent *Agent
	// CanvasBridge, if set, has ChromiumFish's canvases drawn by another machine.
	CanvasBridge *CanvasBridge
	// Numbering, if set, is shared with the other browsers of a server.
	Numbering *Numbering
}

// Roots returns the authorities that the server's own requests trust, or nil for the system's alone.
func (c *Config) Roots() *x509.CertPool { return launch.Roots(c.Authorities) }

// Extension is an unpacked browser extension.
type Extension struct {
	// Dir is the absolute path of its folder.
	Dir string
	// HasWorker says that its manifest names a service worker.
	HasWorker bool
}

// CanvasBridge is a render server for ChromiumFish's canvas and WebGL.
type CanvasBridge = launch.CanvasBridge

// Agent holds the model endpoint of ChromiumFish's native agent.
type Agent = launch.Agent

const (
	maxPages = 30
	// replyTimeout bounds one command to a page, so that a page in an endless loop fails a call within 10 s.
	replyTimeout = 8 * time.Second
)

// bounded appends to a list that keeps only its newest items.
func bounded[T any](list []T, limit int, item T) []T { return clip.Append(list, limit, item) }
