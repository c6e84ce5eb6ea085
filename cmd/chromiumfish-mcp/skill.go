package main

import (
	"context"
	_ "embed"
	"fmt"
)

//go:embed SKILL.md
var skillText string

var skillCommand = plainCommand("skill", "Print a SKILL.md that teaches an agent to use call.",
	func(context.Context) error {
		_, err := fmt.Print(skillText)
		return err
	})
