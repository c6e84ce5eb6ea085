package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"
)

const environmentPrefix = "CHROMIUMFISH_MCP_"

func environmentName(flag string) string {
	return environmentPrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// itemStarts tells where the next item begins in lists whose items may hold commas themselves.
var itemStarts = map[string]*regexp.Regexp{
	"browser-arg": regexp.MustCompile(`^\s*--`), "http-auth": regexp.MustCompile(`^\s*[\w.:\[\]/-]+=[^:]*:`),
	"header": regexp.MustCompile(`^\s*[\w.:\[\]/-]+=[\w-]+\s*:`),
}

func (l *commandLine) readEnvironment() (err error) {
	l.all.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed && flag.Name != "help" && flag.Name != "version" {
			err = errors.Join(err, l.readVariable(flag))
		}
	})
	return err
}

func (l *commandLine) readVariable(flag *pflag.Flag) error {
	name := environmentName(flag.Name)
	text := os.Getenv(name)
	if text == "" {
		return nil
	}
	l.fromEnvironment = append(l.fromEnvironment, flag.Name)
	values := []string{text}
	if _, isList := flag.Value.(pflag.SliceValue); isList {
		values = splitList(text, itemStarts[flag.Name])
	} else if flag.Value.Type() == "bool" {
		values[0] = asBool(text)
	}
	if len(values) == 0 {
		return fmt.Errorf("%s has no entries. Give some, or unset it", name)
	}
	for _, value := range values {
		if err := l.all.Set(flag.Name, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// asBool adds the words that people use for a switch to those that pflag knows.
func asBool(text string) string {
	word := strings.ToLower(strings.TrimSpace(text))
	switch word {
	case "yes", "on":
		return "true"
	case "no", "off":
		return "false"
	}
	return word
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
		isNear := func(k string) bool { return levenshtein.ComputeDistance(strings.ToUpper(name), k) <= 1 }
		if at := slices.IndexFunc(known, isNear); at >= 0 {
			err = errors.Join(err, fmt.Errorf("%s sets no flag. Did you mean %s?", name, known[at]))
		}
	}
	return err
}

func splitList(text string, itemStart *regexp.Regexp) (items []string) {
	for piece := range strings.SplitSeq(text, ",") {
		if itemStart != nil && len(items) > 0 && !itemStart.MatchString(piece) {
			items[len(items)-1] += "," + piece
		} else if item := strings.TrimSpace(piece); item != "" {
			items = append(items, item)
		}
	}
	return items
}
