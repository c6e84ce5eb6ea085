package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/configfile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// notKeys are the flags that mean nothing in a config file.
var notKeys = []string{"help", "version", "config"}

// serverWide are the shared flags that can't differ between sessions. Nor can a command's own.
var serverWide = []string{"session", "max-sessions", "toolset", "log-level", "live-view", "live-view-file"}

// configFile is the file of --config. Its keys are the names of the flags.
type configFile struct {
	*configfile.File
	path string
}

func readConfigFile(path string) (*configFile, error) {
	data, err := tools.ReadFile(path)
	if err != nil {
		return nil, flagged("config", err)
	}
	parsed, err := configfile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", path, err)
	}
	file := &configFile{File: parsed, path: path}
	if err := file.checkKeys(); err != nil {
		return nil, err
	}
	return file, nil
}

// at puts a setting's place before an error.
func (f *configFile) at(setting configfile.Setting, err error) error {
	return fmt.Errorf("%s, line %d: %w", f.path, setting.Line, err)
}

// checkKeys takes the flags of all commands, since one file may serve several.
func (f *configFile) checkKeys() error {
	var known []string
	perSession := []string{tokenFileKey}
	for _, c := range commands() {
		line := newCommandLine(c)
		line.all.VisitAll(func(flag *pflag.Flag) {
			if slices.Contains(notKeys, flag.Name) {
				return
			}
			known = append(known, flag.Name)
			if line.groups[0].Lookup(flag.Name) == nil && !slices.Contains(serverWide, flag.Name) {
				perSession = append(perSession, flag.Name)
			}
		})
	}
	var mistakes []error
	for _, table := range slices.Concat([]*configfile.Table{&f.Top}, f.Sessions) {
		for _, setting := range table.Settings {
			err := checkKey(setting.Key, known)
			if err == nil && table.Name != "" && !slices.Contains(perSession, setting.Key) {
				err = fmt.Errorf("%s is for the whole server. Move it above the first [sessions.NAME]", setting.Key)
			}
			if err != nil {
				mistakes = append(mistakes, f.at(setting, err))
			}
		}
	}
	return errors.Join(mistakes...)
}

func checkKey(key string, known []string) error {
	if slices.Contains(notKeys, key) {
		return fmt.Errorf("%s can't be set in a file. Remove it", key)
	}
	if slices.Contains(known, key) {
		return nil
	}
	closest, _ := nearest(strings.TrimLeft(key, "-"), known)
	return fmt.Errorf("there is no key %q. Did you mean %s?", key, closest)
}

// apply sets the flags that nothing has set yet from one of the file's tables. It passes over other commands' flags.
func (l *commandLine) apply(f *configFile, table *configfile.Table) error {
	for _, setting := range table.Settings {
		flag := l.all.Lookup(setting.Key)
		if flag == nil || flag.Changed {
			continue
		}
		_, isAtTop := f.Top.Find(setting.Key)
		undoesTop := table.Name != "" && isAtTop && (len(setting.Values) == 0 || isBlank(setting))
		if !undoesTop {
			if err := f.set(flag, setting); err != nil {
				return f.at(setting, err)
			}
		}
		flag.Changed = true
		l.fromFile = append(l.fromFile, setting)
	}
	return nil
}

func isBlank(setting configfile.Setting) bool {
	return !setting.IsList && setting.Values[0] == ""
}

func (f *configFile) set(flag *pflag.Flag, setting configfile.Setting) error {
	_, takesList := flag.Value.(pflag.SliceValue)
	isSwitch := flag.Value.Type() == "bool"
	switch {
	case setting.IsList && !takesList:
		return fmt.Errorf("%s takes one value, not a list", flag.Name)
	case setting.IsBool && !isSwitch:
		return fmt.Errorf("%s takes a value, not true or false. See --help", flag.Name)
	case len(setting.Values) == 0 && flag.Name == "allowed-host":
		// It reads as "no host", and would mean the opposite.
		return errors.New("allowed-host has no entries, which would allow every host. Give some, or remove the key")
	}
	for _, value := range setting.Values {
		if value == "" {
			return fmt.Errorf("%s needs a value. Give one, or remove the key", flag.Name)
		}
		if isSwitch {
			value = asBool(value)
		}
		if isPath(flag, value) {
			if strings.ContainsFunc(value, unicode.IsControl) {
				return fmt.Errorf(
					"%s holds a control character. A path with backslashes needs single quotes", flag.Name)
			}
			value = f.resolve(value)
		}
		if err := flag.Value.Set(value); err != nil {
			return badValue(flag, err)
		}
	}
	return nil
}

// badValue rewords the errors of strconv, which pflag passes on.
func badValue(flag *pflag.Flag, err error) error {
	if _, isMalformed := errors.AsType[*strconv.NumError](err); !isMalformed {
		return fmt.Errorf("%s: %w", flag.Name, err)
	}
	switch flag.Value.Type() {
	case "bool":
		return fmt.Errorf("%s takes true or false", flag.Name)
	case "float64":
		return fmt.Errorf("%s takes a number", flag.Name)
	}
	return fmt.Errorf("%s takes a whole number", flag.Name)
}

// resolve makes a path relative to the file, since a client starts the server in any folder.
func (f *configFile) resolve(path string) string {
	if path == "-" || filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

var flagMention = regexp.MustCompile(`--([a-z][a-z0-9-]*)`)

// locate puts the line before an error about the flags, if the file has set one that the error names.
func (l *commandLine) locate(f *configFile, err error) error {
	for _, mention := range flagMention.FindAllStringSubmatch(err.Error(), -1) {
		for _, setting := range l.fromFile {
			if setting.Key == mention[1] {
				return f.at(setting, err)
			}
		}
	}
	return err
}
