package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/chromiumfish-mcp/internal/configfile"
)

// commandLine is the flags of one command: its own, and those that all share.
type commandLine struct {
	command       command
	run           runner
	groups        []*flagGroup
	all           *pflag.FlagSet
	options       options
	help, version bool
	// fromFile holds the settings of the config file that have taken effect.
	fromFile []configfile.Setting
	// tokenFiles holds the token-file of each session that has its own.
	tokenFiles map[string]string
	// fromEnvironment names the flags that variables have set.
	fromEnvironment []string
	// warnings are logged once there is a log.
	warnings []string
}

func newCommandLine(c command) *commandLine {
	line := &commandLine{command: c, all: pflag.NewFlagSet(program, pflag.ContinueOnError)}
	own := newFlagGroup("Flags of " + c.name)
	if c.setUp != nil {
		line.run = c.setUp(own)
	}
	general := newFlagGroup("General")
	general.BoolVarP(&line.help, "help", "h", false, "show this help")
	general.BoolVarP(&line.version, "version", "V", false, "print the version")
	line.groups = slices.Concat([]*flagGroup{own}, line.options.declare(), []*flagGroup{general})
	line.all.SetOutput(io.Discard)
	for _, group := range line.groups {
		line.all.AddFlagSet(group.FlagSet)
	}
	return line
}

func (l *commandLine) parse(args []string) (invocation, error) {
	shared, err := l.readFlags(args)
	if err != nil {
		return invocation{}, withoutPasswords(err)
	}
	config, err := l.configure(args)
	in := invocation{config: config, arguments: l.all.Args(), sharedFlags: shared, tokenFiles: l.tokenFiles}
	return in, withoutPasswords(err)
}

// readFlags sets the flags from args and then from the environment, and returns the shared ones among args. It reads
// on after a bad value, so that doctor learns of --json wherever that stands.
func (l *commandLine) readFlags(args []string) (shared []string, err error) {
	var valueErr error
	syntaxErr := l.all.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if l.groups[0].Lookup(flag.Name) == nil {
			shared = append(shared, flag.Name)
		}
		err := l.set(flag.Name, value)
		if valueErr == nil {
			valueErr = err
		}
		return nil
	})
	environmentErr := l.readEnvironment()
	if err := cmp.Or(valueErr, syntaxErr); err != nil {
		l.help, l.version = false, false
		return nil, l.explain(err, args)
	}
	return shared, environmentErr
}

func (l *commandLine) set(name, value string) error {
	if value == "" || (strings.HasPrefix(value, "--") && name != "browser-arg") {
		return fmt.Errorf("--%s needs a value", name)
	}
	return l.all.Set(name, value)
}
