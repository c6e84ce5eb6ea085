package main

import (
	"fmt"
	"math"
	"strings"
)

// unmeasured stands for a figure whose contender was not selected.
const unmeasured = "-"

// table is a Markdown table under a heading. One with no rows prints nothing.
type table struct {
	title string
	head  []string
	rows  [][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) print() {
	if len(t.rows) == 0 {
		return
	}
	fmt.Printf("\n## %s\n\n| %s |\n|%s\n", t.title, strings.Join(t.head, " | "), strings.Repeat("---|", len(t.head)))
	for _, row := range t.rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

func number(value float64) string {
	switch {
	case math.IsNaN(value):
		return unmeasured
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func factor(ratio float64) string {
	if math.IsNaN(ratio) {
		return unmeasured
	}
	return fmt.Sprintf("%.2f×", ratio)
}

// verdict says whether a value is within its limit.
func verdict(value, limit float64) string {
	switch {
	case math.IsNaN(value) || math.IsNaN(limit):
		return unmeasured
	case value <= limit:
		return "yes"
	}
	return "**no**"
}
