package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const sessionArgument = "session"

var errHelpWanted = errors.New("help is wanted")

// argumentParser turns the words after a tool's name into its arguments. The server checks what their values mean.
type argumentParser struct {
	tool   string
	schema *valueSchema
	// words are those that are still to be read.
	words     []string
	input     inputReader
	arguments map[string]any
}

// parseArguments reads input only if the word - stands for the JSON.
func parseArguments(tool listedTool, words []string, input inputReader) (map[string]any, error) {
	// A server with a single named session takes its name without listing the argument.
	schema := *tool.InputSchema
	schema.Properties = map[string]*valueSchema{sessionArgument: {Type: "string"}}
	maps.Copy(schema.Properties, tool.InputSchema.Properties)
	p := &argumentParser{tool: tool.Name, schema: &schema, words: words, input: input, arguments: map[string]any{}}
	if !utf8.ValidString(strings.Join(words, " ")) {
		return nil, errors.New("an argument is not UTF-8 text. Convert it, for example with iconv")
	}
	for len(p.words) > 0 {
		if err := p.readArgument(); err != nil {
			return nil, err
		}
	}
	return p.arguments, p.checkNames(p.schema, p.arguments, "")
}

func (p *argumentParser) next() string {
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *argumentParser) readArgument() error {
	word := p.next()
	switch {
	case isHelp(word):
		return errHelpWanted
	case word == "-":
		text, err := p.input()
		if err != nil {
			return err
		}
		return p.readObject(text)
	case strings.HasPrefix(strings.TrimSpace(word), "{"):
		return p.readObject([]byte(word))
	case strings.HasPrefix(word, "--"):
		return p.readFlag(word)
	}
	// The word is not quoted, since it may be part of a password.
	return fmt.Errorf("a word (%d characters long) is neither a --name nor a JSON object. Give each value its --name, "+
		"and quote one with spaces. See call %s --help", utf8.RuneCountInString(word), p.tool)
}

