package schema

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Coerce checks arguments and returns them with defaults filled in and unknown ones left out. Models often send
// numbers, booleans, objects and lists as strings, and null or "" for "not given"; all of that is accepted.
func (s *Schema) Coerce(arguments any) (map[string]any, error) {
	if arguments == nil {
		arguments = map[string]any{}
	}
	value, err := s.coerce("", arguments)
	object, _ := value.(map[string]any)
	return object, err
}

// Decode moves coerced arguments into the struct that their schema came from.
func Decode[T any](arguments map[string]any) (in T, err error) {
	data, err := json.Marshal(arguments)
	if err != nil {
		return in, err
	}
	return in, json.Unmarshal(data, &in)
}

func (s *Schema) coerce(path string, value any) (any, error) {
	if text, isText := value.(string); isText && s.Type != "string" {
		var parsed any
		if s.Type == "boolean" {
			text = strings.ToLower(text)
		}
		err := json.Unmarshal([]byte(text), &parsed)
		_, isList := parsed.([]any)
		switch {
		case s.Type == "array" && s.Items.Type == "string" && !isList:
			value = []any{text}
		case err == nil:
			value = parsed
		}
	}
	switch typed := value.(type) {
	case float64:
		if s.Type == "number" || (s.Type == "integer" && typed == math.Trunc(typed) && math.Abs(typed) < 1<<53) {
			return typed, s.checkBounds(path, typed, s.Minimum, s.Maximum)
		}
		if s.Type == "string" {
			return s.coerceText(path, strconv.FormatFloat(typed, 'f', -1, 64))
		}
	case bool:
		if s.Type == "boolean" {
			return typed, nil
		}
		if s.Type == "string" {
			return s.coerceText(path, strconv.FormatBool(typed))
		}
	case string:
		if s.Type == "string" {
			return s.coerceText(path, typed)
		}
	case []any:
		if s.Type == "array" {
			return s.coerceList(path, typed)
		}
		// A field's value may be a list of options.
		if encoded, err := json.Marshal(typed); s.Type == "string" && strings.HasSuffix(path, ".value") && err == nil {
			return s.coerceText(path, string(encoded))
		}
	case map[string]any:
		if s.Type == "object" {
			return s.coerceObject(path, typed)
		}
	}
	if path == "" {
		path = "the arguments"
	}
	return nil, fmt.Errorf("%s must be of type %s", path, s.Type)
}

func (s *Schema) checkBounds(path string, n float64, low, high *float64) error {
	if low != nil && (n < *low || n > *high) {
		return fmt.Errorf("%s must be within %s, not %v", path, s.Bounds(), n)
	}
	return nil
}

func (s *Schema) coerceText(path, text string) (any, error) {
	switch length := utf8.RuneCountInString(text); {
	case text == "" && !s.blank:
		return nil, fmt.Errorf("%s must not be empty", path)
	case length > s.maxLength:
		return nil, fmt.Errorf("%s has %d characters, and the limit is %d. Send less", path, length, s.maxLength)
	case s.Enum == nil:
		return text, nil
	}
	at := slices.IndexFunc(s.Enum, func(choice string) bool { return strings.EqualFold(choice, text) })
	if at < 0 {
		return nil, fmt.Errorf("%s must be one of %s, not %.40q", path, strings.Join(s.Enum, ", "), text)
	}
	return s.Enum[at], nil
}

func (s *Schema) coerceList(path string, items []any) (any, error) {
	err := s.checkBounds(path, float64(len(items)), s.MinItems, s.MaxItems)
	coerced := make([]any, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		coerced[i], err = s.Items.coerce(fmt.Sprintf("%s[%d]", path, i), items[i])
	}
	return coerced, err
}

func (s *Schema) coerceObject(path string, given map[string]any) (any, error) {
	if s.Open {
		return given, nil
	}
	coerced := map[string]any{}
	for _, name := range s.Order {
		property, value, full := s.Properties[name], given[name], strings.TrimPrefix(path+"."+name, ".")
		required := slices.Contains(s.Required, name)
		var err error
		switch {
		case value == nil && required:
			err = fmt.Errorf("%s is required", full)
		case value != nil && (value != "" || required || property.blank):
			coerced[name], err = property.coerce(full, value)
		case property.Default != nil:
			coerced[name] = property.Default
		}
		if err != nil {
			return nil, err
		}
	}
	return coerced, nil
}

// RefuseUnknown reports a property that s does not have. In a file that a person wrote, that is a typing mistake.
func (s *Schema) RefuseUnknown(path string, value any) error {
	switch value := value.(type) {
	case []any:
		for i := 0; s.Items != nil && i < len(value); i++ {
			if err := s.Items.RefuseUnknown(fmt.Sprintf("%s[%d].", strings.TrimSuffix(path, "."), i), value[i]); err != nil {
				return err
			}
		}
	case map[string]any:
		for name, inner := range value {
			property := s.Properties[name]
			if property == nil && !s.Open {
				return fmt.Errorf("%s%s is unknown; the names there are %s", path, name, strings.Join(s.Order, ", "))
			}
			if property != nil {
				if err := property.RefuseUnknown(path+name+".", inner); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
