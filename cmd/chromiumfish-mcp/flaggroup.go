package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// flagGroup is a titled part of --help.
type flagGroup struct {
	*pflag.FlagSet
	title string
}

func newFlagGroup(title string) *flagGroup {
	set := pflag.NewFlagSet(title, pflag.ContinueOnError)
	set.SortFlags = false
	return &flagGroup{set, title}
}

// pathValue is a path made absolute, with ~ expanded, since no shell does that in an MCP config.
type pathValue struct{ set func(string) }

func (pathValue) String() string { return "" }
func (pathValue) Type() string   { return "path" }

func (v pathValue) Set(path string) error {
	path, err := expandPath(path)
	v.set(path)
	return err
}

func expandPath(path string) (string, error) {
	if path == "-" {
		return path, nil
	}
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = home + path[1:]
	}
	return filepath.Abs(path)
}

// isPath reports whether a flag's value names a file or a folder, and so depends on the working folder.
func isPath(flag *pflag.Flag, value string) bool {
	switch flag.Name {
	case "upload-dir", "ca-cert", "extension":
		return true
	case "chrome-path":
		return filepath.Base(value) != value
	case "input":
		return !isWebAddress(value)
	}
	return flag.Value.Type() == "path"
}

func (g *flagGroup) path(into *string, name, usage string) {
	g.Var(pathValue{func(path string) { *into = path }}, name, usage)
}

// duration is a time such as 90s, or a bare number of its unit.
type duration struct {
	into *time.Duration
	unit string
}

func (duration) String() string { return "" }
func (duration) Type() string   { return "time" }

func (d duration) Set(text string) (err error) {
	if _, numberErr := strconv.ParseFloat(text, 64); numberErr == nil {
		text += d.unit
	}
	*d.into, err = time.ParseDuration(text)
	if err != nil || *d.into < 0 {
		return errors.New("give a time such as 500ms, 30s or 10m")
	}
	return nil
}
