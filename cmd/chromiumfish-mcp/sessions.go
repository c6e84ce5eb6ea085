package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/configfile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// configure adds the config file, if there is one, to what args and the environment have set. It returns the
// configuration of the sessions that the command runs.
func (l *commandLine) configure(args []string) (tools.Config, error) {
	file := &configFile{File: &configfile.File{}}
	if l.options.configPath != "" {
		var err error
		file, err = readConfigFile(l.options.configPath)
		if err != nil {
			return tools.Config{}, err
		}
		if len(file.Top.Settings) == 0 && len(file.Sessions) == 0 {
			l.warnings = append(l.warnings, fmt.Sprintf("The config file %s sets nothing.", file.path))
		}
	}
	if err := l.apply(file, &file.Top); err != nil {
		return tools.Config{}, err
	}
	if len(file.Sessions) > 0 {
		return l.configureSessions(args, file)
	}
	if l.options.onlySession != "" {
		return tools.Config{}, errors.New(
			"--session picks a [sessions.NAME] table, and there is none. Give --config a file that has one")
	}
	config, err := l.config()
	if err != nil {
		return config, l.locate(file, err)
	}
	return config, nil
}

func (l *commandLine) configureSessions(args []string, file *configFile) (tools.Config, error) {
	tables, err := l.chosenTables(file)
	if err != nil {
		return tools.Config{}, err
	}
	var configs []tools.Config
	for _, table := range tables {
		config, err := l.configureSession(args, file, table)
		if err != nil {
			return tools.Config{}, fmt.Errorf("session %s: %w", table.Name, err)
		}
		configs = append(configs, config)
	}
	first := configs[0]
	first.MoreSessions = configs[1:]
	return first, first.Check()
}

// chosenTables returns the tables of the sessions that the command runs.
func (l *commandLine) chosenTables(file *configFile) ([]*configfile.Table, error) {
	wanted := l.options.onlySession
	if wanted == "" && l.command.runsAllSessions {
		return file.Sessions, nil
	}
	var names []string
	for _, table := range file.Sessions {
		if wanted == "" || table.Name == wanted {
			return []*configfile.Table{table}, nil
		}
		names = append(names, table.Name)
	}
	return nil, fmt.Errorf("--session: %s has no session %q. Its sessions are %s",
		file.path, wanted, strings.Join(names, ", "))
}

// configureSession fills a fresh set of flags from each source in turn. The first source to set a flag wins.
func (l *commandLine) configureSession(args []string, file *configFile, table *configfile.Table) (tools.Config, error) {
	line := newCommandLine(l.command)
	if _, err := line.readFlags(args); err != nil {
		return tools.Config{}, err
	}
	if err := l.noteTokenFile(file, table); err != nil {
		return tools.Config{}, err
	}
	for _, setting := range table.Settings {
		if line.all.Changed(setting.Key) && setting.Key != tokenFileKey {
			l.warnings = append(l.warnings, fmt.Sprintf("The session %s does not get its own %s (%s, line %d), "+
				"since a flag or a variable beats the file.", table.Name, setting.Key, file.path, setting.Line))
		}
	}
	if err := line.apply(file, table); err != nil {
		return tools.Config{}, err
	}
	own := configfile.Table{Settings: slices.Clone(line.fromFile)}
	if err := line.apply(file, &file.Top); err != nil {
		return tools.Config{}, err
	}
	config, err := line.config()
	if err != nil {
		return config, line.locate(file, err)
	}
	config.Name = table.Name
	if len(file.Sessions) > 1 {
		separateFiles(&config, &own)
	}
	return config, nil
}

// separateFiles gives a session its own part of the places that it would share with the others.
func separateFiles(config *tools.Config, own *configfile.Table) {
	isShared := func(key string) bool {
		setting, isOwn := own.Find(key)
		return !isOwn || isBlank(setting)
	}
	if isShared("output-dir") && config.Browser.OutputDir != "" {
		config.Browser.OutputDir = filepath.Join(config.Browser.OutputDir, config.Name)
	}
	if isShared("har") {
		config.HARFile = tools.RecordFileOf(config.HARFile, config.Name)
	}
	if isShared("record") {
		config.RecordFile = tools.RecordFileOf(config.RecordFile, config.Name)
	}
}
