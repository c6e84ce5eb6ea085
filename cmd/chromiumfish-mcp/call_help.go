package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const argumentHelp = `Arguments are --name value, or one JSON object, or - for JSON on standard input. A switch needs
no value. Repeat a flag for a list. Give an object as JSON, or as --name.field value.
--page-id is the same as --pageId. Images are saved, and their paths printed. An error exits with 1.
`

func (c catalog) printHelp(ctx context.Context) error {
	others, err := c.others(ctx, "default")
	if err != nil {
		return err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Usage:\n  %s call %s\n      %s\n", program, callUsage, callAbout)
	fmt.Fprintf(&out, "  %s call TOOL --help\n      Show a tool's arguments.\n\n%s\n", program, argumentHelp)
	if c.isRunning {
		out.WriteString("Tools of the running server:\n")
	} else {
		out.WriteString("Tools:\n")
	}
	writeSummaries(&out, c.offered)
	if !c.isRunning {
		out.WriteString("\nTools that need a flag of start, such as --caps, --allow-eval or --upload-dir:\n")
		writeSummaries(&out, others)
	}
	_, err = fmt.Print(out.String())
	return err
}

func writeSummaries(out *strings.Builder, list []listedTool) {
	for _, tool := range list {
		summary, _, _ := strings.Cut(tool.Description, ". ")
		fmt.Fprintf(out, "  %-19s %s\n", tool.Name, strings.TrimSuffix(summary, "."))
	}
}

func (t listedTool) help() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Usage:\n  %s call %s [JSON | - | --name value ...]\n\n%s\n", program, t.Name, t.Description)
	if !t.isOffered {
		out.WriteString("The server offers it only if start is given a flag for that.\n")
	}
	if len(t.InputSchema.Properties) == 0 {
		return out.String() + "\nIt takes no arguments.\n"
	}
	out.WriteString("\nArguments:\n")
	t.InputSchema.writeProperties(&out, "  --")
	return out.String() + "\n" + argumentHelp
}

// writeProperties writes a line for each property, the required ones first, and below it lines for its own.
func (s *valueSchema) writeProperties(out *strings.Builder, prefix string) {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), func(name string) bool {
		return slices.Contains(s.Required, name)
	})
	for _, name := range slices.Concat(s.Required, optional) {
		property := s.Properties[name]
		notes := property.notes(slices.Contains(s.Required, name))
		line := fmt.Sprintf("%-34s %s", prefix+name+" "+property.placeholder(), notes)
		out.WriteString(strings.TrimRight(line, " ") + "\n")
		if property.Items != nil {
			property.Items.writeProperties(out, strings.Repeat(" ", len(prefix)+2))
		}
		property.writeProperties(out, prefix+name+".")
	}
}

func (s *valueSchema) placeholder() string {
	switch {
	case s.Items != nil:
		return s.Items.placeholder() + " ..."
	case s.Enum != nil:
		return strings.Join(s.Enum, "|")
	case s.Type == "boolean":
		return "[true|false]"
	case s.Type == "object":
		return "JSON"
	}
	return s.Type
}

func (s *valueSchema) notes(isRequired bool) string {
	var notes []string
	if isRequired {
		notes = append(notes, "Required")
	}
	if s.Description != "" {
		notes = append(notes, strings.TrimSuffix(s.Description, "."))
	}
	if s.Minimum != "" {
		notes = append(notes, fmt.Sprintf("From %s to %s", s.Minimum, s.Maximum))
	}
	if s.Default != nil {
		notes = append(notes, fmt.Sprintf("Default: %v", s.Default))
	}
	return strings.Join(notes, ". ")
}