func (p *argumentParser) readObject(text []byte) error {
	value, err := decodeJSON(text)
	if err != nil {
		return fmt.Errorf(`the arguments are not valid JSON: %w. Give one object, such as '{"name": "value"}'`, err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return errors.New(`the arguments must be a JSON object, such as '{"name": "value"}'`)
	}
	for name, value := range object {
		if err := put(p.arguments, []string{name}, value); err != nil {
			return err
		}
	}
	return nil
}

func (p *argumentParser) readFlag(word string) error {
	flag, text, hasValue := strings.Cut(word, "=")
	path, schema, err := p.resolve(flag)
	if err != nil {
		// --no-clear is --clear false.
		path, schema, _ = p.resolve(strings.Replace(flag, "--no-", "--", 1))
		if hasValue || schema == nil || schema.Type != "boolean" {
			return err
		}
		return put(p.arguments, path, false)
	}
	texts := []string{text}
	if !hasValue {
		texts, err = p.takeValues(flag, schema)
		if err != nil {
			return err
		}
	}
	for _, text := range texts {
		value, err := schema.parse(text)
		if err != nil {
			return fmt.Errorf("%s %w", flag, err)
		}
		if err := put(p.arguments, path, value); err != nil {
			return err
		}
	}
	return nil
}

// takeValues takes the words that belong to a flag.
func (p *argumentParser) takeValues(flag string, schema *valueSchema) ([]string, error) {
	isPlainNext := func() bool { return len(p.words) > 0 && !strings.HasPrefix(p.words[0], "-") }
	if schema.Type == "boolean" && (!isPlainNext() || strings.HasPrefix(p.words[0], "{")) {
		return []string{"true"}, nil
	}
	if len(p.words) == 0 {
		return nil, fmt.Errorf("%s needs a value", flag)
	}
	texts := []string{p.next()}
	// An empty variable without quotes leaves the next flag where the value should be.
	following, _, _ := strings.Cut(texts[0], "=")
	if _, _, err := p.resolve(following); err == nil && strings.HasPrefix(following, "--") {
		return nil, fmt.Errorf("%s needs a value. If that is %s, write %s=%s", flag, following, flag, following)
	}
	for schema.Type == "array" && isPlainNext() {
		texts = append(texts, p.next())
	}
	return texts, nil
}

// resolve returns the property that a flag such as --condition.time-ms names, and the names that lead to it.
func (p *argumentParser) resolve(flag string) (path []string, schema *valueSchema, err error) {
	schema = p.schema
	for typed := range strings.SplitSeq(strings.TrimPrefix(flag, "--"), ".") {
		names := slices.Sorted(maps.Keys(schema.Properties))
		at := slices.IndexFunc(names, func(name string) bool { return isSameName(name, typed) })
		if at < 0 {
			return nil, nil, p.unknown(schema, "--"+strings.Join(append(path, ""), "."), typed)
		}
		path = append(path, names[at])
		schema = schema.Properties[names[at]]
	}
	return path, schema, nil
}

// checkNames refuses a name in JSON that the tool does not have. The server would run the call without it.
func (p *argumentParser) checkNames(schema *valueSchema, value any, prefix string) error {
	if items, isList := value.([]any); isList && schema.Items != nil {
		for _, item := range items {
			if err := p.checkNames(schema.Items, item, prefix); err != nil {
				return err
			}
		}
	}
	object, _ := value.(map[string]any)
	if schema.Type != "object" || schema.AdditionalProperties {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if schema.Properties[name] == nil {
			return p.unknown(schema, prefix, name)
		}
		if err := p.checkNames(schema.Properties[name], object[name], prefix+name+"."); err != nil {
			return err
		}
	}
	return nil
}

func (p *argumentParser) unknown(schema *valueSchema, prefix, typed string) error {
	typed = leadingName.FindString(typed)
	names := map[string]string{}
	for name := range schema.Properties {
		names[kebab(name)] = name
	}
	var hint string
	if len(names) > 0 {
		if best, isClose := nearest(kebab(typed), slices.Sorted(maps.Keys(names))); isClose {
			hint = fmt.Sprintf(" Did you mean %s%s?", prefix, names[best])
		}
	}
	if prefix == "--" && newCommandLine(startCommand()).all.Lookup(typed) != nil {
		hint = " That is a flag of start."
	}
	return fmt.Errorf("%s has no argument %s%.60s.%s See call %s --help", p.tool, prefix, typed, hint, p.tool)
}

// put sets the value at a path. A list grows, and any other value may be set only once.
func put(object map[string]any, path []string, value any) error {
	name := path[0]
	earlier, isSet := object[name]
	inner, isObject := earlier.(map[string]any)
	earlierItems, wasList := earlier.([]any)
	items, isList := value.([]any)
	switch {
	case len(path) > 1 && !isSet:
		object[name] = map[string]any{}
		return put(object, path, value)
	case len(path) > 1 && isObject:
		return put(inner, path[1:], value)
	case wasList && isList:
		object[name] = append(earlierItems, items...)
	case isSet:
		return fmt.Errorf("%s is given twice. Give it once", name)
	default:
		object[name] = value
	}
	return nil
}

// parse returns the value that a word stands for. Its error goes on from the flag's name.
func (s *valueSchema) parse(text string) (any, error) {
	switch s.Type {
	case "boolean":
		truth, err := strconv.ParseBool(asBool(text))
		if err != nil {
			return nil, errors.New("takes true or false, or no value")
		}
		return truth, nil
	case "integer", "number":
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("takes a number, not %.40q", text)
		}
		return number, nil
	case "array":
		return s.Items.parseItems(text)
	case "object":
		value, err := decodeJSON([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("takes JSON, and this is not valid: %w", err)
		}
		return value, nil
	}
	return text, nil
}

// parseItems reads a JSON list, or one item. Commas separate items only where none can hold a comma.
func (s *valueSchema) parseItems(text string) ([]any, error) {
	items := []any{}
	if strings.HasPrefix(strings.TrimSpace(text), "[") && json.Unmarshal([]byte(text), &items) == nil {
		return items, nil
	}
	texts := []string{text}
	if s.Enum != nil {
		texts = splitList(text, nil)
	}
	for _, text := range texts {
		item, err := s.parse(text)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func decodeJSON(text []byte) (any, error) {
	var value any
	err := json.Unmarshal(text, &value)
	return value, err
}
