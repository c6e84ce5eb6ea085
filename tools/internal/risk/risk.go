// Package risk guesses from a control's words whether pressing it would be hard to undo.
package risk

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// maxLinkWords is the longest text of a link or a plain element that counts as a command, and not as a headline.
const maxLinkWords = 5

// IsRisky reports whether the press looks as if it pays, deletes, sends, publishes or the like.
func IsRisky(p browser.Press) bool {
	switch p.Role {
	case "field", "tab", "treeitem", "heading":
		return false
	case "dialog":
		return isGrave(p.Prompt)
	}
	isButton := !p.Navigates && slices.Contains([]string{"button", "menuitem", "link", "form"}, p.Role)
	if isCommand(p.Name, isButton) || isCommand(p.Label, isButton) {
		return true
	}
	if icons := wordsOf(splitCamelCase(strings.Join(p.Icons, " "))); icons.has(marks) && !icons.has(trifles) {
		return true
	}
	if p.Role != "form" && !wordsOf(p.Name).startsWith(assents) {
		return false
	}
	address, _, _ := strings.Cut(p.Action, "?")
	return isGrave(p.Prompt) || wordsOf(path.Base(address)).has(marks)
}

// isCommand judges a control's name.
func isCommand(name string, isButton bool) bool {
	all := wordsOf(name)
	if all.has(trifles) || (!isButton && len(strings.Fields(string(all))) > maxLinkWords) {
		return false
	}
	if strings.Contains(name, "🗑") || hasUnspaced(name) || (all.has(foreign) && !all.has(negations)) {
		return true
	}
	joints := strings.NewReplacer(" and ", ",", "&", ",", " then ", ",", ":", ",", "·", ",", " - ", ",", " – ", ",")
	for clause := range strings.SplitSeq(joints.Replace(strings.ToLower(name)), ",") {
		if startsWithCommand(wordsOf(clause), isButton) {
			return true
		}
	}
	return false
}

func startsWithCommand(clause words, isButton bool) bool {
	if rest, ok := clause.after(commands); ok {
		return !rest.startsWith(topics)
	}
	if rest, ok := clause.after(nounsToo); ok {
		return isButton && !rest.startsWith(topics)
	}
	if rest, ok := clause.after(completions); ok && rest.has(deals) {
		return true
	}
	rest, ok := clause.after(lead)
	return ok && startsWithCommand(rest, isButton)
}

// isGrave judges the text of a dialog, where a command may stand anywhere.
func isGrave(question string) bool {
	all := wordsOf(question)
	if all.has(warnings) {
		return true
	}
	if all.has(trifles) {
		return false
	}
	isDeal := all.has("order,purchase,transfer,refund,charge,payment,post") || (all.has("cancel") && all.has(deals))
	return isDeal || all.has(commands) || all.has(foreign) || hasUnspaced(question) ||
		(all.has(completions) && all.has(deals))
}

func hasUnspaced(text string) bool {
	isIn := func(part string) bool { return strings.Contains(text, part) }
	return slices.ContainsFunc(strings.Split(unspaced, ","), isIn) &&
		!slices.ContainsFunc(strings.Split(unspacedHarmless, ","), isIn)
}

// words is a text in lower case, with one space before and after each word and no punctuation.
type words string

func wordsOf(text string) words {
	isGap := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }
	return words(" " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isGap), " ") + " ")
}

func (w words) has(list string) bool {
	for phrase := range strings.SplitSeq(list, ",") {
		if strings.Contains(string(w), " "+phrase+" ") {
			return true
		}
	}
	return false
}

// after returns what follows the phrase of the list with which w starts, if there is one.
func (w words) after(list string) (rest words, ok bool) {
	for phrase := range strings.SplitSeq(list, ",") {
		if tail, found := strings.CutPrefix(string(w), " "+phrase+" "); found {
			return words(" " + tail), true
		}
	}
	return "", false
}

func (w words) startsWith(list string) bool {
	_, ok := w.after(list)
	return ok
}

// splitCamelCase makes "Delete Icon" of "DeleteIcon".
func splitCamelCase(name string) string {
	var split strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			split.WriteByte(' ')
		}
		split.WriteRune(r)
		previous = r
	}
	return split.String()
}
