package tools

import "cmp"

func statusTools() []*tool {
	return []*tool{
		define(tool{name: "get_status", about: "Report the engine, versions, persona, policy and blocked hosts. Does not start the browser."},
			func(c *call, _ nothing) (any, error) { return reply{fields: c.server.status()}, nil }),
	}
}

// policy is the part of the configuration that a client may know.
type policy struct {
	Mode           string   `json:"mode"`
	Pace           string   `json:"pace"`
	Headed         bool     `json:"headed"`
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
	MaxTextChars   int      `json:"maxTextChars"`
}

func (s *Server) status() []any {
	c, b := s.config, s.config.Browser
	p := policy{
		Mode: s.mode.String(), Pace: "human", Headed: b.Persona.Headed, AllowedHosts: b.Hosts.Entries(), StrictHosts: b.StrictHosts,
		AssetHosts: b.AssetHosts.Entries(), Block: b.Block, UploadDirs: c.Uploads, OutputDir: b.OutputDir, ProfileDir: b.ProfileDir,
		AllowEval: c.AllowEval, AllowChallenge: c.AllowChallenge, AllowAgent: c.AllowAgent, Caps: c.Caps, Confirm: c.Confirm,
		Secrets: c.Secrets.names(), Dialogs: cmp.Or(b.Dialogs, "ask"), MaxTextChars: c.MaxTextChars,
	}
	if b.Fast {
		p.Pace = "fast"
	}
	if b.Proxy != nil {
		p.Proxy = b.Proxy.String()
	}
	return []any{object{"version": cmp.Or(c.Version, "dev")}, s.browser.Status(), object{"policy": p}}
}
