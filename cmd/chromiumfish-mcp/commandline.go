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

var (
	leadingName = regexp.MustCompile(`^[\w-]*`)
	urlPassword = regexp.MustCompile(`([^\s:/"]*):[^\s/"][^\s"]*@`)
)

// withoutPasswords covers a URL that was given to the wrong flag, whose error would quote it.
func withoutPasswords(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(urlPassword.ReplaceAllString(err.Error(), "$1:***@"))
}

// explain rewords pflag's errors. It quotes only a flag's name, since what follows may be a password.
func (l *commandLine) explain(err error, args []string) error {
	var typed string
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("--%s needs a value", missing.GetSpecifiedName())
	} else if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		typed = malformed.GetSpecifiedFlag()
	} else if unknown, ok := errors.AsType[*pflag.NotExistError](err); !ok {
		return err
	} else if rest := unknown.GetSpecifiedShortnames(); rest != "" {
		// Of -headed, pflag has taken the h for --help.
		typed = args[max(0, slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, rest) }))]
	} else {
		typed = "--" + unknown.GetSpecifiedName()
	}
	flag := leadingName.FindString(typed)
	name := strings.TrimLeft(flag, "-")
	if flag == "--"+name && l.all.Lookup(name) != nil {
		return fmt.Errorf("%s and its value are one argument. Give them as two, or join them with =", flag)
	}
	var names []string
	l.all.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return fmt.Errorf("there is no flag %s.%s See --help", flag, suggestion(name, "--", names))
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
		if _, isList := flag.Value.(pflag.SliceValue); isList {
			values = splitList(text, itemStarts[flag.Name])
		}
		if flag.Value.Type() == "bool" {
			values[0] = strings.NewReplacer("yes", "true", "no", "false", "on", "true", "off", "false").Replace(strings.ToLower(strings.TrimSpace(text)))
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

// mistypedVariables refuses near misses, as ALLOWED_HOSTS would silently leave the guard off. Other names pass:
// container systems make up their own from a service's name.
func mistypedVariables() (err error) {
	var known []string
	for _, c := range commands() {
		newCommandLine(c).all.VisitAll(func(flag *pflag.Flag) { known = append(known, environmentName(flag.Name)) })
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value == "" || !strings.HasPrefix(name, environmentPrefix) || slices.Contains(known, name) {
			continue
		}
		if at := slices.IndexFunc(known, func(k string) bool { return levenshtein.ComputeDistance(strings.ToUpper(name), k) <= 1 }); at >= 0 {
			err = errors.Join(err, fmt.Errorf("%s sets no flag. Did you mean %s?", name, known[at]))
		}
	}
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

func (c command) synopsis() string {
	return strings.Join(strings.Fields(program+" "+c.name+" "+c.usage), " ")
}

func (l *commandLine) usage() string {
	var out strings.Builder
	out.WriteString("Usage:\n")
	for _, c := range commands() {
		if l.command.name == "" || c.name == l.command.name {
			fmt.Fprintf(&out, "  %s\n      %s\n", c.synopsis(), c.about)
		}
	}
	for _, group := range l.groups {
		if group.HasFlags() {
			fmt.Fprintf(&out, "\n%s:\n%s", group.title, group.FlagUsagesWrapped(110))
		}
	}
	return out.String() + "\n" + examples
}
