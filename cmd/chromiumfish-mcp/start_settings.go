package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// settingsOf returns a digest for each flag that the words or the environment set, by which two servers can be
// compared. It holds no values, since they may be passwords.
func settingsOf(words []string) (map[string]string, error) {
	flags := newCommandLine(startCommand()).all
	given := map[*pflag.Flag][]string{}
	err := flags.ParseAll(words, func(flag *pflag.Flag, value string) error {
		given[flag] = append(given[flag], value)
		return nil
	})
	if err != nil {
		return nil, err
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if value := os.Getenv(environmentName(flag.Name)); value != "" && given[flag] == nil {
			given[flag] = []string{value}
		}
	})
	settings := map[string]string{}
	for flag, values := range given {
		digest := sha256.New()
		for _, value := range values {
			meaning, err := meaningOf(flag, value)
			if err != nil {
				return nil, flagged(flag.Name, err)
			}
			fmt.Fprintf(digest, "%q", meaning)
		}
		settings[flag.Name] = fmt.Sprintf("%x", digest.Sum(nil)[:8])
	}
	return settings, nil
}

// restartArgs returns the arguments that start a server again. They go to a file, so a flag that may hold a password
// is left out, and checkRestart then refuses.
func restartArgs(words []string) []string {
	args := []string{startName}
	// The words have been parsed before.
	_ = newCommandLine(startCommand()).all.ParseAll(words, func(flag *pflag.Flag, value string) error {
		isLogin := slices.Contains([]string{"http-auth", "header", "canvas-bridge-auth"}, flag.Name)
		isAddressWithLogin := !isPath(flag, value) && strings.ContainsAny(value, "@?")
		if !isLogin && !isAddressWithLogin {
			args = append(args, "--"+flag.Name+"="+value)
		}
		return nil
	})
	return args
}

// meaningOf returns a flag's value with a path made absolute, and with the content of a file that is read at the start.
func meaningOf(flag *pflag.Flag, value string) (string, error) {
	if !isPath(flag, value) {
		return value, nil
	}
	path, err := expandPath(value)
	if err != nil || !slices.Contains([]string{"config", "secrets", "storage-state"}, flag.Name) {
		return path, err
	}
	// The server reads the file after this process has, and would find a pipe or standard input empty.
	file, err := os.Stat(path)
	input, _ := os.Stdin.Stat()
	if err != nil || !file.Mode().IsRegular() || os.SameFile(file, input) {
		return "", fmt.Errorf("a background server can't read %s. Give a regular file", value)
	}
	content, err := os.ReadFile(path)
	return path + "\n" + string(content), err
}

// lacking returns the flags of wanted that actual does not have with the same value, in order.
func lacking(wanted, actual map[string]string) []string {
	var flags []string
	for name, digest := range wanted {
		if actual[name] != digest {
			flags = append(flags, "--"+name)
		}
	}
	slices.Sort(flags)
	return flags
}
