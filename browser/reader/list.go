package reader

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// numberItems gives the items of a simplified list the numbers that the page's list shows. The converter only counts
// up from a list's start, so a new list begins wherever the numbers do otherwise.
func numberItems(list, source *html.Node) {
	children := slices.Collect(list.ChildNodes())
	number, step := firstNumber(source, children)
	list.Attr = startAt(number)
	counted := number // This is the number that the converter would give next.
	for _, child := range children {
		child.Parent.RemoveChild(child)
		if tag(child) == "li" {
			number = integerAttr(child, "value", number)
			if number != counted {
				next := element("ol", startAt(number)...)
				list.Parent.AppendChild(next)
				list = next
				counted = number
			}
			number += step
			// The converter leaves an empty item out.
			if hasContent(child) {
				counted++
			}
		}
		list.AppendChild(child)
	}
}

// firstNumber returns the number that a list starts from, and what each item adds to it.
func firstNumber(source *html.Node, children []*html.Node) (number, step int) {
	if !slices.ContainsFunc(source.Attr, func(a html.Attribute) bool { return a.Key == "reversed" }) {
		return integerAttr(source, "start", 1), 1
	}
	var items int
	for _, child := range children {
		if tag(child) == "li" {
			items++
		}
	}
	return integerAttr(source, "start", items), -1
}

func startAt(number int) []html.Attribute {
	return []html.Attribute{{Key: "start", Val: strconv.Itoa(number)}}
}

func integerAttr(n *html.Node, key string, otherwise int) int {
	number, err := strconv.Atoi(strings.TrimSpace(attr(n, key)))
	if err != nil {
		return otherwise
	}
	return number
}

func hasContent(item *html.Node) bool {
	for n := range item.Descendants() {
		if tag(n) == "img" || (n.Type == html.TextNode && strings.TrimSpace(n.Data) != "") {
			return true
		}
	}
	return false
}
