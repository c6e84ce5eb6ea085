package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// commandLine is the flags of one command: its own, and those that all share.
type commandLine struct {
	command       command
	run           runner
	groups        []*flagGroup
	all           *pflag.FlagSet
	options       options
	help, version bool
}

func newCommandLine(c command) *commandLine {
	line := &commandLine{command: c, all: pflag.NewFlagSet(program, pflag.ContinueOnError)}
	own := newFlagGroup("Flags of " + c.name)
	line.run = c.setUp(own)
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
	var shared []string
	err := l.all.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if l.groups[0].Lookup(flag.Name) == nil {
			shared = append(shared, flag.Name)
		}
		if value == "" || (strings.HasPrefix(value, "--") && flag.Name != "browser-arg") {
			return fmt.Errorf("--%s needs a value", flag.Name)
		}
		return l.all.Set(flag.Name, value)
	})
	if err != nil {
		l.help, l.version = false, false
		return invocation{}, withoutPasswords(l.explain(err, args))
	}
	if err := l.readEnvironment(); err != nil {
		return invocation{}, withoutPasswords(err)
	}
	config, err := l.options.config()
	return invocation{config: config, arguments: l.all.Args(), sharedFlags: shared}, withoutPasswords(err)
}
