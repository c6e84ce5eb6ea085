package tools

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/VictoriaMetrics/metrics"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

const (
	defaultSessionName = "default"
	defaultMaxSessions = 8
)

// isSessionName reports whether a name can also name a folder on every system. A pattern with Unicode classes and a
// count would take milliseconds to compile, at every start.
func isSessionName(name string) bool {
	for at, r := range []rune(name) {
		isPunctuation := at > 0 && (r == '.' || r == '-')
		if at >= 64 || (!unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && !isPunctuation) {
			return false
		}
	}
	return name != ""
}

// EachSession returns a configuration for each session alone, in order.
func (c Config) EachSession() []Config {
	all := slices.Concat([]Config{c}, c.MoreSessions)
	for i := range all {
		all[i].MoreSessions = nil
		all[i].Version = c.Version
		all[i].Toolset = c.Toolset
	}
	return all
}

// hidden returns what the masker has to hide of all the sessions.
func (c Config) hidden() []mask.Secret {
	var all []mask.Secret
	for _, each := range c.EachSession() {
		all = append(all, session.Hidden(each.Secrets, each.Browser)...)
	}
	return all
}

// definedSessions checks the sessions of a configuration, and returns them unopened.
func definedSessions(config Config) ([]*member, error) {
	var defined []*member
	for _, each := range config.EachSession() {
		policy, err := each.policy()
		if err != nil {
			return nil, inSession(each.Name, err)
		}
		if len(config.MoreSessions) > 0 || policy.SwitchedOn(toolkit.FlagSessions) {
			each.Name = cmp.Or(each.Name, defaultSessionName)
		}
		if each.Name != "" && !isSessionName(each.Name) {
			return nil, fmt.Errorf("%q can't name a session. Use up to 64 letters, digits, - and _", each.Name)
		}
		if err := each.checkHARFile(); err != nil {
			return nil, inSession(each.Name, err)
		}
		for _, earlier := range defined {
			if err := checkApart(earlier.config, each); err != nil {
				return nil, err
			}
		}
		defined = append(defined, &member{config: each, policy: policy, counters: metrics.NewSet()})
	}
	return defined, nil
}

// checkHARFile refuses a HAR file that another record would write into.
func (c Config) checkHARFile() error {
	for _, other := range []string{c.AuditLog, c.RecordFile, c.LiveViewFile} {
		if c.HARFile != "" && other != "" && withoutLinks(other) == withoutLinks(c.HARFile) {
			return fmt.Errorf("--har: another flag writes to %s too. Give each its own file", c.HARFile)
		}
	}
	return nil
}

// inSession names the session, if it has a name, in an error about its settings.
func inSession(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("session %s: %w", name, err)
}

// checkApart refuses two sessions that would get at each other's logins or files.
func checkApart(a, b Config) error {
	if strings.EqualFold(a.Name, b.Name) {
		return fmt.Errorf("two sessions are named %s. Give each its own name", b.Name)
	}
	if a.Browser.Attach.SameBrowser(b.Browser.Attach) {
		return fmt.Errorf("the sessions %s and %s can't attach to one browser (%s), as they would share its cookies. "+
			"Put attach in the table of one", a.Name, b.Name, a.Browser.Attach)
	}
	for _, place := range []struct{ key, a, b string }{
		{"profile-dir", a.Browser.ProfileDir, b.Browser.ProfileDir},
		{"output-dir", a.Browser.OutputDir, b.Browser.OutputDir},
		{"record", a.RecordFile, b.RecordFile},
		{"har", a.HARFile, b.HARFile},
	} {
		if place.a == "" || place.b == "" {
			continue
		}
		if contains(place.a, place.b) || contains(place.b, place.a) {
			return fmt.Errorf("the sessions %s and %s can't share a %s, nor have one inside the other's (%s and %s). "+
				"Give each its own", a.Name, b.Name, place.key, place.a, place.b)
		}
	}
	return nil
}

// contains reports whether path is dir or lies below it, with links followed. Neither needs to exist.
func contains(dir, path string) bool {
	below, err := filepath.Rel(withoutLinks(dir), withoutLinks(path))
	return err == nil && filepath.IsLocal(below)
}

func withoutLinks(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(withoutLinks(parent), filepath.Base(path))
}

// throwaway returns the configuration of a copy of the session, which starts with no cookies and keeps none.
func (c Config) throwaway(name string) (Config, error) {
	var err error
	c.Browser, err = c.Browser.WithoutProfile()
	if err != nil {
		return Config{}, err
	}
	c.Name = name
	c.Browser.StorageState = nil
	if c.Browser.OutputDir != "" {
		c.Browser.OutputDir = filepath.Join(c.Browser.OutputDir, toolkit.ThrowawayFolder, name)
	}
	c.RecordFile = RecordFileOf(c.RecordFile, name)
	c.HARFile = RecordFileOf(c.HARFile, name)
	return c, nil
}

// RecordFileOf returns a session's own name for a recording that several would share: steps.json becomes
// steps.buyer.json. An empty path stays empty.
func RecordFileOf(path, session string) string {
	if path == "" {
		return ""
	}
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "." + session + extension
}
