// Package schema derives a tool's input schema from a struct, and decodes arguments by it.
//
// A field is required unless it is omitempty or has a default. Its tags are about (the description), default,
// enum, range (a number's bounds, a string's length or a list's count) and blank (a string may be empty).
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

	blank     bool
	maxLength int
}

const defaultMaxLength = 20_000

// Of describes the struct T. A malformed tag is a programming error and panics.
func Of[T any]() *Schema { return of(reflect.TypeFor[T]()) }

func of(t reflect.Type) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return of(t.Elem())
	case reflect.String:
		return &Schema{Type: "string", maxLength: defaultMaxLength}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Int:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: of(t.Elem())}
	case reflect.Map:
		return &Schema{Type: "object", Properties: map[string]*Schema{}, Open: true}
	}
	s := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		if field.Anonymous {
			continue
		}
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := of(field.Type)
		if err := property.applyTags(field.Tag); err != nil || name == "" {
			panic(fmt.Sprintf("the tags of %v.%s are malformed: %v", t, field.Name, err))
		}
		s.Properties[name], s.Order = property, append(s.Order, name)
		if option == "" && property.Default == nil {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

func (s *Schema) applyTags(tag reflect.StructTag) error {
	s.Description = tag.Get("about")
	scalar := s
	if s.Items != nil {
		scalar = s.Items
	}
	scalar.blank = tag.Get("blank") != ""
	if choices := tag.Get("enum"); choices != "" {
		scalar.Enum = strings.Split(choices, ",")
	}
	if bounds := tag.Get("range"); bounds != "" {
		var pair [2]float64
		if err := json.Unmarshal([]byte("["+bounds+"]"), &pair); err != nil {
			return err
		}
		switch s.Type {
		case "string":
			s.maxLength = int(pair[1])
		case "array":
			s.MinItems, s.MaxItems = &pair[0], &pair[1]
		default:
			s.Minimum, s.Maximum = &pair[0], &pair[1]
		}
	}
	text, has := tag.Lookup("default")
	if !has {
		return nil
	}
	var err error
	s.Default, err = s.coerce("default", text)
	return err
}

// Bounds describes the range or count that s allows, or is empty.
func (s *Schema) Bounds() string {
	number := func(n *float64) string { return strconv.FormatFloat(*n, 'f', -1, 64) }
	switch {
	case s.Minimum != nil:
		return number(s.Minimum) + " to " + number(s.Maximum)
	case s.MinItems != nil:
		return number(s.MinItems) + " to " + number(s.MaxItems) + " items"
	}
	return ""
}
