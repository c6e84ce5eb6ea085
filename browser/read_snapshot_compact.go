package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// impliedStates holds, by role, the start of a state that the role alone tells. Longer ones come first.
var impliedStates = map[string][]string{
	"textbox":    {"type=text"},
	"searchbox":  {"type=search"},
	"spinbutton": {"type=number"},
	"slider":     {"type=range"},
	"button":     {"type=submit", "type=button"},
	"checkbox":   {"type=checkbox unchecked", "type=checkbox"},
	"radio":      {"type=radio unchecked", "type=radio"},
}

// compacted returns a control as a compact snapshot shows it. Text from the page has its quotes escaped in a state,
// so it can't pass for any of the words that are taken out here.
func (c control) compacted() control {
	// A link with no name keeps its address, as nothing else tells of it.
	if c.Name != "" {
		c.Href = ""
	}
	// With a space at each end, every word has one on both sides.
	state := " " + c.State + " "
	for _, implied := range impliedStates[c.Role] {
		if rest, found := strings.CutPrefix(state, " "+implied+" "); found {
			state = " " + rest
		}
	}
	state = strings.Replace(state, ` value="" `, " ", 1)
	c.State = withLabelsAlone(strings.TrimSpace(state))
	return c
}

// listedOption is an option of a select, as its state lists it.
type listedOption struct{ Value, Label string }

// withLabelsAlone rewrites a select's state without the values of its options. It keeps them where a label would not
// be enough to name each option, or to tell which is selected.
func withLabelsAlone(state string) string {
	head, _, hasOptions := strings.Cut(state, ` options=[{"value":`)
	before, selectedList, _ := strings.Cut(head, "selected=")
	var selected []string
	if !hasOptions || json.Unmarshal([]byte(selectedList), &selected) != nil {
		return state
	}
	optionList := strings.TrimPrefix(state, head+" options=")
	decoder := json.NewDecoder(strings.NewReader(optionList))
	var options []listedOption
	if decoder.Decode(&options) != nil || hasAmbiguousOption(options) {
		return state
	}
	var labels, selectedLabels []string
	for _, option := range options {
		labels = append(labels, quote(option.Label))
		if slices.Contains(selected, option.Value) {
			selectedLabels = append(selectedLabels, quote(option.Label))
		}
	}
	if len(selectedLabels) != len(selected) {
		return state
	}
	return fmt.Sprintf("%sselectedLabels=[%s] labels=[%s]%s",
		before, strings.Join(selectedLabels, ","), strings.Join(labels, ","), optionList[decoder.InputOffset():])
}

// hasAmbiguousOption says whether some text is the value or the label of more than one option.
func hasAmbiguousOption(options []listedOption) bool {
	owners := map[string]int{}
	for i, option := range options {
		for _, text := range []string{option.Value, option.Label} {
			if owner, isTaken := owners[text]; isTaken && owner != i {
				return true
			}
			owners[text] = i
		}
	}
	return false
}
