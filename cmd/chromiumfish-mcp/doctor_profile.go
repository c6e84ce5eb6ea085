package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/persona"
)

// The files that the server keeps in a profile. browser/internal/profile writes them, and can't be imported from here.
const (
	profileRecord = program + ".json"
	profileLock   = program + ".lock"
	profileHolder = program + ".holder"
)

// checkProfile only reads a kept profile, and gives the trial its identity.
func checkProfile(config browser.Config, trial *browser.Config) diagnosis {
	const name, another = "profile", "Give --profile-dir a new or empty folder that you can write."
	dir := config.ProfileDir
	if dir == "" {
		if err := canWriteIn(os.TempDir()); err != nil {
			return failed(name, err.Error(), "Set TMPDIR to a folder that you can write.")
		}
		return passed(name, "temporary; --profile-dir keeps logins")
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = canWriteIn(dir)
	}
	if err != nil {
		return failed(name, err.Error(), another)
	}
	isOurs := func(entry fs.DirEntry) bool { return entry.Name() == profileRecord || entry.Name() == profileLock }
	isForeign := func(entry fs.DirEntry) bool { return entry.Name()[0] != '.' && entry.Name() != "lost+found" }
	if !slices.ContainsFunc(entries, isOurs) {
		if slices.ContainsFunc(entries, isForeign) {
			return failed(name, dir+" holds other files and is no profile of this server", another)
		}
		return passed(name, dir+" is new")
	}
	// Status reports a record that is damaged or at odds with the flags. Any other problem is there without the profile too.
	problem := statusOf(config).Problem
	if strings.Contains(problem, dir) {
		return failed(name, problem, "Use the flags that the profile was made with, or another --profile-dir.")
	}
	var record struct{ Seed, Engine, OS string }
	if data, err := os.ReadFile(filepath.Join(dir, profileRecord)); err == nil && json.Unmarshal(data, &record) == nil {
		trial.Persona.Seed, trial.Engine = record.Seed, record.Engine
		if record.Engine == string(persona.ChromiumFish) {
			trial.Persona.OS = record.OS
		}
	}
	switch held, err := isHeld(filepath.Join(dir, profileLock)); {
	case err != nil:
		return failed(name, err.Error(), another)
	case held:
		holder, _ := os.ReadFile(filepath.Join(dir, profileHolder))
		return failed(name, fmt.Sprintf("%s is held by %.200s", dir, holder), "Stop that server, or give this one another --profile-dir.")
	}
	return passed(name, fmt.Sprintf("%s is free, with seed %q", dir, record.Seed))
}

// isHeld creates nothing and lets go at once: a file lock can be tested only by trying it.
func isHeld(path string) (bool, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, err
}
