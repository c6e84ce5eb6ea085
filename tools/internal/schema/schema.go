// Package schema derives a tool's input schema from a struct, and decodes arguments by it.
//
// A field is required unless it is omitempty or has a default. Its other tags are:
//
//	about    the description
//	default  the value of an argument that is left out
//	enum     the allowed strings, separated by commas
//	range    "low,high": a number's bounds or a list's count; of a string's length, only high counts
//	blank    with any value, lets a string be empty
//	listed   "no" keeps an argument out of tools/list, and "brief" shows a list's items there as any object
//
// On a list, enum and blank apply to the items.
package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Schema is the subset of JSON Schema that every model API accepts.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Default     any                `json:"default,omitempty"`
	Minimum     *float64           `json:"minimum,omitempty"`
	Maximum     *float64           `json:"maximum,omitempty"`
	MinItems    *float64           `json:"minItems,omitempty"`
	MaxItems    *float64           `json:"maxItems,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
	// Open marks an object that takes any properties.
	Open bool `json:"additionalProperties,omitempty"`
	// Order has the names of Properties as the struct declares them.
	Order []string `json:"-"`

	mayBeEmpty bool
	maxLength  int
	listed     string
}

// defaultMaxLength bounds a string that has no range tag, in characters.
const defaultMaxLength = 20_000

// Of describes the struct T. A malformed tag is a programming error and panics.
func Of[T any]() *Schema { return ofType(reflect.TypeFor[T]()) }

func ofType(t reflect.Type) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return ofType(t.Elem())
	case reflect.String:
		return &Schema{Type: "string", maxLength: defaultMaxLength}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Int:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: ofType(t.Elem())}
	case reflect.Map:
		return &Schema{Type: "object", Properties: map[string]*Schema{}, Open: true}
	default:
		return ofStruct(t)
	}
}

func ofStruct(t reflect.Type) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		if field.Anonymous {
			// The fields of an embedded struct follow it in the list.
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			panic(fmt.Sprintf("%v.%s has no json name", t, field.Name))
		}
		property := ofType(field.Type)
		if err := property.applyTags(field.Tag); err != nil {
			panic(fmt.Sprintf("the tags of %v.%s are malformed: %v", t, field.Name, err))
		}
		s.Properties[name] = property
		s.Order = append(s.Order, name)
		if options == "" && property.Default == nil {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

func (s *Schema) applyTags(tag reflect.StructTag) error {
	s.Description = tag.Get("about")
	s.listed = tag.Get("listed")
	scalar := s
	if s.Items != nil {
		scalar = s.Items
	}
	scalar.mayBeEmpty = tag.Get("blank") != ""
	if choices := tag.Get("enum"); choices != "" {
		scalar.Enum = strings.Split(choices, ",")
	}
	if bounds := tag.Get("range"); bounds != "" {
		if err := s.applyRange(bounds); err != nil {
			return err
		}
	}
	// The default comes last, so that it has to pass the other tags.
	if text, ok := tag.Lookup("default"); ok {
		value, err := s.coerce("default", text)
		if err != nil {
			return err
		}
		s.Default = value
	}
	return nil
}

func (s *Schema) applyRange(tag string) error {
	var bounds []float64
	if err := json.Unmarshal([]byte("["+tag+"]"), &bounds); err != nil {
		return err
	}
	if len(bounds) != 2 {
		return fmt.Errorf("the range %q is not low,high", tag)
	}
	low, high := bounds[0], bounds[1]
	switch s.Type {
	case "string":
		s.maxLength = int(high)
	case "array":
		s.MinItems, s.MaxItems = &low, &high
	default:
		s.Minimum, s.Maximum = &low, &high
	}
	return nil
}

// Bounds describes the range or count that s allows, or is empty.
func (s *Schema) Bounds() string {
	switch {
	case s.Minimum != nil:
		return formatNumber(*s.Minimum) + " to " + formatNumber(*s.Maximum)
	case s.MinItems != nil:
		return formatNumber(*s.MinItems) + " to " + formatNumber(*s.MaxItems) + " items"
	default:
		return ""
	}
}

// formatNumber writes a number without an exponent.
func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
