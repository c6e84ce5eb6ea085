package main

import (
	"fmt"
	"strings"
)

const examples = `Examples:
  chromiumfish-mcp --persona-seed alice --allowed-host example.com
  chromiumfish-mcp --headed --slow-mo 500ms --record steps.json
  chromiumfish-mcp --listen 127.0.0.1:8931 --token-file token
  chromiumfish-mcp scrape --input urls.csv --output pages.jsonl --allowed-host example.com
  chromiumfish-mcp onboard --clients claude-code,cursor -- --persona-seed alice

Every flag can be set as CHROMIUMFISH_MCP_<FLAG>, such as CHROMIUMFISH_MCP_PERSONA_SEED, and a
repeatable one as a comma-separated list. A flag beats its variable, which beats the file of --config.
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
