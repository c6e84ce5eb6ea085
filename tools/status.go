package tools

import (
	"cmp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

func statusTools(version string) []*toolkit.Tool {
	getStatus := func(c *toolkit.Call, _ nothing) (any, error) {
		return toolkit.Reply{Fields: statusFields(version, c.Policy, c.Session)}, nil
	}
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name:   "get_status",
			About:  "Report the engine, versions, persona, policy and blocked hosts. Does not start the browser.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
		}, getStatus),
	}
}

// shownPolicy is the part of the configuration that a client may know.
type shownPolicy struct {
	Mode           string   `json:"mode"`
	Pace           string   `json:"pace"`
	Headed         bool     `json:"headed"`
	VirtualDisplay bool     `json:"virtualDisplay,omitempty"`
	AllowedHosts   []string `json:"allowedHosts"`
	StrictHosts    bool     `json:"strictHosts"`
	AssetHosts     []string `json:"assetHosts,omitempty"`
	Block          []string `json:"block,omitempty"`
	Proxy          string   `json:"proxy,omitempty"`
	UploadDirs     []string `json:"uploadDirs,omitempty"`
	OutputDir      string   `json:"outputDir,omitempty"`
	ProfileDir     string   `json:"profileDir,omitempty"`
	AllowEval      bool     `json:"allowEval"`
	AllowChallenge bool     `json:"allowChallenge"`
	AllowAgent     bool     `json:"allowNativeAgent"`
	Caps           []string `json:"caps,omitempty"`
	Confirm        []string `json:"confirm,omitempty"`
	Secrets        []string `json:"secrets,omitempty"`
	Dialogs        string   `json:"dialogs"`
	Consent        string   `json:"consent"`
	MaxTextChars   int      `json:"maxTextChars"`
}

func statusFields(version string, policy *toolkit.Policy, s *session.Session) []any {
	config := s.Config.Browser
	shown := shownPolicy{
		Mode:           policy.Mode.String(),
		Pace:           "human",
		Headed:         config.Persona.Headed || config.Persona.VirtualDisplay,
		VirtualDisplay: config.Persona.VirtualDisplay,
		AllowedHosts:   config.Hosts.Entries(),
		StrictHosts:    config.StrictHosts,
		AssetHosts:     config.AssetHosts.Entries(),
		Block:          config.Block,
		UploadDirs:     policy.Uploads,
		OutputDir:      config.OutputDir,
		ProfileDir:     config.ProfileDir,
		AllowEval:      policy.AllowEval,
		AllowChallenge: policy.AllowChallenge,
		AllowAgent:     policy.AllowAgent,
		Caps:           policy.Caps,
		Confirm:        policy.Confirm,
		Secrets:        s.SecretNames(),
		Dialogs:        cmp.Or(config.Dialogs, "ask"),
		Consent:        cmp.Or(config.Consent, "off"),
		MaxTextChars:   policy.MaxTextChars,
	}
	if config.Natural {
		shown.Pace = "natural"
	}
	if config.Fast {
		shown.Pace = "fast"
	}
	if config.Proxy != nil {
		shown.Proxy = config.Proxy.String()
	}
	heading := object{"version": version}
	if s.Hold().IsOn() {
		heading["paused"] = true
	}
	if s.Config.Name != "" {
		heading["session"] = s.Config.Name
	}
	return []any{heading, s.Browser.Status(), object{"policy": shown}}
}
