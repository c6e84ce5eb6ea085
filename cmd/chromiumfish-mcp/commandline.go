package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"
)

const environmentPrefix = "CHROMIUMFISH_MCP_"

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

func (g *flagGroup) path(into *string, name, usage string) {
	g.Var(pathValue{func(path string) { *into = path }}, name, usage)
}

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
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		l.all.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		typed := unknown.GetSpecifiedName()
		if shorthands := unknown.GetSpecifiedShortnames(); shorthands != "" {
			typed, _, _ = strings.Cut(shorthands, "=")
		}
		l.help = false
		return invocation{}, fmt.Errorf("there is no flag --%s.%s See --help", typed, suggestion(typed, "--", names))
	}
	if err == nil {
		err = l.readEnvironment()
	}
	if err != nil {
		return invocation{}, err
	}
	config, err := l.options.config()
	return invocation{config: config, arguments: l.all.Args(), sharedFlags: shared}, err
}

func suggestion(typed, prefix string, names []string) string {
	typed = strings.ToLower(strings.ReplaceAll(typed, "_", "-"))
	distance := func(name string) int {
		if len(typed) >= 4 && strings.Contains(name, typed) {
			return min(2, levenshtein.ComputeDistance(typed, name))
		}
		return levenshtein.ComputeDistance(typed, name)
	}
	best := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if distance(best) > max(2, len(typed)/3) {
		return ""
	}
	return fmt.Sprintf(" Did you mean %s%s?", prefix, best)
}

func environmentName(flag string) string {
	return environmentPrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// itemStarts tells where the next item begins in lists whose items may hold commas themselves.
var itemStarts = map[string]*regexp.Regexp{"browser-arg": regexp.MustCompile(`^\s*--`), "http-auth": regexp.MustCompile(`^\s*[\w.:\[\]/-]+=[^:]*:`)}

func (l *commandLine) readEnvironment() (err error) {
	l.all.VisitAll(func(flag *pflag.Flag) {
		text := os.Getenv(environmentName(flag.Name))
		if flag.Changed || text == "" || flag.Shorthand == "h" || flag.Shorthand == "V" {
			return
		}
		values := []string{text}
		if flag.Value.Type() == "stringArray" {
			values = splitList(text, itemStarts[flag.Name])
		}
		if flag.Value.Type() == "bool" {
			values[0] = strings.NewReplacer("yes", "true", "no", "false", "on", "true", "off", "false").Replace(strings.ToLower(text))
		}
		if len(values) == 0 {
			err = errors.Join(err, fmt.Errorf("%s has no entries. Give some, or unset it", environmentName(flag.Name)))
		}
		for _, value := range values {
			if setErr := l.all.Set(flag.Name, value); setErr != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", environmentName(flag.Name), setErr))
			}
		}
	})
	return err
}

func splitList(text string, itemStart *regexp.Regexp) (items []string) {
	for piece := range strings.SplitSeq(text, ",") {
		if itemStart != nil && len(items) > 0 && !itemStart.MatchString(piece) {
			items[len(items)-1] += "," + piece
		} else if piece = strings.TrimSpace(piece); piece != "" {
			items = append(items, piece)
		}
	}
	return items
}

const examples = `Examples:
  chromiumfish-mcp --persona-seed alice --allowed-host example.com
  chromiumfish-mcp --headed --slow-mo 500ms --record steps.json
  chromiumfish-mcp scrape --input urls.csv --output pages.jsonl --allowed-host example.com
  chromiumfish-mcp onboard --clients claude-code,cursor -- --persona-seed alice

Every flag can be set as CHROMIUMFISH_MCP_<FLAG>, such as CHROMIUMFISH_MCP_PERSONA_SEED, and a
repeatable one as a comma-separated list. A flag wins.
`

func (l *commandLine) usage() string {
	var out strings.Builder
	out.WriteString("Usage:\n")
	for _, c := range commands() {
		if l.command.name == "" || c.name == l.command.name {
			fmt.Fprintf(&out, "  %s\n      %s\n", strings.Join(strings.Fields(program+" "+c.name+" "+c.usage), " "), c.about)
		}
	}
	for _, group := range l.groups {
		if group.HasFlags() {
			fmt.Fprintf(&out, "\n%s:\n%s", group.title, group.FlagUsagesWrapped(110))
		}
	}
	return out.String() + "\n" + examples
}
